# SPDX-License-Identifier: GPL-3.0-or-later
"""Python blocks for tests. Each runs on CuPy or NumPy, as the backend has it."""

import functools

import numpy as np
import pytest
from gnuradio import cuda
from streams import in_line, through

ON_GPU = cuda.backend() == "cuda"
needs_gpu = pytest.mark.skipif(not ON_GPU, reason="it is about CuPy")

RAMP = np.arange(2_100_003 if ON_GPU else 100_003, dtype=np.int32)
INTS = [np.int32]


@functools.cache
def stall_kernel(xp):
    code = "{ for (int step = 0; step < 200; ++step) __nanosleep(10000); }"
    return xp.RawKernel(f'extern "C" __global__ void stall() {code}', "stall")


def stall(xp):
    """Holds the current stream up, so that a missing wait shows."""
    if ON_GPU:
        stall_kernel(xp)((1,), (1,), ())


def scripted(base, work, in_sig=INTS, out_sig=INTS, *rate, **methods):
    """A block whose work() is work(self, *inputs, *outputs), and by default fills them."""

    def call(self, inputs, outputs):
        result = work(self, *inputs, *outputs)
        return len((outputs or inputs)[0]) if result is None else result

    kind = type("Scripted", (base,), {"work": call, "general_work": call, **methods})
    return kind("scripted", in_sig, out_sig, *rate)


def copy_slowly(self, samples, out):
    stall(self.xp)
    out[:] = samples[: len(out)]


def between_gpu_blocks(block):
    return in_line(cuda.load(50, 4), block, cuda.copy(4))


def assert_gives(block, expected, **options):
    np.testing.assert_array_equal(through(block, RAMP, "i", **options), expected)
