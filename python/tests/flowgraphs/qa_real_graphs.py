# SPDX-License-Identifier: GPL-3.0-or-later
"""Flowgraphs that work with stock blocks only thanks to their buffers' slack or quirks."""

import time
from pathlib import Path

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import blocks, cuda, filter, gr
from streams import Collector, Feeder, assert_close, wait_until


class Stock:
    def __getattr__(self, name):
        return getattr(blocks if hasattr(blocks, name) else filter, name)


def vectors(m, length):
    return [m.stream_to_vector(8, length), m.vector_to_stream(8, length)]


DIAMONDS = {
    "decimated": lambda m: (
        [],
        [m.fir_filter_ccf(1000, [1] * 100), *vectors(m, 10), m.repeat(8, 1000)],
    ),
    "filtered": lambda m: ([m.fft_filter_ccf(1, [1] * 5000)], [m.copy(8), *vectors(m, 32768)]),
    "interleaved": lambda m: (
        [m.matrix_interleaver(8, 25, 128, False)],
        [m.copy(8), *vectors(m, 20480)],
    ),
}


@pytest.mark.parametrize("shape", DIAMONDS)
def test_two_branches_meet_again(shape):
    def difference(m):
        graph, join, sink = gr.top_block(), m.sub_cc(), Collector(8)
        source = blocks.vector_source_c(random_values("c", 300_000))
        for port, branch in enumerate(DIAMONDS[shape](m)):
            graph.connect(source, *branch, (join, port))
        graph.connect(join, sink)
        graph.run()
        return sink.values("c")

    ours, stock = difference(cuda), difference(Stock())
    assert len(ours) >= len(stock) > 280_000  # the stock fft_filter keeps the stream's end
    assert_close(ours[: len(stock)], stock, 1e-5)


def test_a_selector_passes_the_chosen_stream_whole():
    ramp = np.arange(400_000, dtype="f")
    for _ in range(10):
        graph, source = gr.top_block(), blocks.vector_source_f(ramp)
        choice, sink = blocks.selector(4, 0, 0), blocks.vector_sink_f()
        graph.connect(source, cuda.multiply_const_ff(1), (choice, 0), sink)
        graph.connect(source, cuda.fir_filter_fff(1, [1 / 64] * 64), (choice, 1))
        graph.run()
        assert np.array_equal(sink.data(), ramp)


def test_a_selector_turns_to_an_input_that_was_silent():
    busy, late = Feeder(np.zeros(300_001, "f"), 4), Feeder(np.ones(1000, "f"), 4)
    busy.held_at, late.held_at = 300_000, 0
    graph, choice, sink = gr.top_block(), blocks.selector(4, 0, 0), Collector(4)
    graph.connect(busy, cuda.copy(4), (choice, 0), sink)
    graph.connect(late, cuda.copy(4), (choice, 1))
    graph.start()
    wait_until(lambda: sink.count == 300_000)
    choice.set_input_index(1)
    time.sleep(0.6)  # in which the selector looks at its inputs twice, and finds nothing
    late.held_at = 1000
    wait_until(lambda: sink.count == 301_000)
    graph.stop()
    graph.wait()
    assert sink.values("f")[300_000:].all()


@pytest.mark.parametrize("delay", [200_000, 500_000_000])
def test_a_delay_raised_beside_a_direct_path_is_right_or_ends_the_graph(delay):
    """The direct path leads, as the delay puts in zeros at once and holds its input back."""
    count = 1_000_000 if delay < 1_000_000 else 12_000_000
    values = np.arange(1, count + 1, dtype=np.int32)
    feeder, late = Feeder(values, 4), cuda.delay(4, 0)
    difference, sink = cuda.sub_ii(), Collector(4)
    feeder.held_at = 1000
    graph = gr.top_block()
    graph.connect(feeder, difference, sink)
    graph.connect(feeder, late, (difference, 1))
    graph.start()
    wait_until(lambda: sink.count == 1000)
    late.set_dly(delay)
    feeder.held_at = count + 1
    graph.wait()
    expected = values.copy()
    expected[:1000] = 0
    expected[1000 + delay :] = delay
    if delay > count:
        with pytest.raises(RuntimeError, match="stuck.*feeder.*set_min_output_buffer"):
            cuda.check_errors(graph)
        expected = expected[: sink.count]
    assert np.array_equal(sink.values("i"), expected)


@pytest.mark.usefixtures("capfd")
@pytest.mark.parametrize("call_seconds", [0.001, 0.05])
def test_a_block_that_holds_up_a_join_by_taking_nothing_is_named(call_seconds):
    class Framer(gr.basic_block):
        def general_work(self, _inputs, _outputs):
            time.sleep(call_seconds)
            return 0

    def warnings():  # readouterr() would lose a line that came while it emptied the file
        return Path("/proc/self/fd/1").read_text().count("The flowgraph waits for framer")

    graph, source, join = gr.top_block(), cuda.null_source(4), cuda.add_ff()
    framer = Framer("framer", [np.float32], [np.float32])
    graph.connect(source, join, cuda.null_sink(4))
    graph.connect(source, framer, (join, 1))
    graph.start()
    try:
        wait_until(warnings)
        time.sleep(3)  # in which it would be repeated
    finally:
        graph.stop()
        graph.wait()
    assert warnings() == 1


def test_a_python_block_with_a_fixed_cost_gets_full_size_calls():
    class Model(cuda.sync_block):
        call_bytes = 0

        def work(self, _input_items, output_items):
            time.sleep(0.03)
            self.call_bytes = output_items[0].nbytes
            return len(output_items[0])

    graph, model = gr.top_block(), Model("model", [np.complex64], [np.complex64])
    graph.connect(cuda.null_source(8), model, cuda.null_sink(8))
    graph.start()
    try:
        wait_until(lambda: model.call_bytes > (200 if cuda.backend() == "cuda" else 3) << 20)
    finally:
        graph.stop()
        graph.wait()


def test_check_errors_takes_a_graph():
    class Broken(cuda.sync_block):
        def work(self, _input_items, _output_items):
            raise KeyError(self.name())

    graphs = {name: gr.top_block() for name in ("left", "right", "healthy")}
    for name, graph in graphs.items():
        sink = cuda.null_sink(4) if name == "healthy" else Broken(name, [np.float32], None)
        graph.connect(blocks.vector_source_f([1] * 10), sink)
        graph.run()
    cuda.check_errors(graphs["healthy"])
    for name in "right", "left":
        with pytest.raises(RuntimeError, match=f"KeyError: '{name}'") as raised:
            cuda.check_errors(graph=graphs[name])
        assert str(raised.value).count("KeyError: ") == 1
    with pytest.raises(TypeError, match="top_block"):
        cuda.check_errors("left")
