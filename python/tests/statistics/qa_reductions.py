# SPDX-License-Identifier: GPL-3.0-or-later
"""Rows on either side of each length at which a reduction takes another kernel."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import cuda
from streams import flow, through

each_length = pytest.mark.parametrize("length", [511, 512, 8191, 8192, 20_001])


@each_length
def test_a_sum_takes_each_value_once(length):
    values = random_values("i", 5 * length)
    expected = values.reshape(5, -1).sum(axis=1, dtype=np.int32)
    assert through(cuda.integrate_ii(length), values, "i").tolist() == expected.tolist()


@each_length
def test_the_first_of_equal_peaks_wins_and_only_a_leading_nan(length):
    rows = np.full((4, length), -5, np.float32)
    rows[0, [33, 64, length - 1]] = -1
    rows[1, [0, 7]] = np.nan, 1
    rows[2, [1, 32, length - 1]] = np.nan, np.nan, 1
    indices, _ = flow(cuda.argmax_fs(length), [rows.ravel()], "ss")
    assert indices.values.tolist() == [33, 0, length - 1, 0]
