# SPDX-License-Identifier: GPL-3.0-or-later
"""The count of bit errors. Its outputs follow its calls, so the catalog's cases do not suit."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import blocks, cuda, fec, gr
from streams import flow


def errors_between(first, second):
    return np.cumsum(np.unpackbits(first ^ second).reshape(-1, 8).sum(axis=1))


@pytest.mark.parametrize("pieces", [None, [1, 17, 20_001]])
def test_each_output_is_the_rate_so_far(pieces):
    inputs = [random_values("b", 100_003, seed) for seed in (0, 1)]
    inputs[1][1000:] &= inputs[0][1000:]
    errors = errors_between(*inputs)
    so_far = np.log10(errors / np.arange(8, 8 * len(errors) + 1, 8))
    for block in cuda.ber_bf(), fec.ber_bf():
        rates = flow(block, inputs, "f", pieces)[0].values
        assert block.total_errors() == errors[-1]
        assert rates[-1] == pytest.approx(so_far[-1], abs=1e-6)
        assert all(np.abs(so_far - rate).min() < 1e-6 for rate in rates)


def test_no_error_reads_minus_infinity():
    assert set(flow(cuda.ber_bf(), [random_values("b", 99)] * 2, "f")[0].values) == {-np.inf}


def endless_test(block, first_bytes, later_byte):
    """The outputs, for a stream of zeros beside one that has those bytes and never ends."""
    graph, sink = gr.top_block(), blocks.vector_sink_f()
    both = blocks.stream_mux(1, [len(first_bytes), 2**30])
    graph.connect(blocks.vector_source_b(first_bytes, True), both, block, sink)
    graph.connect(blocks.vector_source_b([later_byte] * 64, True), (both, 1))
    graph.connect(blocks.null_source(1), (block, 1))
    graph.run()
    return sink.data()


@pytest.mark.parametrize("module", [cuda, fec])
def test_a_test_ends_with_enough_errors(module):
    block = module.ber_bf(True, 100_000)
    assert endless_test(block, [3], 3) == pytest.approx([np.log10(1 / 4)])
    assert block.total_errors() >= 100_000


@pytest.mark.parametrize("module", [cuda, fec])
def test_a_test_ends_below_the_limit_but_not_before_an_error(module):
    block = module.ber_bf(True, 100, -5.5)
    assert endless_test(block, [0] * 50_000 + [1], 0) == [-5.5]
    assert module is fec or block.total_errors() == 1
