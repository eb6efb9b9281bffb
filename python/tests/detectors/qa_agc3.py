# SPDX-License-Identifier: GPL-3.0-or-later
"""The third AGC's start, strides and limit."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import analog, cuda
from streams import assert_close, through


def stepping(items, seed=0):
    levels = np.repeat(np.float32([1, 30, 0.05, 2]), items // 4)
    return random_values("c", items, seed) * levels


def by_stock(values, *arguments):
    """GNU Radio 3.10.5 overwrites the output multiple that its strides need."""
    stock = analog.agc3_cc(*arguments)
    stock.set_output_multiple(4 * arguments[-1])
    stock.set_max_gain(0)
    return through(stock, values)


def assert_same_gains(actual, expected):
    assert_close(actual / expected, np.ones(len(expected)), 1e-4)


@pytest.mark.parametrize("call", [0, 60_000])
@pytest.mark.parametrize(("attack", "decay", "stride"), [(0.1, 0.01, 1), (0.2, 0.3, 5), (1, 1, 3)])
def test_level_steps_in_short_calls_and_long(attack, decay, stride, call):
    values, arguments = stepping(120_000), (attack, decay, 2, 1, stride)
    block = cuda.agc3_cc(*arguments)
    if call:
        block.set_output_multiple(call)
    expected = by_stock(values, *arguments)
    assert_same_gains(through(block, values, pieces=None if call else [7, 900, 9000]), expected)
    assert block.gain() == pytest.approx(abs(expected[-1] / values[-1]), rel=1e-4)


def test_each_channel_has_its_own_gain():
    values = np.array([stepping(6000, seed) * 10**seed for seed in range(3)])
    output = through(cuda.agc3_cc(0.3, 0.2, 1, 1, 3, channels=3), values.T)
    for channel, each in enumerate(values):
        assert_same_gains(output[channel::3], by_stock(each, 0.3, 0.2, 1, 1, 3))


@pytest.mark.parametrize("tiny_at", [0, 500])
def test_the_gain_never_passes_its_maximum(tiny_at):
    values = np.ones(1000, np.complex64)
    values[tiny_at : tiny_at + 4] = 1e-12
    gains = np.abs(through(cuda.agc3_cc(max_gain=100), values) / values)
    assert gains.max() == pytest.approx(100)
    assert gains[-1] == pytest.approx(1)


@pytest.mark.parametrize("absurd", [0, np.nan, np.inf, 1e30, 1e-30])
def test_it_settles_after_absurd_values(absurd):
    values = np.tile(np.repeat(np.complex64([absurd, 5]), 3000), 2)
    assert_close(through(cuda.agc3_cc(), values)[-1000:], np.ones(1000), 1e-4)
