# SPDX-License-Identifier: GPL-3.0-or-later
"""Sums and searches."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import LONG_VECTOR, Case, Refusal, Setter, rounding_of
from ..common.companion import (
    EACH_INPUT,
    MATH,
    VLEN,
    Companion,
    Parameter,
    count,
    port,
    width,
)
from ..common.values import Array
from ..pointwise.arithmetic import CONSTANTS

SEARCHES = (1, 3), (5, 2), (3000, 1)  # vlen and inputs
SEARCH_LIMIT = "A search takes at most 480 inputs."


def searched_inputs(default: int) -> Parameter:
    return count("num_inputs", "Num Inputs", default, "part").checking("0 < num_inputs <= 480")


def integrate_cases(suffix: str) -> Iterator[Case]:
    for vlen in 1, 3:
        yield Case({"decim": 7, "vlen": vlen}, rounding_of(suffix), stride=7)
    if suffix == "ff":
        for decim, vlen in (1000, 1), (70, 40):
            exact = partial(formulas.integrated, decim=decim, vlen=vlen)
            arguments = {"decim": decim, "vlen": vlen}
            yield Case(arguments, 1e-7, exact, twin_tolerance=1e-5, stride=decim)
    if suffix == "ii":
        yield Case({"decim": 3, "vlen": LONG_VECTOR}, stride=3, is_extreme=True)


def average_cases(suffix: str) -> Iterator[Case]:
    def case(length: int, scale: complex, vlen: int, tolerance: float, twins: float) -> Case:
        arguments = {"length": length, "scale": scale, "max_iter": 4096, "vlen": vlen}
        if suffix[0] not in "fc":
            return Case(arguments)
        exact = partial(formulas.resampled, taps=[scale] * length, channels=vlen)
        return Case(arguments, tolerance, exact, twin_tolerance=twins)

    for vlen in 1, 3:
        yield case(20, CONSTANTS[suffix], vlen, 4e-7, 1e-5)
    if suffix == "ff":
        for length, vlen in (1, 1), (5000, 1), (100, 40):
            yield case(length, 0.5, vlen, 2e-7, 1e-4)


def max_cases(suffix: str) -> Iterator[Case]:
    letter = suffix[0]
    for vlen, inputs in SEARCHES:
        yield Case({"vlen": vlen}, ports=f"{letter * inputs}>{letter}")
    yield Case({"vlen": 5, "vlen_out": 5}, ports=f"{letter * 2}>{letter}")
    if letter == "f":
        yield Case({"vlen": LONG_VECTOR}, is_extreme=True)


def argmax_cases(suffix: str) -> Iterator[Case]:
    def with_ties(values: Array) -> Array:
        return values // (1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max // 3)

    for vlen, inputs in SEARCHES:
        yield Case({"vlen": vlen}, ports=f"{suffix[0] * inputs}>ss", values=with_ties)
    if suffix == "fs":
        yield Case({"vlen": 3}, ports="f" * 130 + ">ss", is_extreme=True)


BLOCKS = [
    Block(
        name="integrate_{}",
        types="cc ff ii ss",
        signature="decim, vlen=1",
        doc="Sums each group of items into one.",
        differences="It sums in pairs of floats, to about 47 bits.",
        companion=Companion(
            "Integrate", MATH, [count("decim", "Decimation", 1), VLEN], "${decim}, ${vlen}"
        ),
        cases=integrate_cases,
        refusals=[Refusal("decim", lambda make: make(0))],
    ),
    Block(
        name="moving_average_{}",
        types="cc ff ii ss",
        signature="length, scale, max_iter=4096, vlen=1",
        methods=[
            "length()",
            "set_length(length)",
            "scale()",
            "set_scale(scale)",
            "set_length_and_scale(length, scale)",
        ],
        doc="The sum of the newest items, times the scale.",
        differences="Each window is summed afresh, so no error builds up, silence gives exactly 0, "
        "and a NaN spoils only the windows that hold it.",
        companion=Companion(
            "Moving Average",
            "Level Controllers",
            [
                count("length", "Length", 1000),
                Parameter("scale", "Scale", "${ type.const_type }", 1),
                Parameter("max_iter", "Max Iter", "int", 4000, "all"),
                VLEN,
            ],
            "${length}, ${scale}, ${max_iter}, ${vlen}",
            ["set_length_and_scale(${length}, ${scale})"],
        ),
        cases=average_cases,
        setters=[
            Setter([9, 1], "set_length", [4], [4, 1], "ii"),
            Setter([9, 1], "set_scale", [4], [9, 4], "ii"),
            Setter([9, 1], "set_length_and_scale", [2, 3], [2, 3], "ii"),
        ],
        refusals=[Refusal("length", lambda make: make(0, 1))],
        benchmarks=[
            Benchmark("ff", "100, 0.01"),
            Benchmark("cc", "1000, 0.001"),
            Benchmark("cc", "10000, 0.0001"),
        ],
    ),
    Block(
        name="max_{}",
        types="ff ii ss",
        header="max_blk",
        signature="vlen, vlen_out=1",
        doc="The largest value on any input: of the whole vector, or at each index.",
        differences=SEARCH_LIMIT,
        companion=Companion(
            "Max",
            MATH,
            [
                searched_inputs(1),
                VLEN,
                width("vlen_out", "Output Vector Length").checking("vlen_out in (1, vlen)"),
            ],
            "${vlen}, ${vlen_out}",
            inputs=EACH_INPUT,
            outputs=[port(vlen="${ vlen_out }")],
        ),
        cases=max_cases,
        refusals=[Refusal("vlen_out", lambda make: make(4, 2))],
    ),
    Block(
        name="argmax_{}",
        types="fs is ss",
        ports="{0}>ss",
        signature="vlen",
        doc="The index of the largest value, and the input that has it.",
        differences=SEARCH_LIMIT,
        companion=Companion(
            "Argmax",
            MATH,
            [searched_inputs(2), VLEN],
            "${vlen}",
            inputs=EACH_INPUT,
            outputs=[port("short", label=label, vlen=1) for label in ("max_vec", "max_inp")],
        ),
        cases=argmax_cases,
        refusals=[Refusal("vlen", lambda make: make(0))],
    ),
]
