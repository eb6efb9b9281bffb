# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that pass a stream on, limit it or end it."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..common.block import Block, light, stock
from ..common.checks import Case, Refusal
from ..common.companion import (
    EACH_INPUT,
    ITEM_SIZE,
    ITEM_TYPE,
    SHOW_PORTS,
    VLEN,
    Companion,
    Parameter,
    count,
    hidden_message,
    port,
)

SIZES = 3, 8
NUM_ITEMS = Parameter("num_items", "Num Items", "int", 1024, check="num_items >= 0")
ENABLED = Parameter(
    "enabled",
    "Enabled",
    "bool",
    True,
    options=["True", "False"],
    option_labels=["Enabled", "Disabled"],
)


def load_cases(_: str) -> Iterator[Case]:
    for size in SIZES:
        yield Case({"iterations": 3, "itemsize": size}, twin=partial(stock("blocks").copy, size))


BLOCKS = [
    Block(
        name="copy",
        ports="b>b",
        signature="itemsize",
        methods=["enabled()", "set_enabled(enable)"],
        doc="Copies its inputs, or drops them while disabled.",
        companion=Companion(
            "Copy",
            "Misc",
            [ITEM_TYPE, ENABLED, VLEN, SHOW_PORTS],
            ITEM_SIZE,
            ["set_enabled(${enabled or False})"],
            calls_after_make=["set_enabled(${enabled or False})"],
            message_inputs=[hidden_message("en")],
        ),
        cases=lambda _: [Case({"itemsize": size}) for size in SIZES],
        refusals=[Refusal("itemsize", lambda make: make(0))],
    ),
    Block(
        name="load",
        ports="b>b",
        signature="iterations, itemsize, use_cb=True",
        doc="Copies its input many times over, to keep the GPU busy.",
        twin=None,
        differences="`use_cb` has no effect.",
        companion=Companion(
            "Load",
            "Debug Tools",
            [
                ITEM_TYPE,
                Parameter("iterations", "Iterations", "int", 100, check="iterations >= 0"),
                VLEN,
                Parameter("use_cb", "Use Custom Buffers", "raw", True, "all"),
            ],
            "${iterations}, " + ITEM_SIZE + ", ${use_cb or False}",
        ),
        cases=load_cases,
    ),
    Block(
        name="head",
        ports="b>b",
        signature="sizeof_stream_item, nitems",
        methods=["reset()", "set_length(nitems)"],
        doc="Passes the first items, then ends the flowgraph.",
        companion=Companion(
            "Head",
            "Misc",
            [ITEM_TYPE, NUM_ITEMS, VLEN],
            ITEM_SIZE + ", ${num_items}",
            ["set_length(${num_items})"],
            outputs=[port(optional=True)],
        ),
        cases=lambda _: [
            Case({"sizeof_stream_item": size, "nitems": items}, splits_multiples=True)
            for size, items in ((3, 0), (8, 1001))
        ],
        refusals=[Refusal("sizeof_stream_item", lambda make: make(2**31, 1))],
    ),
    Block(
        name="skiphead",
        ports="b>b",
        signature="itemsize, nitems_to_skip",
        doc="Drops the first items.",
        companion=Companion(
            "Skip Head", "Misc", [ITEM_TYPE, NUM_ITEMS, VLEN], ITEM_SIZE + ", ${num_items}"
        ),
        cases=lambda _: [
            Case({"itemsize": size, "nitems_to_skip": 30}, tags=lambda item: item - 30)
            for size in SIZES
        ],
    ),
    Block(
        name="delay",
        ports="bb>bb",
        signature="itemsize, delay",
        methods=["dly()", "set_dly(d)"],
        doc="Puts zeros before each input.\n\nA change while running puts in more, or drops items.",
        differences="A longer delay puts in zeros, and `unlock()` puts in the whole delay again.",
        companion=Companion(
            "Delay",
            "Misc",
            [
                ITEM_TYPE,
                Parameter("delay", "Delay", "int", 0, check="delay >= 0"),
                count("num_ports", "Num Ports", 1, "part"),
                VLEN,
                SHOW_PORTS,
            ],
            ITEM_SIZE + ", ${delay}",
            ["set_dly(int(${delay}))"],
            inputs=[port(multiplicity="${ num_ports }")],
            outputs=[port(multiplicity="${ num_ports }")],
            message_inputs=[hidden_message("dly")],
        ),
        cases=lambda _: [
            Case({"itemsize": size, "delay": delay}, splits_multiples=True)
            for size, delay in ((3, 0), (8, 13))
        ],
        refusals=[Refusal("delay", lambda make: make(4, -1))],
    ),
    Block(
        name="throttle",
        ports="b>b",
        signature="itemsize, samples_per_sec, ignore_tags=True, maximum_items_per_chunk=0",
        methods=[
            "sample_rate()",
            "set_sample_rate(rate)",
            "maximum_items_per_chunk()",
            "set_maximum_items_per_chunk(maximum_items_per_chunk)",
        ],
        doc="Limits the rate.\n\nUnless it ignores tags, an rx_rate tag changes the rate.",
        differences="It moves 5 ms' worth at most. An `rx_rate` tag holds from its own item. "
        "A rate of 0 or less is no limit, like infinity.",
        companion=Companion(
            "Throttle",
            "Misc",
            [
                ITEM_TYPE,
                Parameter("samples_per_second", "Sample Rate", "real", "samp_rate"),
                VLEN,
                Parameter("ignoretag", "Ignore rx_rate Tag", "bool", True, "part"),
            ],
            ITEM_SIZE + ", ${samples_per_second}, ${ignoretag or False}",
            ["set_sample_rate(${samples_per_second})"],
            outputs=[port(optional=True)],
            flags=["throttle"],
        ),
        cases=lambda _: [Case({"itemsize": size, "samples_per_sec": 1e9}) for size in SIZES],
        refusals=[
            Refusal("samples_per_sec", lambda make: make(4, np.nan)),
            Refusal("rate", lambda make: make(4, 1).set_sample_rate(np.nan)),
        ],
    ),
    Block(
        name="null_sink",
        ports="b>",
        signature="sizeof_stream_item",
        doc="Drops its inputs.",
        companion=Companion(
            "Null Sink",
            "Misc",
            [
                ITEM_TYPE,
                VLEN,
                count("num_inputs", "Num Inputs", 1, "part"),
                Parameter("bus_structure_sink", "Bus Connections", "raw", "[[0,],]", "part"),
            ],
            ITEM_SIZE,
            inputs=EACH_INPUT,
        ),
        cases=None,
        example=lambda: [4],
        refusals=[Refusal("sizeof_stream_item", lambda make: make(0))],
    ),
]
BLOCKS = light(BLOCKS)
