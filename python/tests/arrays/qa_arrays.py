# SPDX-License-Identifier: GPL-3.0-or-later
"""The correlator's precision and runs, and the beamformer's new weights."""

import numpy as np
import pmt
import pytest
from catalog.arrays import beams_of, correlated
from catalog.common.values import random_values
from gnuradio import blocks, cuda, gr
from streams import assert_close, flow, post, wait_until


def correlate_repeats(periods, channels, length, sums):
    """Each input repeats its period, on the device."""
    size, graph = len(periods) * (len(periods) + 1) // 2 * channels, gr.top_block()
    block, sink = cuda.cross_correlator(len(periods), channels, length), blocks.vector_sink_c(size)
    for port, period in enumerate(periods):
        graph.connect(cuda.vector_source_c(period.tolist(), True, channels), (block, port))
    graph.connect(block, cuda.head(8 * size, sums), sink)
    graph.run()
    return np.reshape(sink.data(), (sums, size))


def test_each_sum_of_a_hundred_million_terms_is_within_1e_5():
    """A constant is the worst, since its roundings all go the same way."""
    steady = np.full(10_000, 1.1 - 0.7j, np.complex64)
    periods = steady, (random_values("c", 10_000) + 0.3j).astype(np.complex64)
    expected = 10**4 * correlated(*periods, channels=1, length=10**4)
    np.testing.assert_allclose(correlate_repeats(periods, 1, 10**8, 1)[0], expected, rtol=1e-5)


LARGE = [(16, 256, 30_000), (64, 256, 6000), (200, 5, 3000), (480, 1, 600), (3, 2**16, 90)]
SMALL = [(16, 4, 30_000), (64, 3, 600), (200, 2, 30), (480, 1, 6), (3, 2**12, 9)]


@pytest.mark.parametrize(
    ("inputs", "channels", "length"), LARGE if cuda.backend() == "cuda" else SMALL
)
def test_large_arrays(inputs, channels, length):
    periods = [random_values("c", 3 * channels, seed) for seed in range(inputs)]
    expected = length // 3 * correlated(*periods, channels=channels, length=3)
    for sums in correlate_repeats(periods, channels, length, 3):
        assert_close(sums, expected, 1e-5)


def test_a_power_is_real_and_a_nan_spoils_only_its_own_sums():
    inputs = [random_values("c", 400, seed) for seed in range(3)]
    inputs[1][101] = np.nan
    sums = flow(cuda.cross_correlator(3, 2, 50), inputs, "c")[0].values.reshape(4, 2, 6)
    assert np.argwhere(np.isnan(sums)).tolist() == [[1, 1, 1], [1, 1, 3], [1, 1, 4]]
    assert not sums[:, :, [0, 3, 5]].imag.any()


