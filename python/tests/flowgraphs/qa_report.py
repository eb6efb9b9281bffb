# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.report() names a planted bottleneck, and its figures are the flowgraph's."""

import gc
import re
import sys
import time

import numpy as np
import pytest
from gnuradio import analog, blocks, cuda, gr
from streams import wait_until

PREFIXES = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}


def slow(base, name, inputs=1):
    """A block that takes a microsecond for each item."""

    class Slow(base):
        def work(self, _input_items, output_items):
            time.sleep(len(output_items[0]) * 1e-6)
            return len(output_items[0])

    return Slow(name, [np.float32] * inputs, [np.float32])


def gain():
    return cuda.multiply_const_ff(2)


def row(text, name):
    (line,) = (each for each in text.splitlines() if each.startswith(name + "  "))
    return re.split(r"  +", line)[1:]


def number(cell):
    value, prefix = re.fullmatch(r"([\d.]+) ?([kMGT]?)(?:B|B/s|%)?", cell).groups()
    return float(value) * PREFIXES[prefix]


def report_of(*line):
    graph = gr.top_block()
    graph.connect(*line)
    graph.start()
    time.sleep(1)
    text = cuda.report()
    graph.stop()
    graph.wait()
    assert "has been running" in text
    return text


@pytest.mark.parametrize("before_it", [0, 2])
def test_a_slow_source(before_it):
    source = slow(gr.sync_block, "radio", inputs=0)
    stock = [blocks.copy(4) for _ in range(before_it)]
    text = report_of(source, *stock, gain(), blocks.null_sink(4))
    assert f"bottleneck is the source {source.alias()}," in text.splitlines()[-1], text


@pytest.mark.parametrize("beside_it", [0, 1])
def test_a_cpu_block_between_gpu_blocks(beside_it):
    culprit = slow(gr.sync_block, "decoder")
    before, after = ([blocks.copy(4)][:beside_it] for _ in range(2))
    text = report_of(
        cuda.null_source(4), gain(), *before, culprit, *after, gain(), cuda.null_sink(4)
    )
    assert f"bottleneck is the CPU block {culprit.alias()}:" in text.splitlines()[-1], text


def test_a_cpu_block_whose_many_small_calls_go_on_to_the_gpu():
    culprit = blocks.transcendental("cos", "float")
    source = cuda.sig_source_f(1, analog.GR_CONST_WAVE, 0, 0, 1e9)
    text = report_of(source, culprit, gain(), cuda.null_sink(4))
    assert f"bottleneck is the CPU block {culprit.alias()}:" in text.splitlines()[-1], text


def test_a_heavy_kernel():
    culprit = cuda.load(200, 4)
    text = report_of(cuda.null_source(4), gain(), culprit, gain(), blocks.null_sink(4))
    assert f"bottleneck is the GPU, where {culprit.alias()} " in text.splitlines()[-1], text
    assert number(row(text, culprit.alias())[-2]) > 75, text


def test_a_slow_python_block():
    culprit = slow(cuda.sync_block, "model")
    text = report_of(blocks.null_source(4), gain(), culprit, gain(), blocks.null_sink(4))
    assert f"bottleneck is the Python code of {culprit.alias()}:" in text.splitlines()[-1], text


def test_the_figures_of_a_graph_that_has_been_dropped():
    line = [
        blocks.null_source(4),
        blocks.throttle(4, 2e6),
        blocks.head(4, 1_000_000),
        cuda.keep_one_in_n(4, 10),
        gain(),
        blocks.null_sink(4),
    ]
    line[4].set_max_noutput_items(100)
    names = [block.alias() for block in line]
    graph = gr.top_block()
    graph.connect(*line)
    graph.run()
    del graph, line
    gc.collect()

    text = cuda.report()
    seconds = float(re.match(r"A flowgraph that ran for ([\d.]+) s", text)[1])
    source, _, head, keep, scale, sink = names
    assert [row(text, name)[0] for name in names] == ["CPU"] * 3 + ["GPU"] * 2 + ["CPU"]
    assert number(row(text, keep)[1]) * seconds == pytest.approx(1e6, rel=0.01)
    assert number(row(text, sink)[1]) * seconds == pytest.approx(1e5, rel=0.01)
    assert 50 < number(row(text, scale)[2]) <= 100

    inward, inside, outward = (
        row(text, f"{writer}:0 -> {reader}")
        for writer, reader in ((head, keep), (keep, scale), (scale, sink))
    )
    assert number(inward[2]) * seconds == pytest.approx(4e6, rel=0.01)
    assert number(outward[2]) * seconds == pytest.approx(4e5, rel=0.01)
    assert number(inward[0]) >= number(inward[1]) >= 65536
    assert inside[1:] == ["-", "-"]
    assert row(text, f"{source}:0 -> {names[1]}") == ["-", "65.5 kB", "-"]


def test_every_running_graph_and_all_its_parts():
    graphs, sinks = [gr.top_block(), gr.top_block()], [cuda.null_sink(4) for _ in range(3)]
    for graph, sink in zip([graphs[0], *graphs], sinks, strict=True):
        graph.connect(blocks.null_source(4), blocks.throttle(4, 1e6), sink)
    for graph in graphs:
        graph.start()
    wait_until(lambda: all(sink.nitems_read(0) for sink in sinks))
    first, second = cuda.report().split("A flowgraph")[1:]
    for graph in reversed(graphs):
        graph.stop()
        graph.wait()
    last = cuda.report()

    def has(text):
        return [f"\n{sink.alias()} " in text for sink in sinks]

    assert sorted([has(first), has(second)]) == [[False, False, True], [True, True, False]]
    assert has(last) == [True, True, False]


@pytest.mark.parametrize("setting", ["true", "false"])
def test_the_setting_logs_it_as_a_graph_ends(run, setting):
    script = """
from gnuradio import blocks, cuda, gr
print(cuda.report())
graph = gr.top_block()
graph.connect(blocks.vector_source_f([1] * 10), cuda.copy(4), blocks.null_sink(4))
graph.run()
"""
    printed = run(sys.executable, "-c", script, GR_CONF_CUDA_BUFFER_REPORT=setting)
    assert "No flowgraph with a GPU block has run." in printed
    assert printed.count("The bottleneck is") == (setting == "true")
