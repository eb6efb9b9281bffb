# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the rate of each Python block and of its C++ twin, in samples a second."""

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


def measure(seconds: float) -> list[tuple[str, float, float]]:
    gain = rate(cuda.multiply_const_cc(complex(GAIN)), seconds)
    fft = rate(cuda.fft_vcc(BINS, True, []), seconds)
    jobs: list[tuple[str, Step, int, float]] = [
        ("Python multiply", multiply, 1, gain),
        ("Python FFT 4096, with a cuFFT plan", planned_fft, BINS, fft),
        ("Python FFT 4096, out[:] = fft(in)", fft_and_copy, BINS, fft),
    ]
    return [(name, rate(Block(step, vlen), seconds), twin) for name, step, vlen, twin in jobs]


print(json.dumps(measure(float(sys.argv[1]))))