def test_a_tag_on_any_input_goes_to_the_sum_of_its_item():
    inputs = [random_values("c", 100, seed) for seed in range(2)]
    tags = flow(cuda.cross_correlator(2, 1, 10), inputs, "c", tag_every=33)[0].tags
    assert tags == [(item // 10, "at", item) for item in range(0, 100, 33) for _ in inputs]


@pytest.mark.parametrize(
    ("make", "sink", "first"),
    [
        (lambda: cuda.cross_correlator(1, 1, 4), blocks.vector_sink_c, 4),
        (lambda: cuda.power_spectrum(1, [], 0, 4), blocks.vector_sink_f, 0),
    ],
)
def test_a_second_run_begins_a_new_sum(make, sink, first):
    graph, source, sink = gr.top_block(), blocks.vector_source_c([1, 1, 1, 1, 9, 9]), sink()
    graph.connect(source, make(), sink)
    for _ in range(2):
        source.rewind()
        graph.run()
    assert sink.data() == pytest.approx([first] * 2, abs=1e-5)


def test_long_sums_end_with_the_head_behind_them():
    """GNU Radio by itself would go on until the buffers behind them are full."""
    graph, source, sink = gr.top_block(), cuda.null_source(8), blocks.vector_sink_f()
    block = cuda.cross_correlator(1, 1, 10**6)
    graph.connect(source, block, blocks.complex_to_mag(), blocks.head(4, 3), sink)
    graph.run()
    assert len(sink.data()) == 3
    assert block.nitems_written(0) < 4000


def test_a_head_behind_it_cuts_no_other_branch_short():
    graph, source, other = gr.top_block(), cuda.head(8, 5 * 10**6), blocks.null_sink(8)
    graph.connect(cuda.null_source(8), source, other)
    graph.connect(
        source, cuda.cross_correlator(1, 1, 10**4), blocks.head(8, 1), blocks.null_sink(8)
    )
    graph.run()
    assert other.nitems_read(0) == 5 * 10**6


def test_roundings_that_all_go_one_way_stay_within_1e_5():
    small = (0.99 * 2**-24) ** 0.5 * (1 + 1j)  # whose parts a float of 1 cannot take in
    values = np.repeat(np.array([1] + [small] * 127, np.complex64), 2**14)
    sums = flow(cuda.cross_correlator(1, 2**14, 128), [values], "c")[0].values
    assert_close(sums, correlated(values, channels=2**14, length=128), 1e-5)


def test_a_sum_goes_on_through_unlock():
    graph, sink = gr.top_block(), blocks.vector_sink_c()
    source, block = blocks.pdu_to_tagged_stream(gr.types.complex_t), cuda.cross_correlator(1, 1, 4)
    graph.connect(source, block, sink)
    graph.start()
    three = pmt.cons(pmt.PMT_NIL, pmt.init_c32vector(3, [2, 2, 2]))
    post(source, "pdus", three)
    wait_until(lambda: block.nitems_read(0) == 3)
    graph.lock()
    graph.unlock()
    post(source, "pdus", pmt.cons(pmt.PMT_NIL, pmt.init_c32vector(4, [1, 1, 1, 1])))
    wait_until(sink.data)
    graph.stop()
    graph.wait()
    assert sink.data() == [13]


@pytest.mark.parametrize("as_pdu", [False, True])
def test_a_message_changes_all_weights_between_two_items(as_pdu):
    old, new = (random_values("c", 30, seed).reshape(5, 2, 3) for seed in range(2))
    block, inputs = cuda.beamformer(old), [random_values("c", 600, seed) for seed in range(2)]

    def send():
        values = pmt.init_c32vector(30, new.ravel().tolist())
        for bad in pmt.init_c32vector(29, [0] * 29), pmt.intern("none"):
            post(block, "weights", bad)
        post(block, "weights", pmt.cons(pmt.make_dict(), values) if as_pdu else values)
        wait_until(lambda: block.weights() == new.tolist())

    outputs = flow(block, inputs, "c" * 5, changes=[(77, 77, send)])
    before, after = (beams_of(*inputs, weights=each) for each in (old, new))
    expected = np.hstack([before[:, : 3 * 77], after[:, 3 * 77 :]])
    assert_close(np.array([each.values for each in outputs]), expected, 4e-7)


def test_weights_that_change_all_the_time_are_never_mixed():
    graph, block = gr.top_block(), cuda.beamformer(np.ones((2, 3, 64)))
    sinks = [blocks.vector_sink_c(64) for _ in range(2)]
    for port in range(3):
        graph.connect(cuda.vector_source_c([1] * 64, True, 64), (block, port))
    for port, sink in enumerate(sinks):
        graph.connect((block, port), cuda.keep_one_in_n(8 * 64, 9973), sink)
    graph.start()
    for gain in range(2, 12):
        block.set_weights(np.full((2, 3, 64), gain))
        wait_until(lambda gain=gain: sinks[1].data()[-1:] == [3 * gain])
    graph.stop()
    graph.wait()
    count = min(len(sink.data()) for sink in sinks)
    items = np.hstack([np.reshape(sink.data()[:count], (-1, 64)) for sink in sinks]).real
    assert (items == items[:, :1]).all()
    assert (np.diff(items[:, 0]) >= 0).all()


@pytest.mark.parametrize("letter", "fc")
def test_a_large_matrix_changes_between_two_items(letter):
    block = getattr(cuda, f"multiply_matrix_{letter * 2}")([[1]] * 9)
    values = random_values(letter, 100)
    outputs = flow(block, [values], letter * 9, changes=[(40, 40, lambda: block.set_A([[2]] * 9))])
    assert_close(outputs[8].values, np.concatenate([values[:40], 2 * values[40:]]), 0)
