# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that pick, repeat, join, part or reorder items."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..common.block import Block, Form, light
from ..common.checks import LONG_VECTOR, STEEP_RATE, Case, Refusal, Setter
from ..common.companion import (
    ITEM_SIZE,
    ITEM_TYPE,
    VLEN,
    Companion,
    Parameter,
    count,
    message,
    port,
    yes_or_no,
)

SIZES = 3, 8
SIZES_OF_EVERY_ALIGNMENT = 1, 2, 12, 8, 4112
NUM_ITEMS = count("num_items", "Num Items", 2)
NUM_STREAMS = count("num_streams", "Num Streams", 2)
BLOCK_SIZE = count("blocksize", "Block Size", 1)
EACH_STREAM = [port(multiplicity="${ num_streams }")]
VECTOR_OF_ITEMS = [port(vlen="${ vlen * num_items }")]
VECTOR_OF_STREAMS = [port(vlen="${ vlen * num_streams }")]


def operator(label: str, parameters: Sequence[Parameter], arguments: str, **more: Any) -> Companion:
    """For a block whose first argument is the item's size."""
    everything = [ITEM_TYPE, *parameters, VLEN]
    return Companion(label, "Stream Operators", everything, f"{ITEM_SIZE}, {arguments}", **more)


def sized(arguments: dict[str, Any], sizes: Sequence[int] = SIZES, **options: Any) -> list[Case]:
    return [Case({"itemsize": size, **arguments}, **options) for size in sizes]


def extreme(arguments: dict[str, Any], **options: Any) -> list[Case]:
    return sized(arguments, [4], is_extreme=True, **options)


