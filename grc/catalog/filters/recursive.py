# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters whose stock twins feed their output back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter, count, port
from ..common.values import taps_of
from .fir import EACH_CHANNEL


def feedback_for(poles: list[complex]) -> list[Any]:
    """In SciPy's style, which is oldstyle=False."""
    return list(np.poly(poles).tolist())


def conjugate_pairs(radius: float, pairs: int) -> list[complex]:
    upper = radius * np.exp(1j * np.linspace(0.2, 2.6, pairs))
    return [*upper, *upper.conj()]


def iir_cases(suffix: str) -> Iterator[Case]:
    def case(fftaps: list[Any], poles: list[complex], tolerance: float = 6e-7) -> Case:
        arguments = {"fftaps": fftaps, "fbtaps": feedback_for(poles), "oldstyle": False}
        return Case(arguments, tolerance if suffix[2] in "dz" else 1e-5)  # stock sums in floats

    if suffix[2] in "cz":
        yield case(taps_of(3, "c"), [0.9j, 0.5 - 0.3j])
    else:
        yield case(taps_of(5), conjugate_pairs(0.9, 2))
    if suffix == "ffd":
        yield Case({"fftaps": [1], "fbtaps": [7, 1]}, 2e-7)
        yield case([1, 0, -1], conjugate_pairs(0.9999, 1))
        yield case(taps_of(2), [0.99, *conjugate_pairs(0.95, 3)])
        yield case(taps_of(17), conjugate_pairs(0.8, 5))
        arguments = {"fftaps": [2, 1], "fbtaps": [1, 0.9], "oldstyle": True, "channels": 5}
        exact = partial(formulas.one_pole, pole=0.9, taps=[2, 1], channels=5)
        yield Case(arguments, 2e-7, exact, twin=False)


def dc_blocker_cases(suffix: str) -> Iterator[Case]:
    def case(length: int, long_form: bool, **more: int) -> Case:
        mean = np.polynomial.polynomial.polypow([1 / length] * length, 4 if long_form else 2)
        taps = (np.arange(len(mean)) == len(mean) // 2) - mean
        exact = partial(formulas.resampled, taps=taps, channels=more.get("channels", 1))
        arguments = {"D": length, "long_form": long_form, **more}
        return Case(arguments, 1e-6, exact, twin=not more, twin_tolerance=1e-5)

    yield case(8, suffix == "cc")
    if suffix == "ff":
        yield case(3, True, channels=3)


BLOCKS = [
    Block(
        name="iir_filter_{}",
        types="ffd ccf ccd ccc ccz",
        signature="fftaps, fbtaps, oldstyle=True, channels=1",
        waiting_methods=["set_taps(fftaps, fbtaps)"],
        doc="A recursive filter of any order.\n\n"
        "fbtaps[0] counts as 1. The old style adds the feedback, and the new subtracts it, "
        "as SciPy and MATLAB do." + EACH_CHANNEL,
        twin="filter",
        differences="Up to order 16, or 8 with complex feedback, it runs in parallel with a state "
        "of about 47 bits, and a subnormal output is 0. A higher order runs in fp64 on one "
        "thread for each channel, and is slower than the stock block. Taps must be finite. "
        "A NaN never leaves the state, even with no feedback.",
        companion=Companion(
            "IIR Filter",
            "Filters",
            [
                Parameter("fftaps", "Feed-forward Taps", "${ type.taps }", [1]),
                Parameter("fbtaps", "Feedback Taps", "${ type.taps }", [1]),
                Parameter(
                    "oldstyle", "Old Style of Taps", "enum", True, "part", options=["True", "False"]
                ),
                CHANNELS,
            ],
            "${fftaps or []}, ${fbtaps or []}, ${oldstyle}, ${channels}",
            ["set_taps(${fftaps or []}, ${fbtaps or []})"],
        ),
        cases=iir_cases,
        refusals=[
            Refusal("fbtaps", lambda make: make([1], [1, np.nan])),
            Refusal("channels", lambda make: make([1], [1], True, 0)),
        ],
        benchmarks=[
            Benchmark(
                suffix, f"{[1] * (order + 1)}, np.poly([0.9] * {order}), False", f"order {order}"
            )
            for suffix, order in (("ffd", 2), ("ffd", 4), ("ffd", 8), ("ffd", 16), ("ccd", 4))
        ],
    ),
    Block(
        name="dc_blocker_{}",
        types="cc ff",
        signature="D=32, long_form=True, channels=1",
        methods=["group_delay()"],
        doc="Takes from each sample the mean around it: a moving average of D, two or four times."
        + EACH_CHANNEL,
        twin="filter",
        differences="It is a FIR filter, so no rounding error builds up, "
        "and the stream outlives a NaN.",
        companion=Companion(
            "DC Blocker",
            "Filters",
            [
                Parameter(
                    "type",
                    "Type",
                    "enum",
                    hide="part",
                    options=["cc", "ff"],
                    option_labels=["Complex", "Float"],
                    option_attributes={"fcn": ["cc", "ff"], "port": ["complex", "float"]},
                ),
                count("length", "Length", 32),
                Parameter("long_form", "Long Form", "bool", True),
                CHANNELS,
            ],
            "${length}, bool(${long_form}), ${channels}",
            inputs=[port("${ type.port }")],
            outputs=[port("${ type.port }")],
        ),
        cases=dc_blocker_cases,
        refusals=[Refusal("D", lambda make: make(0)), Refusal("D", lambda make: make(2**23))],
        benchmarks=[Benchmark("cc", "32, True"), Benchmark("cc", "1024, True")],
    ),
]
