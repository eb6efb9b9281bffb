# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that are written in Python. Each runs on CuPy or NumPy, as the backend has it."""

import gc
import random

import numpy as np
import pmt
import pytest
from gnuradio import blocks, cuda, gr
from scripted import (
    INTS,
    ON_GPU,
    RAMP,
    assert_gives,
    between_gpu_blocks,
    copy_slowly,
    needs_gpu,
    scripted,
    stall,
)
from streams import Collector, first_of, flow, in_line, post, through, wait_until

pytestmark = pytest.mark.usefixtures("smallest_rings")


def test_work_gets_the_backends_arrays_and_its_stream():
    seen = set()

    def work(self, samples, out):
        current = self.xp.cuda.get_current_stream() if ON_GPU else self.stream
        seen.add((type(samples), type(out), current.ptr))
        with self.stream:
            copy_slowly(self, samples, out)

    block = scripted(cuda.sync_block, work)
    assert_gives(between_gpu_blocks(block), RAMP)
    assert block.xp.__name__ == ("cupy" if ON_GPU else "numpy")
    assert seen == {(block.xp.ndarray, block.xp.ndarray, block.stream.ptr)}


def test_history():
    block = scripted(cuda.sync_block, copy_slowly)
    block.set_history(100)
    assert_gives(block, np.r_[np.zeros(99), RAMP[:-99]])


def running_sum(_, samples, out):
    out[:] = (samples[:-1] + samples[1:]).reshape(len(out), -1).sum(1)


def repeated(_, samples, out):
    out.reshape(len(samples) - 1, -1)[:] = samples[:-1, None]


