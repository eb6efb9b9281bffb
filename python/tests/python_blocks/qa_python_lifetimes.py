# SPDX-License-Identifier: GPL-3.0-or-later
"""How Python blocks fail, are rewired and end."""

import gc
import sys
import weakref

import pmt
import pytest
from gnuradio import blocks, cuda, gr
from scripted import INTS, RAMP, copy_slowly, scripted
from streams import post, through, wait_until

pytestmark = pytest.mark.usefixtures("smallest_rings")


def failure_of(block):
    graph = gr.top_block()
    graph.connect(blocks.null_source(4), block, blocks.null_sink(4))
    graph.run()
    with pytest.raises(RuntimeError) as raised:
        cuda.check_errors()
    return str(raised.value)


def out_of_luck(*_):
    raise KeyError("out of luck \udcff")


@pytest.mark.parametrize("method", ["work", "forecast", "start", "stop", "handler"])
def test_an_exception_ends_the_graph_with_its_traceback(method):
    work = {"work": out_of_luck, "stop": lambda *_: -1}.get(method, lambda *_: None)
    block = scripted(cuda.sync_block, work, **{method: out_of_luck} if method != "work" else {})
    if method == "handler":
        block.message_port_register_in(pmt.intern("in"))
        block.set_msg_handler(pmt.intern("in"), out_of_luck)
        post(block, "in", pmt.PMT_T)
    failure = failure_of(block)
    assert failure.startswith(f"{block.alias()}: Traceback")
    assert "in out_of_luck\n    raise KeyError" in failure


@pytest.mark.parametrize(
    ("base", "work", "complaint"),
    [
        (cuda.sync_block, lambda *_: "all", "must return a number of items, not 'all'"),
        (cuda.sync_block, lambda _, __, out: len(out) + 1, "its call has"),
        (cuda.sync_block, lambda *_: -3, "returned -3"),
        (cuda.sync_block, lambda *_: sys.exit(), "SystemExit"),
        (cuda.basic_block, lambda self, x, _: self.consume_each(len(x) + 1), "consumed more"),
        (cuda.basic_block, lambda self, _, out: self.produce(0, 1), "produced more"),
        (cuda.basic_block, lambda self, *_: self.produce(1, 1), "is for an output"),
    ],
)
def test_a_wrong_count_ends_the_graph(base, work, complaint):
    assert complaint in failure_of(scripted(base, work))


def test_other_mistakes_are_named():
    assert "multiple of interp" in failure_of(
        scripted(cuda.interp_block, lambda *_: 1, INTS, INTS, 2)
    )
    assert "forecast()" in failure_of(scripted(cuda.basic_block, None, forecast=lambda *_: []))
    with pytest.raises(ValueError, match="decim must be from 1"):
        cuda.decim_block("none", INTS, INTS, 0)
    with pytest.raises(AttributeError, match="__init__"):
        scripted(cuda.sync_block, None, __init__=lambda *_: None).set_history(2)


def test_the_graph_keeps_a_block_alive_and_no_longer():
    graph, sink = gr.top_block(), blocks.vector_sink_i()
    block = scripted(cuda.sync_block, copy_slowly)
    watched = weakref.ref(block)
    graph.connect(blocks.vector_source_i(range(1000)), block, sink)
    del block
    gc.collect()
    graph.run()
    assert sink.data() == list(range(1000))
    del graph
    assert watched() is None


def test_a_block_and_its_arrays_outlive_their_graph():
    kept = []

    def keep(self, samples, out):
        kept.append(samples)
        copy_slowly(self, samples, out)

    block = scripted(cuda.sync_block, keep)
    for first in 0, 10:
        assert through(block, RAMP[first : first + 5], "i").tolist() == list(
            range(first, first + 5)
        )
    del block
    gc.collect()
    assert kept[0].tolist() == list(range(5))


