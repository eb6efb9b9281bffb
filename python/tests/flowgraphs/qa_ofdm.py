# SPDX-License-Identifier: GPL-3.0-or-later
"""examples/ofdm_transmitter.py, run as a user runs it."""

import re
import sys

import numpy as np


def test_the_ofdm_transmitter_gives_the_stock_samples(run, examples, tmp_path):
    output = run(sys.executable, examples / "ofdm_transmitter.py", "--packets=200", "burst.cf32")
    samples = np.fromfile(tmp_path / "burst.cf32", np.complex64)
    assert float(re.search(r"difference=(\S+)", output)[1]) < 1e-6
    assert "packets=200 " in output

    symbols = samples.reshape(200, -1)[:, :-3].reshape(-1, 80)  # a packet ends with a fade
    np.testing.assert_array_equal(symbols[:, 3:16], symbols[:, -13:])
    carriers = np.fft.fft(symbols[:, 16:])
    is_used = np.isin(np.arange(64), np.r_[1:27, 38:64])
    np.testing.assert_allclose(np.abs(carriers), np.tile(8.0 * is_used, (1600, 1)), atol=1e-4)
    np.testing.assert_allclose(carriers[:, [-21, -7, 7, 21]], [[8, 8, 8, -8]] * 1600, atol=1e-4)
