# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the rate of each Python block and of its reference, in samples a second."""

import functools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from gnuradio import cuda, gr

BINS = 4096
GAIN = np.complex64(0.6 + 0.8j)
Step = Callable[[Any, Any, Any], object]


class Block(cuda.sync_block):  # type: ignore[misc]
    def __init__(self, step: Step, vlen: int) -> None:
        super().__init__("bench", [(np.complex64, (vlen,))], [(np.complex64, (vlen,))])
        self.step = step

    def work(self, input_items: list[Any], output_items: list[Any]) -> int:
        self.step(self.xp, input_items[0], output_items[0])
        return len(output_items[0])


def multiply(xp: Any, samples: Any, out: Any) -> None:
    xp.multiply(samples, GAIN, out=out)


@functools.cache
def scale_kernel(xp: Any) -> Any:
    source = """
    extern "C" __global__ void scale(const float4* in, float4* out, float re, float im, int n) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) {
            const float4 v = in[i];
            out[i] = make_float4(v.x * re - v.y * im, v.x * im + v.y * re,
                                 v.z * re - v.w * im, v.z * im + v.w * re);
        }
    }"""
    return xp.RawKernel(source, "scale")


def multiply_pairs(xp: Any, pairs: Any, out: Any) -> None:
    arguments = pairs, out, GAIN.real, GAIN.imag, np.int32(len(out))
    scale_kernel(xp)((-(-len(out) // 256),), (256,), arguments)


def fft_and_copy(xp: Any, frames: Any, out: Any) -> None:
    out[:] = xp.fft.fft(frames)


@functools.lru_cache(16)
def plan_for(cufft: Any, frames: int) -> Any:
    return cufft.Plan1d(BINS, cufft.CUFFT_C2C, frames)


def planned_fft(xp: Any, frames: Any, out: Any) -> None:
    plan_for(xp.cuda.cufft, len(frames)).fft(frames, out, xp.cuda.cufft.CUFFT_FORWARD)


def rate(block: Any, seconds: float) -> float:
    """The work that is queued but unfinished is bounded, and alike at both readings."""
    size = block.input_signature().sizeof_stream_item(0)
    sink = cuda.null_sink(size)
    graph = gr.top_block()
    graph.connect(cuda.null_source(size), block, sink)
    graph.start()
    deadline = time.monotonic() + 30
    while sink.nitems_read(0) == 0 and time.monotonic() < deadline:  # CuPy is compiling
        time.sleep(0.01)
    time.sleep(seconds / 2)
    items, start = sink.nitems_read(0), time.perf_counter()
    time.sleep(seconds)
    items, span = sink.nitems_read(0) - items, time.perf_counter() - start
    graph.stop()
    graph.wait()
    cuda.check_errors()
    return float(items * size / gr.sizeof_gr_complex / span)


def bare_multiply_rate(seconds: float) -> float:
    import cupy

    samples, out = cupy.zeros((2, 1 << 26), np.complex64)

    def some_calls() -> int:
        for _ in range(16):
            multiply(cupy, samples, out)
        cupy.cuda.Device().synchronize()
        return 16 * len(samples)

    some_calls()
    done, start = 0, time.perf_counter()
    while (span := time.perf_counter() - start) < seconds:
        done += some_calls()
    return done / span


def measure(seconds: float) -> list[tuple[str, float, float, str]]:
    gain = rate(cuda.multiply_const_cc(complex(GAIN)), seconds)
    fft = rate(cuda.fft_vcc(BINS, True, []), seconds)
    jobs: list[tuple[str, Step, int, float]] = [
        ("Python multiply", multiply, 1, gain),
        ("Python multiply, a RawKernel on pairs", multiply_pairs, 2, gain),
        ("Python FFT 4096, with a cuFFT plan", planned_fft, BINS, fft),
        ("Python FFT 4096, out[:] = fft(in)", fft_and_copy, BINS, fft),
    ]
    rows = [
        (name, rate(Block(step, vlen), seconds), twin, "the C++ block")
        for name, step, vlen, twin in jobs
    ]
    return [(*rows[0][:2], bare_multiply_rate(seconds), "bare CuPy"), *rows]


print(json.dumps(measure(float(sys.argv[1]))))
