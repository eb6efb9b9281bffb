# SPDX-License-Identifier: GPL-3.0-or-later
"""One example makes a band of FM stations, and another receives it."""

import sys

import numpy as np
import pytest


def test_each_station_is_heard_in_its_own_channel(run, examples, tmp_path):
    run(sys.executable, examples / "broadcast_band.py", "band.cs16", "--seconds", "0.05")
    band = np.fromfile(tmp_path / "band.cs16", np.int16)
    assert len(band) == 2 * 1_000_000
    assert -32768 < band.min() <= band.max() < 32767
    run(sys.executable, examples / "fm_band.py", "band.cs16", "audio.f32")

    audio = np.fromfile(tmp_path / "audio.f32", np.float32).reshape(-1, 100)
    amplitudes = np.abs(np.fft.rfft(audio[-1920:, ::2], axis=0)) / 960  # by 25 Hz
    assert (25 * amplitudes.argmax(axis=0)).tolist() == list(range(300, 2800, 50))
    assert amplitudes.max(axis=0) == pytest.approx(0.5, rel=0.02)
    purity = amplitudes.max(axis=0) ** 2 / (amplitudes**2).sum(axis=0)
    assert purity.min() > 0.9999
