# SPDX-License-Identifier: GPL-3.0-or-later
"""Weighted sums of several inputs, on several outputs."""

from collections.abc import Iterator

from ..common.block import Benchmark, Block, stock
from ..common.checks import Case, Refusal, Setter
from ..common.companion import MATH, Companion, Parameter, message, port
from ..common.values import random_values

POLICIES = {
    "gr.TPP_ALL_TO_ALL": "All to All",
    "gr.TPP_ONE_TO_ONE": "One to One",
    "gr.TPP_DONT": "No Propagation",
    "gr.TPP_CUSTOM": "Matrix-Defined",
}


def matrix_cases(suffix: str) -> Iterator[Case]:
    letter = suffix[0]
    custom = {"tag_propagation_policy": stock("gr").TPP_CUSTOM}
    yield Case({"A": [[0, 0], [2, -1]], **custom}, 4e-7, ports=f"{letter * 2}>{letter * 2}")
    for rows, columns in (1, 3), (9, 10):
        weights = random_values(letter, rows * columns).reshape(rows, columns).tolist()
        ports = f"{letter * columns}>{letter * rows}"
        yield Case({"A": weights}, 4e-7, ports=ports, is_extreme=rows > 1)


BLOCKS = [
    Block(
        name="multiply_matrix_{}",
        types="ff cc",
        signature="A, tag_propagation_policy=gr.TPP_ALL_TO_ALL",
        methods=["get_A()", "set_A(new_A)"],
        constants=["MSG_PORT_NAME_SET_A"],
        doc="Each output is the sum of the inputs, weighted by its row of A.",
        differences="Rows of unequal length are refused.",
        companion=Companion(
            "Multiply by Matrix",
            MATH,
            [
                Parameter("A", "Matrix A", "raw", "((1, 0), (0, 1))", "part").checking(
                    "len(A[0]) > 0 and len(set(map(len, A))) == 1"
                ),
                Parameter(
                    "tag_propagation_policy",
                    "TPP",
                    "enum",
                    options=list(POLICIES),
                    option_labels=list(POLICIES.values()),
                ),
            ],
            "${A}, ${tag_propagation_policy}",
            ["set_A(${A})"],
            inputs=[port(multiplicity="${ len(A[0]) }")],
            outputs=[port(multiplicity="${ len(A) }")],
            message_inputs=[message("set_A")],
        ),
        cases=matrix_cases,
        setters=[Setter([[[2]]], "set_A", [[[3]]], [[[3]]], "ff")],
        refusals=[
            Refusal("A", lambda make: make([])),
            Refusal("A", lambda make: make([[1, 2], [3]])),
        ],
        benchmarks=[
            Benchmark("ff", "[[1, 2], [3, 4]]", ports="ff>ff"),
            Benchmark("cc", "[[1j] * 4] * 4", ports="cccc>cccc"),
            Benchmark("cc", "[[1j] * 16] * 16", "16 x 16", "c" * 16 + ">" + "c" * 16),
        ],
    ),
]