@pytest.mark.parametrize(
    ("base", "work"), [("decim_block", running_sum), ("interp_block", repeated)]
)
@pytest.mark.parametrize("pieces", [None, [1, 7, 1001]])
def test_a_change_of_rate_matches_the_stock_base(base, work, pieces):
    outputs = []
    for module in gr, cuda:
        block = scripted(getattr(module, base), work, INTS, INTS, 3)
        block.set_history(2)
        outputs += flow(block, [RAMP[:20_002]], "i", pieces=pieces, tag_every=999)
    assert outputs[0].items in (20_002 // 3, 20_002 * 3)
    np.testing.assert_array_equal(outputs[1].values, outputs[0].values)
    assert outputs[1].tags == outputs[0].tags


def test_vectors_several_ports_and_open_signatures():
    def work(self, first, second, total, heads):
        assert first.shape[1:] == second.shape[1:] == (3,)
        total[:] = first + second
        heads[:] = first[:, 0]

    vectors = [(np.int32, 3)]
    inputs = gr.py_io_signature(1, -1, vectors)
    block = scripted(cuda.sync_block, work, inputs, [*vectors, np.float32])
    ramp = RAMP[: len(RAMP) // 3 * 3]
    total, heads = flow(block, [ramp, 2 * ramp], "if")
    np.testing.assert_array_equal(total.values, 3 * ramp)
    np.testing.assert_array_equal(heads.values, ramp[::3])


def test_a_source_and_a_sink_behind_a_cpu_block():
    def count(self, out):
        out[:] = self.xp.arange(len(out)) + self.nitems_written(0)

    source = scripted(cuda.sync_block, count, None)
    np.testing.assert_array_equal(first_of(source, len(RAMP), "i"), RAMP)

    pieces = []
    sink = scripted(cuda.sync_block, lambda _, samples: pieces.append(samples.copy()), INTS, None)
    flow(sink, [RAMP], "")
    assert sink.xp.concatenate(pieces).tobytes() == RAMP.tobytes()


@pytest.mark.parametrize("produces", [False, True])
def test_consume_and_produce_may_come_first(produces):
    def keep_even(self, samples, out):
        count, first = min(len(samples) // 2, len(out)), self.nitems_written(0)
        self.consume(0, 2 * count)
        if produces:
            self.produce(0, count)
            assert self.nitems_written(0) == first + count
        copy_slowly(self, samples[::2], out[:count])
        return gr.WORK_CALLED_PRODUCE if produces else count

    block = scripted(
        cuda.basic_block, keep_even, forecast=lambda _, count, ports: [2 * count] * ports
    )
    assert_gives(between_gpu_blocks(block), RAMP[:-1:2])


def test_tags():
    def work(self, samples, out):
        first, at = self.nitems_read(0), pmt.intern("at")
        tags = self.get_tags_in_window(0, 0, len(out), at)
        assert len(tags) == len(self.get_tags_in_range(0, first, first + len(out)))
        assert not self.get_tags_in_window(0, 0, len(out), pmt.intern("other"))
        for tag in tags:
            self.add_item_tag(0, tag)
            self.add_item_tag(0, tag.offset, pmt.intern("seen"), tag.value)

    block = scripted(cuda.sync_block, work)
    block.set_tag_propagation_policy(gr.TPP_DONT)
    (output,) = flow(block, [RAMP], "i", tag_every=30_000)
    offsets = range(0, len(RAMP), 30_000)
    assert output.tags == [(at, key, at) for at in offsets for key in ("at", "seen")]


def test_messages_and_a_setter_on_another_thread():
    def scale(self, samples, out):
        stall(self.xp)
        self.xp.multiply(samples, self.gain, out=out)

    def set_gain(gain):
        stall(block.xp)
        block.gain = block.xp.full(1, gain, np.int32)
        block.message_port_pub(pmt.intern("echo"), pmt.from_long(gain))

    def by_message():
        post(block, "gain", pmt.from_long(3))
        wait_until(lambda: echoes.num_messages() == 2)

    block, echoes = scripted(cuda.sync_block, scale), blocks.message_debug()
    block.message_port_register_in(pmt.intern("gain"))
    block.message_port_register_out(pmt.intern("echo"))
    block.set_msg_handler(pmt.intern("gain"), lambda message: set_gain(pmt.to_long(message)))
    set_gain(1)
    whole = in_line(block)
    whole.msg_connect(block, "echo", echoes, "store")
    changes = [(10, 10, lambda: set_gain(2)), (20, 20, by_message)]
    output = through(whole, np.ones(30, np.int32), "i", changes=changes)
    assert output.tolist() == [1] * 10 + [2] * 10 + [3] * 10
    block.logger.debug("as in a stock block")


def transform(self, frames, out):
    out[:] = self.xp.fft.fft(frames)


def test_four_parallel_ffts_keep_to_their_own_tones():
    # cuFFT needs a work area for this size, which shared plans would fight over.
    size, frames = 12_289, 300 if ON_GPU else 20
    vectors = [(np.complex64, size)]
    graph, sinks = gr.top_block(), []

    def find_peaks(_, spectra, out):
        out[:] = abs(spectra).argmax(1)

    for tone in 1, 2, 3, 4:
        sinks.append(Collector(4))
        graph.connect(
            cuda.vector_source_c(np.exp(2j * np.pi * tone * np.arange(size) / size), True, size),
            cuda.head(8 * size, frames),
            scripted(cuda.sync_block, transform, vectors, vectors),
            scripted(cuda.sync_block, find_peaks, vectors),
            sinks[-1],
        )
    graph.run()
    assert [sink.values("i").tolist() for sink in sinks] == [[k] * frames for k in (1, 2, 3, 4)]


def test_calls_between_gpu_blocks_grow_past_half_a_usual_ring(monkeypatch):
    monkeypatch.delenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES")
    usual_ring = (128 if ON_GPU else 4) << 20
    sizes = [0]
    block = scripted(cuda.sync_block, lambda _, __, out: sizes.append(out.nbytes))
    graph = gr.top_block()
    graph.connect(cuda.null_source(4), block, cuda.null_sink(4))
    graph.start()
    try:
        wait_until(lambda: max(sizes) > 0.9 * usual_ring)
    finally:
        graph.stop()
        graph.wait()


@needs_gpu
def test_memory_is_flat_over_random_calls_and_restarts():
    import cupy

    generator, pool = random.Random(1), cupy.get_default_memory_pool()

    def run_for(calls):
        held, sizes = [], []

        def work(_, samples, out):
            out[:] = 2 * samples + 1
            held.append(pool.total_bytes())
            sizes.append(out.nbytes)
            return -1 if len(sizes) >= calls else None

        source = scripted(cuda.sync_block, lambda _, out: generator.randint(1, len(out)), None)
        graph = gr.top_block()
        graph.connect(source, scripted(cuda.sync_block, work), cuda.null_sink(4))
        graph.run()
        graph.run()
        return held, sizes

    gc.collect()
    before = pool.total_bytes(), gr.buffer_ncurrently_allocated()
    held, sizes = run_for(10_000)
    assert len(set(sizes)) > 100
    assert max(held) - before[0] <= 2 * (max(sizes) + 512), "the two temporaries"
    for _ in range(50):
        run_for(3)
    assert pool.total_bytes() <= before[0]
    assert gr.buffer_ncurrently_allocated() == before[1]


def test_pytorch_sees_the_ring_itself_behind_a_slow_kernel():
    torch = pytest.importorskip("torch")

    def work(self, samples, out):
        copy_slowly(self, samples, out)
        tensor = torch.from_dlpack(out)
        assert tensor.data_ptr() == (out.data.ptr if ON_GPU else out.ctypes.data)
        if ON_GPU:
            torch.cuda._sleep(2_000_000)
        tensor += torch.from_dlpack(samples)

    assert_gives(between_gpu_blocks(scripted(cuda.sync_block, work)), 2 * RAMP)