def keep_one_cases(_: str) -> Iterator[Case]:
    sizes, n = SIZES_OF_EVERY_ALIGNMENT, STEEP_RATE
    yield from sized({"n": 3}, sizes, stride=3, tags=lambda item: item // 3, splits_multiples=True)
    yield from extreme({"n": n}, stride=n, tags=lambda item: item // n)


def matrix_cases(_: str) -> Iterator[Case]:
    for rows, deint in (3, False), (3, True), (1, False):
        arguments = {"rows": rows, "cols": 5, "deint": deint}
        yield from sized(arguments, multiple=15, tags=lambda item: item)


BLOCKS = [
    Block(
        name="keep_one_in_n",
        ports="b>b",
        signature="itemsize, n",
        methods=["set_n(n)"],
        doc="Keeps the last of every n items.",
        companion=operator("Keep 1 in N", [count("n", "N", 1)], "${n}", callbacks=["set_n(${n})"]),
        cases=keep_one_cases,
        refusals=[Refusal("n", lambda make: make(4, 0))],
    ),
    Block(
        name="keep_m_in_n",
        ports="b>b",
        signature="itemsize, m, n, offset",
        methods=["set_m(m)", "set_n(n)", "set_offset(offset)"],
        doc="Keeps m of every n items, from the offset on.",
        differences="Changes wait until m ≤ n and offset < n. Tags follow a new rate.",
        companion=operator(
            "Keep M in N",
            [
                Parameter("m", "M", "int", 1, check="0 < m <= n"),
                Parameter("n", "N", "int", 2),
                Parameter("offset", "Initial Offset", "int", 0, check="0 <= offset < n"),
            ],
            "${m}, ${n}, ${offset}",
            callbacks=["set_m(${m})", "set_n(${n})", "set_offset(${offset})"],
        ),
        cases=lambda _: [
            case
            for offset in (1, 5)
            for case in sized({"m": 3, "n": 7, "offset": offset}, stride=7 / 3, multiple=3)
        ],
        refusals=[
            Refusal("m", lambda make: make(4, 5, 4, 0)),
            Refusal("offset", lambda make: make(4, 1, 4, 4)),
        ],
    ),
    Block(
        name="repeat",
        ports="b>b",
        signature="itemsize, repeat",
        methods=["interpolation()", "set_interpolation(interp)"],
        doc="Gives each item several times.",
        companion=operator(
            "Repeat",
            [count("interp", "Interpolation", 1)],
            "${interp}",
            callbacks=["set_interpolation(${interp})"],
            message_inputs=[message("interpolation")],
        ),
        cases=lambda _: [
            *sized({"repeat": 5}, stride=1 / 5),
            *extreme({"repeat": STEEP_RATE}, stride=1 / STEEP_RATE, multiple=STEEP_RATE),
        ],
        refusals=[Refusal("repeat", lambda make: make(4, 0))],
    ),
    Block(
        name="stream_to_vector",
        ports="b>b",
        signature="itemsize, nitems_per_block",
        doc="Joins items into vectors.",
        companion=operator(
            "Stream to Vector", [NUM_ITEMS], "${num_items}", outputs=VECTOR_OF_ITEMS
        ),
        cases=lambda _: [
            *sized({"nitems_per_block": 5}, stride=5),
            *extreme({"nitems_per_block": LONG_VECTOR}, stride=LONG_VECTOR),
        ],
        refusals=[Refusal("nitems_per_block", lambda make: make(4, 0))],
    ),
    Block(
        name="vector_to_stream",
        ports="b>b",
        signature="itemsize, nitems_per_block",
        doc="Cuts vectors into items.",
        companion=operator("Vector to Stream", [NUM_ITEMS], "${num_items}", inputs=VECTOR_OF_ITEMS),
        cases=lambda _: sized({"nitems_per_block": 5}, stride=1 / 5, multiple=5),
    ),
    Block(
        name="streams_to_vector",
        ports="bbb>b",
        signature="itemsize, nstreams",
        doc="Joins an item of each input into a vector.",
        companion=operator(
            "Streams to Vector",
            [NUM_STREAMS],
            "${num_streams}",
            inputs=EACH_STREAM,
            outputs=VECTOR_OF_STREAMS,
        ),
        cases=lambda _: sized({"nstreams": 3}),
    ),
    Block(
        name="vector_to_streams",
        ports="b>bbb",
        signature="itemsize, nstreams",
        doc="Gives each output one item of the vector.",
        companion=operator(
            "Vector to Streams",
            [NUM_STREAMS],
            "${num_streams}",
            inputs=VECTOR_OF_STREAMS,
            outputs=EACH_STREAM,
        ),
        cases=lambda _: [
            *sized({"nstreams": 3}),
            *extreme({"nstreams": 260}, ports="b>" + "b" * 260),
        ],
        refusals=[Refusal("nstreams", lambda make: make(4, 2**30))],
    ),
    Block(
        name="interleave",
        ports="bbb>b",
        signature="itemsize, blocksize=1",
        doc="Takes a block of items from each input in turn.",
        companion=operator(
            "Interleave", [NUM_STREAMS, BLOCK_SIZE], "${blocksize}", inputs=EACH_STREAM
        ),
        cases=lambda _: [
            *sized({"blocksize": 2}, SIZES_OF_EVERY_ALIGNMENT, stride=1 / 3, multiple=6),
            *extreme({}, ports="b" * 150 + ">b", stride=1 / 150, multiple=150),
        ],
        refusals=[Refusal("blocksize", lambda make: make(4, 0))],
    ),
    Block(
        name="deinterleave",
        ports="b>bbb",
        signature="itemsize, blocksize=1",
        doc="Gives a block of items to each output in turn.",
        companion=operator(
            "Deinterleave", [NUM_STREAMS, BLOCK_SIZE], "${blocksize}", outputs=EACH_STREAM
        ),
        cases=lambda _: sized(
            {"blocksize": 2},
            SIZES_OF_EVERY_ALIGNMENT,
            stride=3,
            multiple=2,
            tags=lambda item: (item + 1) // 3,
        ),
    ),
    Block(
        name="matrix_interleaver",
        ports="b>b",
        signature="itemsize, rows=1, cols=1, deint=False",
        form=Form.BOUND_BY_HAND,
        doc="Writes a matrix by rows and reads it by columns, or the reverse.",
        differences="It is one block, and tags keep their offsets.",
        companion=Companion(
            "Matrix Interleaver",
            "Stream Operators",
            [
                ITEM_TYPE,
                VLEN,
                count("rows", "Rows", 1),
                count("cols", "Columns", 1),
                yes_or_no("deint", "Deinterleave"),
            ],
            ITEM_SIZE + ", ${rows}, ${cols}, ${deint}",
            ["set_rowsandcols(${rows}, ${cols}, ${deint})"],
        ),
        cases=matrix_cases,
        setters=[Setter([4, 2, 3], "set_rowsandcols", [4, 5, True], [4, 4, 5, True], ports="i>i")],
        refusals=[
            Refusal("rows", lambda make: make(4, 0, 1)),
            Refusal("cols", lambda make: make(4, 2**16, 2**16)),
        ],
    ),
]
BLOCKS = light(BLOCKS, but="matrix_interleaver")
