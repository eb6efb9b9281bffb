# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the packets a second of tagged streams, and those of the stock blocks."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from gnuradio import blocks, cuda, digital, gr

KEY = "packet_len"
BINS = 64
SYMBOL_SIZE = BINS * gr.sizeof_gr_complex

# The modules for GNU Radio's `blocks` and `digital` give the blocks after the length tags.
Chain = Callable[[Any, Any], list[Any]]
JOBS: list[tuple[str, int, int, Chain]] = [
    ("Packets of 100 bytes, tagged", 1, 100, lambda _, __: []),
    (
        "Packets of 100 bytes, repack_bits_bb(8, 3)",
        1,
        100,
        lambda basic, _: [basic.repack_bits_bb(8, 3, KEY)],
    ),
    (
        "Packets of 1500 bytes, repack_bits_bb(8, 2), multiply length, tag_gate",
        1,
        1500,
        lambda basic, _: [
            basic.repack_bits_bb(8, 2, KEY),
            basic.tagged_stream_multiply_length(1, KEY, 2),
            basic.tag_gate(1),
        ],
    ),
    (
        "Packets of 10 symbols, ofdm_cyclic_prefixer(64, 80, 4)",
        SYMBOL_SIZE,
        10,
        lambda _, coding: [coding.ofdm_cyclic_prefixer(BINS, BINS + 16, 4, KEY)],
    ),
]


def rate(basic: Any, size: int, length: int, chain: list[Any], seconds: float) -> float:
    """The work that is queued but unfinished is bounded, and alike at both readings."""
    tagger = basic.stream_to_tagged_stream(size, 1, length, KEY)
    last = [tagger, *chain][-1]
    sink = basic.null_sink(last.output_signature().sizeof_stream_item(0))
    graph = gr.top_block()
    graph.connect(basic.null_source(size), tagger, *chain, sink)
    graph.start()
    time.sleep(seconds / 2)
    items, start = tagger.nitems_written(0), time.perf_counter()
    time.sleep(seconds)
    items, span = tagger.nitems_written(0) - items, time.perf_counter() - start
    graph.stop()
    graph.wait()
    cuda.check_errors()
    return float(items / length / span)


def measure(seconds: float) -> list[tuple[str, float, float, str]]:
    return [
        (
            name,
            rate(cuda, size, length, chain(cuda, cuda), seconds),
            rate(blocks, size, length, chain(blocks, digital), seconds),
            "the stock blocks",
        )
        for name, size, length, chain in JOBS
    ]


print(json.dumps(measure(float(sys.argv[1]))))
