# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that act on a signal's level."""

from collections.abc import Iterator

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal, Setter
from ..common.companion import CHANNELS, Companion, Parameter, yes_or_no
from ..common.values import Array

LEVELS = "Level Controllers"
THRESHOLD = Parameter("threshold", "Threshold (dB)", "real", -50)
ALPHA = Parameter("alpha", "Alpha", "real", 1e-4, check="0 <= alpha <= 1")
CALLBACKS = ["set_threshold(${threshold})", "set_alpha(${alpha})"]
SQUELCH_METHODS = ["threshold()", "set_alpha(alpha)", "squelch_range()", "unmuted()"]
NOT_FINITE = "A sample that is not finite counts as no power, so the squelch goes on working."


def fading(values: Array) -> Array:
    """Loud at first, and then loud or quiet in stretches of any length."""
    places = np.arange(len(values))
    return (values * np.where(np.cos(places**0.6) > -0.2, 3, 0.01)).astype(values.dtype)


def simple_cases(_: str) -> Iterator[Case]:
    def exact(values: Array) -> Array:
        power = formulas.one_pole(np.abs(formulas.wide(values)) ** 2, 0.5, [0.5], channels=3)
        return np.where(power >= 1, values, 0)

    yield Case({"threshold_db": 0, "alpha": 0.2}, values=fading)
    yield Case(
        {"threshold_db": 0, "alpha": 0.5, "channels": 3}, 0, exact, twin=False, values=fading
    )


def power_cases(suffix: str) -> Iterator[Case]:
    """qa_squelch.py tests the tags, which are not where the twin puts them."""
    for ramp, gate in [(0, False), (37, True)] if suffix == "cc" else [(5, False)]:
        arguments = {"db": 0, "alpha": 0.3, "ramp": ramp, "gate": gate}
        yield Case(arguments, 1e-6 * bool(ramp), tags=False, splits_multiples=gate, values=fading)


BLOCKS = [
    Block(
        name="simple_squelch_cc",
        ports="c>c",
        signature="threshold_db, alpha, channels=1",
        waiting_methods=[*SQUELCH_METHODS, "set_threshold(decibels)"],
        doc="Gives zeros while the smoothed power is below a threshold.",
        twin="analog",
        differences=NOT_FINITE,
        companion=Companion(
            "Simple Squelch",
            LEVELS,
            [THRESHOLD, ALPHA, CHANNELS],
            "${threshold}, ${alpha}, ${channels}",
            CALLBACKS,
        ),
        cases=simple_cases,
        setters=[Setter([0, 0.1], "set_threshold", [3], [3, 0.1])],
        refusals=[
            Refusal("threshold_db", lambda make: make(np.nan, 0.1)),
            Refusal("alpha", lambda make: make(0, 1.5)),
        ],
        benchmarks=[Benchmark("", "-10, 1e-4")],
    ),
    Block(
        name="pwr_squelch_{}",
        types="cc ff",
        signature="db, alpha=0.0001, ramp=0, gate=False, channels=1",
        waiting_methods=[
            *SQUELCH_METHODS,
            *("set_threshold(db)", "ramp()", "set_ramp(ramp)", "gate()", "set_gate(gate)"),
        ],
        doc="Passes and tags the bursts in which the smoothed power reaches a threshold.\n"
        "They rise and fall over `ramp` items. With `gate`, the items between them are dropped.",
        twin="analog",
        differences="`squelch_sob` and `squelch_eob` are on a burst's first and last item. Other "
        "tags stay with their items, and those of dropped items go to the next burst's first. "
        f"Several channels get no tags, and cannot be gated. {NOT_FINITE}",
        companion=Companion(
            "Power Squelch",
            LEVELS,
            [
                THRESHOLD,
                ALPHA,
                Parameter("ramp", "Ramp", "int", 0, check="ramp >= 0"),
                yes_or_no("gate", "Gate", check="str(gate) == 'False' or channels == 1"),
                CHANNELS,
            ],
            "${threshold}, ${alpha}, ${ramp}, ${gate}, ${channels}",
            CALLBACKS,
        ),
        cases=power_cases,
        refusals=[
            Refusal("db", lambda make: make(np.nan)),
            Refusal("alpha", lambda make: make(0).set_alpha(-1)),
            Refusal("ramp", lambda make: make(0, ramp=-1)),
            Refusal("gate", lambda make: make(0, gate=True, channels=2)),
            Refusal("gate", lambda make: make(0, channels=2).set_gate(True)),
        ],
        benchmarks=[
            Benchmark("cc", "-10"),
            Benchmark("cc", "-10, 1e-4, 100, True"),
            Benchmark("cc", "-10, channels=256", has_twin=False),
            Benchmark("ff", "-10"),
        ],
    ),
]
