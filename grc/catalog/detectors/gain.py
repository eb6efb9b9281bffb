# SPDX-License-Identifier: GPL-3.0-or-later
"""The AGC that measures its first gain."""

from collections.abc import Iterator

from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter, count
from ..loops.gain import GAIN_METHODS, LEVEL_CALLBACKS, LEVEL_METHODS


def above_zero(id: str, label: str, default: object) -> Parameter:
    return Parameter(id, label, "real", default, check=f"{id} > 0")


def cases(_: str) -> Iterator[Case]:
    """qa_agc3.py tests strides, at which the twin of GNU Radio 3.10.5 overruns its calls."""
    yield Case(
        {"attack_rate": 0.1, "decay_rate": 0.001, "reference": 0.5},
        3e-5,
        multiple=4,
        twin_ends_elsewhere=True,
    )


BLOCKS = [
    Block(
        name="agc3_{}",
        types="cc",
        header="agc3_cc",
        signature="attack_rate=0.1, decay_rate=0.01, reference=1.0, gain=1.0, "
        "iir_update_decim=1, max_gain=0.0, channels=1",
        methods=[
            *("attack_rate()", "set_attack_rate(rate)", "decay_rate()", "set_decay_rate(rate)"),
            *LEVEL_METHODS,
        ],
        waiting_methods=GAIN_METHODS,
        doc="An AGC that takes its first gain from its first few items.\n"
        "After those, the gain moves towards reference / |in|: down at the attack rate, and up at "
        "the decay rate.",
        twin="analog",
        differences="`max_gain` limits every gain, not only the first. Silence at the start "
        "gives no infinite gain, and what is not finite counts as silence.",
        companion=Companion(
            "AGC3",
            "Level Controllers",
            [
                above_zero("attack_rate", "Attack Rate", "1e-3"),
                above_zero("decay_rate", "Decay Rate", "1e-4"),
                above_zero("reference", "Reference", 1.0),
                above_zero("gain", "Gain", 1.0),
                Parameter("max_gain", "Max Gain", "real", 65536, check="max_gain >= 0"),
                count("iir_update_decim", "IIR Update Decimation", 1),
                CHANNELS,
            ],
            "${attack_rate}, ${decay_rate}, ${reference}, ${gain}, ${iir_update_decim}, "
            "${max_gain}, ${channels}",
            ["set_attack_rate(${attack_rate})", "set_decay_rate(${decay_rate})", *LEVEL_CALLBACKS],
        ),
        cases=cases,
        refusals=[
            Refusal("attack_rate", lambda make: make(0)),
            Refusal("gain", lambda make: make().set_gain(-1)),
            Refusal("iir_update_decim", lambda make: make(iir_update_decim=0)),
            Refusal("max_gain", lambda make: make(max_gain=-1)),
        ],
        benchmarks=[
            Benchmark("cc", signal="received(count)"),
            Benchmark("cc", "1e-3, 1e-4", signal="received(count)"),
        ],
    ),
]
