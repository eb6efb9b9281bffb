# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole processes on machines that pin nothing, or have no code for their GPU."""

import sys

import pytest
from gnuradio import cuda

TWO_GRAPHS = """
import numpy as np
from gnuradio import blocks, cuda, gr
ramp = np.arange(1_000_000, dtype="f")
for _ in range(2):
    graph, sink, probe = gr.top_block(), blocks.vector_sink_f(), cuda.probe_signal_f()
    gain = cuda.multiply_const_ff(2)
    graph.connect(blocks.vector_source_f(ramp), gain, sink)
    graph.connect(gain, probe)
    graph.run()
    cuda.check_errors()
    assert np.array_equal(sink.data(), 2 * ramp) and probe.level() == 2 * ramp[-1]
"""
UNPINNED = "pins no more memory"


@pytest.mark.parametrize(("pinned", "warnings"), [(0, 1), (None, 0)])
def test_unpinned_memory_gets_one_warning(run, pinned, warnings):
    output = run(sys.executable, "-c", TWO_GRAPHS, GR_CUDA_CAP_PINNED_BYTES=pinned)
    assert output.count(UNPINNED) == output.count(":warning:") == warnings


@pytest.mark.usefixtures("displays")
@pytest.mark.parametrize(
    "command", [["gr_cuda_pi", "--points", "1000000"], ["gr_cuda_spectrum", "zeros.cf32"]]
)
def test_the_displays_need_no_pinned_memory(run, tmp_path, command):
    (tmp_path / "zeros.cf32").write_bytes(bytes(800_000))
    output = run(*command, "--png", "picture.png", GR_CUDA_CAP_PINNED_BYTES=0)
    assert output.count(UNPINNED) == 1
    assert (tmp_path / "picture.png").stat().st_size > 1000


def test_a_gpu_with_no_code_is_refused_at_the_first_block(run):
    if cuda.backend() != "cuda":
        pytest.skip("needs a GPU")
    # The driver then ignores machine code, and compiles no PTX.
    no_code = {"CUDA_FORCE_PTX_JIT": 1, "CUDA_DISABLE_PTX_JIT": 1, "CUDA_CACHE_DISABLE": 1}
    first_block = "from gnuradio import cuda; cuda.copy(4)"
    for command in [sys.executable, "-c", first_block], ["gr_cuda_info"]:
        output = run(*command, status=1, **no_code)
        assert "in this build" in output
        assert "CMAKE_CUDA_ARCHITECTURES=native" in output
