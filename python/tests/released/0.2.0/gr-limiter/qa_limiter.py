# SPDX-License-Identifier: GPL-3.0-or-later
import limiter
import numpy as np
import pytest
from gnuradio import blocks, cuda, gr


@pytest.mark.parametrize("make", [limiter.on_base, limiter.with_helpers])
def test_it_limits_between_other_gpu_blocks(make, monkeypatch):
    monkeypatch.setenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES", "0")  # so that the rings wrap
    samples = np.random.default_rng(1).standard_normal(4_000_006, np.float32).view(np.complex64)
    sink = blocks.vector_sink_c()
    graph = gr.top_block()
    graph.connect(
        blocks.vector_source_c(samples), cuda.load(20, 8), make(1.5), cuda.load(20, 8), sink
    )
    graph.run()
    if cuda.backend() == "cpu":
        with pytest.raises(RuntimeError, match="limiter.* needs the CUDA backend"):
            cuda.check_errors()
        assert len(sink.data()) == 0
    else:
        cuda.check_errors()
        expected = samples * np.minimum(1, 1.5 / np.abs(samples))
        np.testing.assert_allclose(sink.data(), expected, rtol=1e-6)
