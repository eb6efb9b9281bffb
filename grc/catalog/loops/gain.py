# SPDX-License-Identifier: GPL-3.0-or-later
"""Automatic gain controls."""

from itertools import accumulate

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter
from ..common.values import Array

LEVELS = [
    Parameter("reference", "Reference", "real", 1.0, check="reference >= 0"),
    Parameter("gain", "Gain", "real", 1.0, check="gain >= 0"),
    Parameter("max_gain", "Max Gain", "real", 65536),
    CHANNELS,
]
LEVEL_ARGUMENTS = "${reference}, ${gain}, ${max_gain}, ${channels}"
LEVEL_CALLBACKS = ["set_reference(${reference})", "set_gain(${gain})", "set_max_gain(${max_gain})"]
LEVEL_METHODS = ["reference()", "set_reference(reference)", "max_gain()", "set_max_gain(max_gain)"]
GAIN_METHODS = ["gain()", "set_gain(gain)"]
DIFFERENCES = (
    "A NaN or an infinity leaves the gain as it was. `max_gain` is 0, for none, as in later "
    "versions of GNU Radio: 3.10.5 has 65536."
)


def levelled(values: Array) -> Array:
    levels = np.abs(formulas.wide(values))[:-1].tolist()
    gains = accumulate(levels, lambda gain, level: gain + 0.02 * (0.5 - gain * level), initial=3.0)
    return values * np.fromiter(gains, float)[: len(values)]


BLOCKS = [
    Block(
        name="agc_{}",
        types="cc ff",
        signature="rate=0.0001, reference=1.0, gain=1.0, max_gain=0.0, channels=1",
        methods=["rate()", "set_rate(rate)", *LEVEL_METHODS],
        waiting_methods=GAIN_METHODS,
        doc="Moves a gain by rate × (reference − |out|) at each item.",
        twin="analog",
        differences=f"{DIFFERENCES} The gain stops at 0, where the stock one goes on and diverges.",
        companion=Companion(
            "AGC",
            "Level Controllers",
            [Parameter("rate", "Rate", "real", "1e-4", check="rate >= 0"), *LEVELS],
            f"${{rate}}, {LEVEL_ARGUMENTS}",
            ["set_rate(${rate})", *LEVEL_CALLBACKS],
        ),
        cases=lambda _: [
            Case({"rate": 0.02, "reference": 0.5, "gain": 3}, 2e-5, levelled, twin_tolerance=1e-5)
        ],
        refusals=[Refusal("rate", lambda make: make(-1))],
        benchmarks=[Benchmark("cc", signal="received(count)")],
    ),
    Block(
        name="agc2_{}",
        types="cc ff",
        signature="attack_rate=0.1, decay_rate=0.01, reference=1.0, gain=1.0, max_gain=0.0, "
        "channels=1",
        methods=[
            *("attack_rate()", "set_attack_rate(rate)", "decay_rate()", "set_decay_rate(rate)"),
            *LEVEL_METHODS,
        ],
        waiting_methods=GAIN_METHODS,
        doc="An AGC whose gain moves at the attack rate while the output is far too loud.",
        twin="analog",
        differences=DIFFERENCES,
        companion=Companion(
            "AGC2",
            "Level Controllers",
            [
                Parameter("attack_rate", "Attack Rate", "real", "1e-1"),
                Parameter("decay_rate", "Decay Rate", "real", "1e-2"),
                *LEVELS,
            ],
            f"${{attack_rate}}, ${{decay_rate}}, {LEVEL_ARGUMENTS}",
            ["set_attack_rate(${attack_rate})", "set_decay_rate(${decay_rate})", *LEVEL_CALLBACKS],
        ),
        cases=lambda _: [Case({"attack_rate": 0.1, "decay_rate": 0.05, "reference": 0.5}, 1e-5)],
        refusals=[Refusal("gain", lambda make: make(gain=float("nan")))],
        benchmarks=[
            Benchmark("cc", signal="received(count)"),
            Benchmark("cc", label="noise alone"),
        ],
    ),
]
