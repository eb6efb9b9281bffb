# SPDX-License-Identifier: GPL-3.0-or-later
"""Which edges are fused, and that flowgraphs of any shape still flow."""

import math
import os
import random
import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from catalog.common.values import random_values, taps_of
from fusing import ON_GPU, assert_same_both_ways, compiling_at_once, fused_blocks, refusals
from gnuradio import blocks, cuda, gr
from streams import Collector, Feeder, Output, flow, in_line, item_size, through, wait_until


def gain():
    return cuda.multiply_const_cc(2)


def run_line(*line):
    size = item_size(line[0].input_signature())
    through(in_line(*line), np.zeros(16 * size, "u1"), "b")


@pytest.mark.parametrize(
    ("make", "fused", "reason"),
    [
        (lambda: [gain(), gain(), cuda.delay(8, 1)], 2, r"cuda_delay\d+ has no form that fuses"),
        (lambda: [gain(), cuda.copy(8), gain()], 2, r"cuda_copy\d+ may be told to drop items"),
        (lambda: [gain(), cuda.multiply_const_ff(2, 2)], 0, "its values are read as another type"),
        (
            lambda: [cuda.fir_filter_ccf(1, [1]), gain(), cuda.fir_filter_ccf(1, [1])],
            2,
            "a kernel takes one filter, FFT or reduction",
        ),
        (
            lambda: [cuda.multiply_const_cc(2, 100), cuda.fft_vcc(100, True, [])],
            0,
            r"cuda_fft_vcc\d+ has a size that is no power of two from 256 to 8192",
        ),
        (
            lambda: [gain(), cuda.channelizer_ccf(64, taps_of(4096))],
            0,
            r"cuda_channelizer_ccf\d+ reads each sample many times",
        ),
        (
            lambda: [gain(), cuda.stream_to_vector(8, 100_000)],
            0,
            r"cuda_stream_to_vector\d+ needs too many items at once",
        ),
        (
            lambda: [gain() for _ in range(34)],
            34,
            "the kernel would have too many blocks or inputs",
        ),
    ],
)
def test_the_report_says_why_neighbours_are_not_fused(make, fused, reason):
    run_line(*make())
    assert len(fused_blocks()) == fused
    (given,) = refusals()
    assert re.fullmatch(reason, given)


def test_reshaping_is_free_before_an_fft_of_any_size():
    run_line(cuda.stream_to_vector(8, 10), cuda.fft_vcc(10, True, []))
    assert fused_blocks() == ["stream_to_vector", "fft_vcc"]


def test_a_fused_edge_has_no_ring():
    run_line(gain(), gain())
    rows = re.findall(r"^cuda_multiply\S+ -> (\S+) +(\S+)", cuda.report(), re.MULTILINE)
    assert [(reader[:4], size == "-") for reader, size in rows] == [("cuda", True), ("coll", False)]


def diamond(before, short_branch, long_branch):
    join, ports = cuda.add_ff(), gr.io_signature(1, 1, 4)
    whole = gr.hier_block2("diamond", ports, ports)
    whole.connect(whole, before, *short_branch, join, whole)
    whole.connect(before, *long_branch, (join, 1))
    return whole


def test_a_diamond_whose_short_branch_is_fused_into_the_join():
    """The long branch takes in far more than the ring before the short one holds at first."""

    def run():
        short_branch = [cuda.multiply_const_ff(2), cuda.add_const_ff(1)]
        whole = diamond(cuda.skiphead(4, 0), short_branch, [cuda.skiphead(4, 200_000)])
        return flow(whole, [random_values("f", 600_000)], "f")

    assert_same_both_ways(run)
    assert len(fused_blocks()) == 3


