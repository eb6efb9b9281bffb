# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to the blocks that move items: new counts, and limits."""

import math

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values
from gnuradio import cuda, gr
from streams import Collector, assert_close, flow, post, tag_at, through, wait_until

RAMP = np.arange(1, 101, dtype=np.int32)


def test_a_new_delay_pads_or_drops_and_tags_stay_on_their_items():
    block = cuda.delay(4, 2)
    changes = [
        (10, 12, lambda: block.set_dly(5)),
        (50, 55, lambda: block.set_dly(1)),
    ]
    output = flow(block, [RAMP], "i", tag_every=7, changes=changes)[0]
    assert output.values.tolist() == [0, 0, *RAMP[:10], 0, 0, 0, *RAMP[10:50], *RAMP[54:]]
    assert [output.values[offset] - 1 for offset, _, _ in output.tags] == list(range(0, 100, 7))


def test_new_counts_for_the_selecting_blocks():
    one = cuda.keep_one_in_n(4, 10)
    kept = through(one, RAMP, "i", changes=[(50, 5, lambda: one.set_n(25))])
    assert kept.tolist() == [10, 20, 30, 40, 50, 75, 100]

    some = cuda.keep_m_in_n(4, 1, 2, 0)
    changes = [(4, 2, lambda: (some.set_m(3), some.set_offset(40), some.set_n(48)))]
    assert through(some, RAMP, "i", changes=changes).tolist() == [1, 3, 45, 46, 47, 93, 94, 95]

    again = cuda.repeat(4, 3)
    changes = [(2, 6, lambda: again.set_interpolation(2))]
    assert through(again, RAMP[:4], "i", changes=changes).tolist() == [1, 1, 1, 2, 2, 2, 3, 3, 4, 4]


def test_head_can_be_lengthened_and_reset():
    head = cuda.head(4, 3)
    assert len(through(head, RAMP, "i")) == 3
    head.set_length(5)
    assert len(through(head, RAMP, "i")) == 2
    head.reset()
    assert len(through(head, RAMP, "i")) == 5


def test_a_disabled_copy_drops_its_input():
    copy = cuda.copy(4)
    copy.set_enabled(False)
    assert len(through(copy, RAMP, "i")) == 0
    post(copy, "en", pmt.PMT_T)
    assert len(through(copy, RAMP, "i")) == 100
    assert copy.enabled()


@pytest.mark.parametrize("rate", [math.inf, 0, -1])
def test_a_throttle_without_a_limit(rate):
    values, throttle = random_values("f", 100_000), cuda.throttle(4, rate)
    throttle.set_sample_rate(rate)
    assert_close(through(throttle, values, "f"), values, 0)


@pytest.mark.parametrize(("chunk", "step"), [(0, 500), (30, 30)])
def test_a_throttle_moves_in_small_even_steps(chunk, step):
    sink = Collector(4)
    graph = gr.top_block()
    graph.connect(cuda.null_source(4), cuda.throttle(4, 1e5, True, chunk), sink)
    graph.start()
    wait_until(lambda: len(sink.pieces) >= 10)
    graph.stop()
    graph.wait()
    assert np.gcd.reduce([len(piece) // 4 for piece in sink.pieces[:10]]) == step


def test_a_throttle_takes_its_rate_from_tags_and_a_slow_one_stops():
    tags = [tag_at(0, "rx_rate", 1e9), tag_at(1000, "rx_rate", 1e-3)]
    throttle, sink = cuda.throttle(4, 1e-3, ignore_tags=False), Collector(4)
    graph = gr.top_block()
    graph.connect(cuda.vector_source_f(range(2000), tags=tags), throttle, sink)
    graph.start()
    wait_until(lambda: sink.count == 1000 and throttle.sample_rate() == 1e-3)
    graph.stop()
    graph.wait()
    assert_close(sink.values("f"), np.arange(1000), 0)
