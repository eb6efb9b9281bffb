# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that copy a stream, and add, change or drop its tags."""

import numpy as np

from ..common.block import Benchmark, Block, light
from ..common.checks import Case, Refusal
from ..common.companion import (
    ITEM_SIZE,
    ITEM_TYPE,
    VLEN,
    Companion,
    Parameter,
    count,
    message,
    yes_or_no,
)

TAG_TOOLS = "Stream Tag Tools"

BLOCKS = [
    Block(
        name="stream_to_tagged_stream",
        ports="b>b",
        signature="itemsize, vlen, packet_len, len_tag_key",
        methods=["set_packet_len(packet_len)", "set_packet_len_pmt(packet_len)"],
        doc="Cuts a stream into packets of one length, with a tag at the start of each.",
        companion=Companion(
            "Stream to Tagged Stream",
            TAG_TOOLS,
            [
                ITEM_TYPE,
                VLEN,
                count("packet_len", "Packet Length", 100),
                Parameter("len_tag_key", "Length Tag Key", "string", '"packet_len"'),
            ],
            "${type.size}, ${vlen}, ${packet_len}, ${len_tag_key}",
            ["set_packet_len(${packet_len})", "set_packet_len_pmt(${packet_len})"],
        ),
        cases=lambda _: [Case({"itemsize": 4, "vlen": 3, "packet_len": 31, "len_tag_key": "len"})],
        refusals=[
            Refusal("vlen", lambda make: make(4, 0, 1, "len")),
            Refusal("packet_len", lambda make: make(4, 1, 0, "len")),
        ],
        benchmarks=[Benchmark(arguments="8, 1, 100_000, 'len'", ports="c>c")],
    ),
    Block(
        name="tagged_stream_multiply_length",
        ports="b>b",
        signature="itemsize, lengthtagname, scalar",
        methods=["set_scalar(scalar)"],
        doc="Multiplies the value of each length tag, and drops the fraction.",
        companion=Companion(
            "Tagged Stream Multiply Length Tag",
            "Message Tools",
            [
                ITEM_TYPE,
                Parameter("lengthtagname", "Length tag names", "string"),
                VLEN,
                Parameter("c", "Length Scalar", "real", 1.0),
            ],
            ITEM_SIZE + ", ${lengthtagname}, ${c}",
            ["set_scalar(${c})"],
            message_inputs=[message("set_scalar")],
        ),
        cases=lambda _: [
            Case({"itemsize": 3, "lengthtagname": key, "scalar": 0.3}) for key in ("at", "len")
        ],
        refusals=[Refusal("scalar", lambda make: make(4, "len", np.nan))],
        benchmarks=[Benchmark(arguments="8, 'len', 2", ports="c>c")],
    ),
    Block(
        name="tag_gate",
        ports="b>b",
        signature="item_size, propagate_tags=False",
        methods=["set_propagation(propagate_tags)", "set_single_key(single_key)", "single_key()"],
        doc="Drops all tags, or those of a single key, unless it is told to propagate them.",
        companion=Companion(
            "Tag Gate",
            TAG_TOOLS,
            [
                ITEM_TYPE,
                VLEN,
                yes_or_no("propagate_tags", "Propagate Tags"),
                Parameter("single_key", "Single Key", "string", '""'),
            ],
            ITEM_SIZE + ", ${propagate_tags}",
            ["set_single_key(${single_key})"],
            calls_after_make=["set_single_key(${single_key})"],
        ),
        cases=lambda _: [Case({"item_size": 3, "propagate_tags": each}) for each in (False, True)],
        refusals=[Refusal("item_size", lambda make: make(0))],
        benchmarks=[Benchmark(arguments="8", ports="c>c")],
    ),
]
BLOCKS = light(BLOCKS)
