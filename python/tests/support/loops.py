# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a feedback loop in calls that are long enough to be cut into chunks."""

import re
from dataclasses import dataclass

import numpy as np
from gnuradio import cuda, gr
from streams import Collector, Feeder, item_size


@dataclass
class Run:
    outputs: list
    tags: list
    joins: int
    unchecked: int

    @property
    def values(self):
        return self.outputs[0]


class TaggedFeeder(Feeder):
    def __init__(self, values, size, tags, pieces):
        super().__init__(values, size, pieces)
        self.due = sorted(tags, key=lambda tag: -tag.offset)

    def work(self, inputs, outputs):
        count = super().work(inputs, outputs)
        while self.due and self.due[-1].offset < self.nitems_written(0) + count:
            self.add_item_tag(0, self.due.pop())
        return count


def run_loop(block, values, letters="c", call=0, tags=(), pieces=None, whole=False):
    """With `call`, the block gets that many items at once, which must divide their count.

    With `whole`, its buffers hold the whole stream, so its calls are the same in every run.
    """
    size, graph = item_size(block.input_signature()), gr.top_block()
    chain = [feeder := TaggedFeeder(values, size, tags, pieces)]
    if whole:
        for each in feeder, block:
            each.set_min_output_buffer(4 * len(feeder.items))
    if call:
        assert len(feeder.items) % call == 0
        chain.append(cuda.copy(size))
        chain[-1].set_output_multiple(call)
    graph.connect(*chain, block)
    sinks = [Collector(item_size(block.output_signature(), port)) for port in range(len(letters))]
    for port, sink in enumerate(sinks):
        graph.connect((block, port), sink)
        if call:  # an edge has room for what its most demanding reader takes at once
            out_size = item_size(block.output_signature(), port)
            demanding = cuda.copy(out_size)
            demanding.set_output_multiple(call)
            graph.connect((block, port), demanding, cuda.null_sink(out_size))
    graph.run()
    cuda.check_errors()
    counts = re.search(r"^Loop .*\n\S+ +(\d+) +(\d+)$", cuda.report(), re.MULTILINE)
    return Run(
        [sink.values(letter) for sink, letter in zip(sinks, letters, strict=True)],
        sorted(sinks[0].tags),
        *map(int, counts.groups() if counts else (0, 0)),
    )


def mean_call():
    """Of the block that run_loop() ran last, if that is from 1000 to a million items."""
    row = re.search(r"^cuda_(?!copy|null)\S+ +GPU +\S+ \S? +(\S+) k ", cuda.report(), re.MULTILINE)
    return 1000 * float(row[1])


def largest_gap(ours, stock):
    """A clock's stream may end a few items apart."""
    assert abs(len(ours) - len(stock)) <= 40
    end = min(len(ours), len(stock))
    return np.abs(ours[:end] - stock[:end]).max()


def swept(values, frequencies):
    """`values` on a carrier that has these radians a sample."""
    return (values * np.exp(1j * np.cumsum(frequencies))).astype("F")