@pytest.mark.parametrize(
    ("make_fork", "decimation", "lag"),
    [(lambda: cuda.skiphead(4, 0), 1000, 3000), (lambda: blocks.copy(4), 1, 700_000)],
    ids=["a decimator", "a CPU block"],
)
def test_a_join_keeps_the_ring_that_holds_the_lag_behind(make_fork, decimation, lag):
    long_branch = [cuda.integrate_ff(decimation), cuda.skiphead(4, lag)]
    whole = diamond(make_fork(), [cuda.integrate_ff(decimation)], long_branch)
    sums = through(whole, np.ones(decimation * (lag + 10), "f"), "f")
    assert sums.tolist() == [2 * decimation] * 10
    assert "it may have to hold much, while another branch catches up" in refusals()


def test_a_chain_that_ends_early_holds_up_no_other_branch():
    graph, source = gr.top_block(), blocks.vector_source_c(np.ones(1000, "F"), True)
    graph.connect(source, *[gain() for _ in range(6)], blocks.head(8, 10), blocks.null_sink(8))
    graph.connect(source, blocks.head(8, 100), sink := blocks.vector_sink_c())
    graph.run()
    assert (len(sink.data()), len(fused_blocks())) == (100, 6)


def test_unlock_plans_the_chains_again():
    graph, source = gr.top_block(), blocks.vector_source_f([1] * 1000, True)
    first, second = cuda.multiply_const_ff(2), cuda.add_const_ff(1)
    end, tap = blocks.probe_signal_f(), blocks.probe_signal_f()
    graph.connect(source, first, second, cuda.multiply_const_ff(5), end)
    with compiling_at_once(ON_GPU):
        graph.start()
        for factor, change, fused in (3, graph.connect, 2), (4, graph.disconnect, 3):
            graph.lock()
            change(first, tap)
            first.set_k(factor)
            graph.unlock()
            wait_until(lambda factor=factor: end.level() == 5 * (factor + 1))
            assert len(fused_blocks()) == fused
        graph.stop()
        graph.wait()
    assert tap.level() == 3


def test_a_gain_that_is_retuned_all_the_time_changes_between_two_items():
    first, last = cuda.multiply_const_ff(1), cuda.add_const_vff([0])
    graph, sink = gr.top_block(), Collector(4)
    source = blocks.vector_source_f([1] * 10_000, True)
    pairs = cuda.fir_filter_fff(1, [1, 1])
    graph.connect(source, first, pairs, last, blocks.head(4, 3_000_000), sink)
    with compiling_at_once(ON_GPU):
        graph.start()
        factor = 1
        while sink.count < 3_000_000:
            factor += 1
            first.set_k(factor)
            last.set_k([0])
        graph.wait()
    sums = sink.values("f").astype(int)
    signs = 1 - 2 * (np.arange(len(sums)) % 2)
    gains = np.cumsum(sums * signs) * signs
    assert np.diff(gains).min() == 0
    assert 1 <= gains[0] < gains[-1] <= factor


@dataclass
class Stream:
    block: object
    rate: Fraction
    is_read: bool = False


