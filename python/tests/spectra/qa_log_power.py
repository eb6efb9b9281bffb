# SPDX-License-Identifier: GPL-3.0-or-later
"""The settings of logpwrfft, beside the stock block's."""

from catalog.common.values import random_values
from gnuradio import cuda, fft
from gnuradio.fft import logpwrfft
from streams import assert_close, through


def test_the_setters_and_getters_are_the_twins():
    results = []
    for module in logpwrfft, cuda:
        block = module.logpwrfft_c(64_000, 64, 3, 100, 0.5, False, fft.window.hann, True)
        block.set_vec_rate(300)
        block.set_sample_rate(128_000)
        block.set_avg_alpha(0.25)
        block.set_average(True)
        told = block.sample_rate(), block.decimation(), block.frame_rate(), block.avg_alpha()
        assert (*told, block.average()) == (128_000, 7, 2000 / 7, 0.25, True)
        block.set_decimation(2.6)
        results.append(through(block, random_values("c", 64 * 30), "f"))
    assert_close(*results, 1e-5)
