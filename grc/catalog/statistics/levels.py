# SPDX-License-Identifier: GPL-3.0-or-later
"""A signal's level, and whether it is high or low."""

from collections.abc import Iterator

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, MATH, Companion, Parameter, port
from ..common.values import Array


def rms_cases(suffix: str) -> Iterator[Case]:
    def exact(values: Array) -> Array:
        power = np.abs(formulas.wide(values)) ** 2
        return np.sqrt(formulas.one_pole(power, 1 - 1e-4, [1e-4], channels=3).clip(0))

    yield Case({"alpha": 0.01}, 2e-7)
    if suffix == "cf":
        yield Case({"alpha": 1e-4, "channels": 3}, 2e-7, exact, twin=False)


BLOCKS = [
    Block(
        name="rms_{}",
        types="cf ff",
        signature="alpha=0.0001, channels=1",
        waiting_methods=["set_alpha(alpha)"],
        doc="The root of the power, which a single-pole filter has smoothed.",
        differences="The state is a pair of floats, of about 47 bits. A subnormal power is 0.",
        companion=Companion(
            "RMS",
            MATH,
            [Parameter("alpha", "Alpha", "real", 0.0001), CHANNELS],
            "${alpha}, ${channels}",
            ["set_alpha(${alpha})"],
            outputs=[port("float")],
        ),
        cases=rms_cases,
        refusals=[Refusal("alpha", lambda make: make(np.nan))],
        benchmarks=[Benchmark("cf"), Benchmark("ff")],
    ),
    Block(
        name="threshold_ff",
        ports="f>f",
        signature="lo, hi, initial_state=0.0",
        methods=["lo()", "set_lo(lo)", "hi()", "set_hi(hi)"],
        waiting_methods=["last_state()", "set_last_state(last_state)"],
        doc="Gives 1 from a sample above hi until one below lo, and from then on 0.",
        differences="`last_state()` waits for the work queued so far.",
        companion=Companion(
            "Threshold",
            "Level Controllers",
            [
                Parameter("low", "Low", "real", -100),
                Parameter("high", "High", "real", 100),
                Parameter("init", "Initial State", "real", 0),
            ],
            "${low}, ${high}, ${init}",
            ["set_hi(${high})", "set_lo(${low})"],
        ),
        cases=lambda _: [
            Case({"lo": 0.5, "hi": -0.5}),
            Case({"lo": -2, "hi": 2}),
            Case({"lo": -4, "hi": 4, "initial_state": 0.25}),
        ],
        refusals=[Refusal("hi", lambda make: make(0, np.nan))],
        benchmarks=[Benchmark("", "-0.5, 0.5")],
    ),
]