class RandomGraph:
    """Of complex streams. After each `granule` of input, no block has anything left over."""

    def __init__(self, seed):
        self.random, self.graph = random.Random(seed), gr.top_block()
        self.granule, self.setters = 1, []
        self.feeder = Feeder(np.zeros(1, "F"), 8, self.random.choice([None, [1, 700, 4099]]), 1009)
        self.streams = [Stream(self.feeder, Fraction(1))]
        sections = [self.pointwise] * 5 + [self.join] * 2 + [self.filter, self.vectors, self.other]
        for _ in range(self.random.randint(3, 12)):
            newest = self.random.random() < 0.8
            stream = self.streams[-1] if newest else self.random.choice(self.streams)
            line, rate, multiple = self.random.choice(sections)(stream)
            self.graph.connect(stream.block, *line)
            stream.is_read = True
            self.streams.append(Stream(line[-1], stream.rate * rate))
            self.granule = math.lcm(self.granule, (multiple / stream.rate).numerator)

    def number(self):
        return complex(self.random.uniform(-1, 1), self.random.uniform(-1, 1))

    def tunable(self, block, setter, make_value):
        self.setters.append((getattr(block, setter), make_value))
        return block

    def pointwise(self, _stream):
        def formula():
            return cuda.expression("in0 * k - 1", ["F"], "F", {"k": self.number()})

        choices = [
            lambda: [self.tunable(cuda.multiply_const_cc(self.number()), "set_k", self.number)],
            lambda: [self.tunable(cuda.add_const_cc(self.number()), "set_k", self.number)],
            lambda: [self.tunable(cuda.rotator_cc(0.1), "set_phase_inc", self.random.random)],
            lambda: [self.tunable(formula(), "set_parameters", lambda: {"k": self.number()})],
            lambda: [cuda.complex_to_mag(), cuda.nlog10_ff(0.1), cuda.float_to_complex()],
            lambda: [
                cuda.complex_to_interleaved_short(True, 100),
                cuda.interleaved_short_to_complex(True, False, 99),
            ],
        ]
        return self.random.choice(choices)(), 1, 1

    def join(self, stream):
        block = self.random.choice([cuda.add_cc, cuda.sub_cc, cuda.multiply_cc])()
        alike = [each for each in self.streams if each.rate == stream.rate]
        for port in range(1, self.random.randint(2, 3)):
            other = self.random.choice(alike)
            self.graph.connect(other.block, (block, port))
            other.is_read = True
        return [block], 1, 1

    def filter(self, stream):
        def taps():
            return [self.random.uniform(-0.5, 0.5) for _ in range(self.random.randint(1, 17))]

        if stream.rate < 1 and self.random.random() < 0.5:
            return [cuda.interp_fir_filter_ccf(2, taps())], 2, 1
        step = self.random.choice([1, 2, 3]) if self.granule < 1000 else 1
        block = self.tunable(cuda.fir_filter_ccf(step, taps()), "set_taps", taps)
        return [block], Fraction(1, step), step

    def vectors(self, _stream):
        size = self.random.choice([3, 256]) if self.granule < 100 else 2

        def table():
            return [self.number() for _ in range(size)]

        block, step = self.random.choice(
            [
                lambda: (self.tunable(cuda.multiply_const_vcc(table()), "set_k", table), 1),
                lambda: (cuda.fft_vcc(size, True, [0.05] * size), 1),
                lambda: (cuda.integrate_cc(2, size), 2),
            ]
        )()
        line = [cuda.stream_to_vector(8, size), block, cuda.vector_to_stream(8, size)]
        return line, Fraction(1, step), size * step

    def other(self, _stream):
        choices = [lambda: blocks.copy(8), lambda: cuda.copy(8), lambda: cuda.skiphead(8, 0)]
        return [self.random.choice(choices)()], 1, 1

    def run(self):
        """Calls some setters at each of three items."""
        ends = [(each.rate, Collector(8)) for each in self.streams if not each.is_read]
        for stream, (_, sink) in zip((s for s in self.streams if not s.is_read), ends, strict=True):
            self.graph.connect(stream.block, sink)
        steps = [self.granule * self.random.randint(1, 1 + 15_000 // self.granule) for _ in "abcd"]
        *holds, count = np.cumsum(steps).tolist()
        self.feeder.items = random_values("c", count).view("u1").reshape(-1, 8)
        self.feeder.held_at = 0
        self.graph.start()
        for hold in holds:
            self.feeder.held_at = hold
            wait_until(lambda at=hold: all(sink.count == at * rate for rate, sink in ends))
            for setter, make_value in self.setters:
                if self.random.random() < 0.5:
                    setter(make_value())
        self.feeder.held_at = count
        self.graph.wait()
        return [Output(sink.values("c"), sink.count, sorted(sink.tags)) for _, sink in ends]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GR_CUDA_RANDOM_GRAPHS", "40"))))
def test_a_random_graph_gives_the_same_both_ways(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES", "0")
    assert_same_both_ways(lambda: RandomGraph(seed).run())
