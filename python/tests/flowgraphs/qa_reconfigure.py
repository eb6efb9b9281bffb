# SPDX-License-Identifier: GPL-3.0-or-later
"""The DSP blocks when the scheduler's plan changes: before a start, at unlock(), by limits."""

import numpy as np
import pytest
from gnuradio import blocks, cuda, gr
from streams import Collector, Feeder, assert_close, flow, in_line, through, wait_until

RAMP = np.arange(1, 5001, dtype=np.float32)

pytestmark = pytest.mark.usefixtures("smallest_rings")


def impulse(length):
    return [1] + [0] * (length - 1)


@pytest.mark.parametrize(
    ("make", "change", "delay"),
    [
        (lambda: cuda.fft_filter_fff(1, impulse(301)), lambda block: None, 0),
        (lambda: cuda.fir_filter_fff(1, impulse(3)), lambda block: block.set_taps(impulse(303)), 0),
        (lambda: cuda.fir_filter_fff(1, impulse(303)), lambda block: block.set_taps(impulse(3)), 0),
        (lambda: cuda.delay(4, 300), lambda block: block.set_dly(7), 7),
    ],
)
def test_samples_and_tags_stay_aligned_through_unlock(make, change, delay):
    block, feeder, sink = make(), Feeder(RAMP, 4, tag_every=50), Collector(4)
    graph = gr.top_block()
    graph.connect(feeder, block, sink)
    feeder.held_at = 1000
    graph.start()
    wait_until(lambda: sink.count >= 1000)
    change(block)
    feeder.held_at = 2000
    wait_until(lambda: sink.count >= 2000)
    graph.lock()
    sink.pieces.clear()
    sink.tags.clear()
    feeder.held_at = len(RAMP)
    graph.unlock()  # it zeroes the counters, so the feeder begins again
    graph.wait()
    assert_close(sink.values("f"), np.r_[np.zeros(delay), RAMP], 1e-6)
    assert sink.tags == [(item + delay, "at", item) for item in range(0, len(RAMP), 50)]


def test_a_delay_keeps_its_tags_when_its_input_is_rewired():
    feeder, gate, delay = Feeder(RAMP, 4, [500], tag_every=50), cuda.copy(4), cuda.delay(4, 300)
    sink, graph = Collector(4), gr.top_block()
    graph.connect(feeder, gate, delay, sink)
    feeder.held_at = 0
    graph.start()
    wait_until(lambda: sink.count == 300)
    graph.lock()
    graph.disconnect(gate, delay)
    graph.connect(gate, cuda.copy(4), delay)
    graph.unlock()
    feeder.held_at = len(RAMP)
    graph.wait()
    values = sink.values("f")[300:]
    assert [tag[2] for tag in sink.tags] == list(range(0, len(RAMP), 50))
    assert all(values[offset] == RAMP[item] for offset, _, item in sink.tags)


@pytest.mark.parametrize(("name", "kind"), [("char", np.int8), ("short", np.int16)])
def test_interleaved_pairs_may_begin_at_an_odd_item(name, kind):
    values = np.arange(1001).astype(kind)
    block = getattr(cuda, f"interleaved_{name}_to_complex")()
    size = values.itemsize
    feeder, first_sink, sink = Feeder(values, size), Collector(size), Collector(8)
    gate = cuda.copy(size)
    graph = gr.top_block()
    graph.connect(feeder, gate, first_sink)
    feeder.held_at = 7
    graph.start()
    wait_until(lambda: first_sink.count == 7)
    graph.lock()
    graph.connect(gate, block, sink)
    feeder.held_at = len(values)
    graph.unlock()
    graph.wait()
    assert np.array_equal(sink.values("f"), values[:1000])


def test_a_long_delay_set_before_the_start_has_room_for_a_parallel_path():
    values = np.arange(3_000_000, dtype=np.int32)
    feeder, delay, difference, sink = (
        Feeder(values, 4),
        cuda.delay(4, 0),
        cuda.sub_ii(),
        Collector(4),
    )
    delay.set_dly(1_000_000)
    graph = gr.top_block()
    graph.connect(feeder, difference, sink)
    graph.connect(feeder, delay, (difference, 1))
    graph.run()
    assert np.array_equal(sink.values("i"), np.minimum(values, 1_000_000))


def test_a_long_average_fits_as_far_as_its_ring_can_grow_and_else_says_why_not():
    ones = np.ones(2_000_000, np.int32)
    early, late, too_long = (cuda.moving_average_ii(9, 1) for _ in range(3))
    early.set_length(700_000)
    assert np.array_equal(through(early, ones, "i"), np.minimum(np.cumsum(ones), 700_000))
    sums = through(late, ones, "i", changes=[(10, 10, lambda: late.set_length(200_000))])
    assert len(sums) == len(ones) and (sums[200_010:] == 200_000).all()
    with pytest.raises(RuntimeError, match="needs 9000000 items at once.*set_min_output_buffer"):
        through(too_long, ones, "i", changes=[(10, 10, lambda: too_long.set_length(9_000_000))])


def test_smaller_groups_set_before_the_start_hold_from_the_first_item():
    keep, matrix = cuda.keep_m_in_n(4, 1, 10_000, 0), cuda.matrix_interleaver(4, 100, 100)
    keep.set_n(2)
    matrix.set_rowsandcols(2, 5, False)
    assert np.array_equal(through(keep, RAMP, "f"), RAMP[::2])
    assert np.array_equal(through(matrix, RAMP, "f"), RAMP.reshape(-1, 2, 5).swapaxes(1, 2).ravel())


def test_a_call_limit_below_one_round_does_not_stall_interleaving():
    merge, split = cuda.interleave(4, 50), cuda.deinterleave(4, 50)
    for block in merge, split:
        block.set_max_noutput_items(1)
    merged = flow(merge, [RAMP, -RAMP], "f")[0].values
    assert [each.values.tolist() for each in flow(split, [merged], "ff")] == [
        RAMP.tolist(),
        (-RAMP).tolist(),
    ]


def test_a_filter_keeps_to_the_users_output_multiple():
    block = cuda.fir_filter_fff(1, [1])
    block.set_output_multiple(1024)
    assert np.array_equal(through(block, RAMP, "f", pieces=[700]), RAMP[:4096])


@pytest.mark.parametrize(
    "adjust",
    [
        lambda block: block.set_tag_propagation_policy(gr.TPP_ONE_TO_ONE),
        lambda block: block.set_tag_propagation_policy(gr.TPP_DONT),
        # Below the true delay, the first tag races with the zeros, in the stock block too.
        lambda block: block.declare_sample_delay(14),
    ],
)
def test_a_delay_follows_the_users_tag_settings(adjust):
    tags = []
    for block in cuda.delay(4, 10), blocks.delay(4, 10):
        adjust(block)
        tags.append(flow(in_line(block), [RAMP], "f", tag_every=1000)[0].tags)
    assert tags[0] == tags[1]
