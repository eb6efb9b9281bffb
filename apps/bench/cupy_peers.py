# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the input samples a second of CuPy's best call for each benchmarked job.

gr_cuda_bench puts timing.py before this text.
"""

import importlib.util
import json
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from timing import calls_a_second

SAMPLES = 2**24


def measure() -> dict[str, float]:
    import cupy as cp
    from cupyx.scipy import signal
    from cupyx.signal import channelize_poly

    x = cp.random.standard_normal(2 * SAMPLES, cp.float32).view(cp.complex64)
    h = cp.random.standard_normal(4096, cp.float32)
    mixer, frames = x[::-1].copy(), x.reshape(-1, 4096)
    jobs: dict[str, list[Callable[[], object]]] = {
        "fft": [lambda: cp.fft.fft(frames)],
        "windowed fft": [lambda: cp.fft.fftshift(cp.fft.fft(frames * h), 1)],
        "short fir": [lambda: signal.oaconvolve(x, h[:128]), lambda: signal.upfirdn(h[:128], x)],
        "long fir": [lambda: signal.oaconvolve(x, h), lambda: signal.fftconvolve(x, h)],
        "decimate": [lambda: signal.upfirdn(h[:241], x, 1, 10)],
        "translate": [lambda: signal.upfirdn(h[:241], x * mixer, 1, 10)],
        "resample": [lambda: signal.upfirdn(h[:241], x, 3, 5)],
        "channelize": [lambda: channelize_poly(x, h[:1024], 64)],
        "demodulate": [lambda: cp.angle(x[1:] * x[:-1].conj())],
        "spectrum": [
            lambda: cp.log10((cp.abs(cp.fft.fft(frames * h)) ** 2).reshape(-1, 16, 4096).mean(1))
        ],
    }
    finish = cp.cuda.Device().synchronize
    return {
        job: SAMPLES * max(calls_a_second(call, finish) for call in calls)
        for job, calls in jobs.items()
    }


print(json.dumps(measure() if importlib.util.find_spec("cupy") else {}))