def test_unlock_moves_a_block_behind_a_cpu_block():
    calls = []
    block = scripted(
        cuda.sync_block,
        copy_slowly,
        start=lambda _: calls.append("start"),
        stop=lambda _: calls.append("stop"),
    )
    graph, probe = gr.top_block(), blocks.probe_signal_i()
    source = cuda.vector_source_i([1] * 1000, True)
    graph.connect(source, block, probe)
    graph.start()
    try:
        wait_until(lambda: probe.level() == 1)
        graph.lock()
        graph.disconnect(source, block)
        graph.connect(blocks.vector_source_i([2] * 1000, True), block)
        graph.unlock()
        wait_until(lambda: probe.level() == 2)
    finally:
        graph.stop()
        graph.wait()
    assert calls == ["start", "stop"] * 2


def test_unlock_takes_a_block_out_and_puts_it_back():
    def giving(value):
        return scripted(cuda.sync_block, lambda _, __, out: out.fill(value))

    graph, source, probe = gr.top_block(), blocks.null_source(4), blocks.probe_signal_i()
    turns = [giving(0), giving(1)]
    graph.connect(source, turns[1], probe)
    graph.start()
    try:
        for turn in 0, 1, 0, 1:
            wait_until(lambda turn=turn: probe.level() == 1 - turn)
            graph.lock()
            graph.disconnect(source, turns[1 - turn], probe)
            graph.connect(source, turns[turn], probe)
            graph.unlock()
    finally:
        graph.stop()
        graph.wait()


def test_a_block_that_stores_its_own_method_is_collected():
    block = scripted(cuda.sync_block, None)
    block.publish, watched = block.message_port_pub, weakref.ref(block)
    del block
    gc.collect()
    assert watched() is None


def test_a_ported_block_may_set_its_rate_and_forecast_as_attributes():
    asked = []
    block = scripted(
        cuda.decim_block, lambda _, x, out: out.__setitem__(..., x[::4]), INTS, INTS, 2
    )
    block._decim = 4
    block.forecast = lambda count, ports: asked.append(count) or [4 * count]
    assert through(block, RAMP[:16], "i").tolist() == [0, 4, 8, 12]
    assert asked


def test_a_failed_start_ends_a_block_that_has_only_messages():
    graph = gr.top_block()
    block = scripted(cuda.basic_block, None, None, None, start=out_of_luck)
    block.message_port_register_out(pmt.intern("out"))
    graph.msg_connect(block, "out", blocks.message_debug(), "store")
    graph.run()
    with pytest.raises(RuntimeError, match="out of luck"):
        cuda.check_errors()


def test_a_scripts_files_are_flushed_at_its_end(run, tmp_path):
    script = """
from gnuradio import blocks, cuda, gr
class Writer(cuda.sync_block):
    def work(self, inputs, outputs):
        return file.write(inputs[0].tobytes())
graph, file = gr.top_block(), open("kept", "wb")
graph.connect(blocks.vector_source_b([1, 2, 3]), Writer("writer", ["u1"], None))
graph.run()
"""
    run(sys.executable, "-c", script)
    assert (tmp_path / "kept").read_bytes() == bytes([1, 2, 3])


def test_the_script_may_end_while_a_block_runs(run):
    script = """
import threading
from gnuradio import blocks, cuda, gr
class Copy(cuda.sync_block):
    def work(self, inputs, outputs):
        outputs[0][:] = inputs[0]
        ran.set()
        return len(outputs[0])
graph, ran = gr.top_block(), threading.Event()
graph.connect(cuda.null_source(4), Copy("copy", ["f4"], ["f4"]), blocks.null_sink(4))
graph.start()
ran.wait()
raise SystemExit(7)
"""
    run(sys.executable, "-c", script, status=7)


def test_without_cupy_a_block_says_what_to_install(run):
    script = """
import sys
sys.modules["cupy"] = None
from gnuradio import cuda
cuda.copy(4)
cuda._python_block.backend = lambda: "cuda"
cuda.sync_block("mine", ["f4"], None)
"""
    assert "pip install cupy-cuda13x" in run(sys.executable, "-c", script, status=1)
