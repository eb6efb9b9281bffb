# SPDX-License-Identifier: GPL-3.0-or-later
"""Beside a package such as PyTorch, which may bring the runtime of CUDA 12.0.

A process has one libcudart.so.12, the first to be loaded. A build with CUDA 13 keeps its own.
"""

import os
import sys

import pytest

BESIDE_AN_OLD_RUNTIME = """
import ctypes, os, sys
sys.setdlopenflags(os.RTLD_NOW)
if sys.argv[2] == "first":
    ctypes.CDLL(sys.argv[1], os.RTLD_GLOBAL)
from gnuradio import blocks, cuda, gr
ctypes.CDLL(sys.argv[1], os.RTLD_GLOBAL)
for line in open("/proc/self/maps"):
    if "libcudart.so.12" in line:
        print("mapped:" + line.split(maxsplit=5)[5], end="")
graph, sink = gr.top_block(), blocks.vector_sink_f()
graph.connect(blocks.vector_source_f([1, 2, 3]), cuda.multiply_const_ff(2), sink)
graph.run()
cuda.check_errors()
print(list(sink.data()))
"""


@pytest.mark.parametrize("order", ["first", "second"])
def test_either_may_be_imported_first(run, order):
    runtime = os.environ.get("GR_CUDA_OLD_RUNTIME")
    if not runtime:
        pytest.skip("GR_CUDA_OLD_RUNTIME names no libcudart.so.12 of CUDA 12.0")
    output = run(sys.executable, "-c", BESIDE_AN_OLD_RUNTIME, runtime, order)
    mapped = {line.removeprefix("mapped:") for line in output.splitlines() if "mapped:" in line}
    assert order == "second" or mapped == {os.path.realpath(runtime)}
    assert "[2.0, 4.0, 6.0]" in output
