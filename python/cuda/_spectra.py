# SPDX-License-Identifier: GPL-3.0-or-later
"""Spectra in decibels, as hierarchies of GPU blocks."""

import math
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from gnuradio import gr

from . import cuda_python as cuda
from ._hierarchy import Chain, require, require_positive

__all__ = ["logpwrfft_c", "logpwrfft_f"]

_MOST_DECIMATION = 2**31 - 1


class _LogPowerFft(Chain):
    _item_size: int
    _fft: Any

    def __init__(
        self,
        sample_rate: float,
        fft_size: int,
        ref_scale: float,
        frame_rate: float,
        avg_alpha: float,
        average: bool,
        win: Callable[[int], Sequence[float]] | None = None,
        shift: bool = False,
    ) -> None:
        require(1 <= fft_size <= 2**27, "fft_size must be from 1 to 2**27")
        require_positive(ref_scale=ref_scale)
        window = (win or import_module("gnuradio.fft").window.blackmanharris)(fft_size)
        power = sum(weight**2 for weight in window)
        require(len(window) == fft_size and power > 0, "win must give fft_size weights, not all 0")
        full_scale = fft_size * power * (ref_scale / 2) ** 2

        self._fft_size, self._sample_rate = fft_size, sample_rate
        self._kept = cuda.keep_one_in_n(self._item_size * fft_size, 1)
        self.set_vec_rate(frame_rate)
        self._mean, self._average = cuda.single_pole_iir_filter_ff(1, fft_size), average
        self.set_avg_alpha(avg_alpha)
        super().__init__(
            cuda.stream_to_vector(self._item_size, fft_size),
            self._kept,
            self._fft(fft_size, True, window, shift),
            cuda.complex_to_mag_squared(fft_size),
            self._mean,
            cuda.nlog10_ff(10, fft_size, -10 * math.log10(full_scale)),
        )

    def sample_rate(self) -> float:
        return self._sample_rate

    def set_sample_rate(self, sample_rate: float) -> None:
        self._pace(sample_rate, self._wanted_rate)

    def frame_rate(self) -> float:
        """The nearest to the one that was asked for, at a whole decimation."""
        return self._sample_rate / self._fft_size / self._decimation

    def set_vec_rate(self, vec_rate: float) -> None:
        self._pace(self._sample_rate, vec_rate)

    def decimation(self) -> int:
        return self._decimation

    def set_decimation(self, decim: float) -> None:
        self._decimation = round(min(max(decim, 1), _MOST_DECIMATION))
        self._kept.set_n(self._decimation)

    def average(self) -> bool:
        return self._average

    def set_average(self, average: bool) -> None:
        self._smooth(average, self._avg_alpha)

    def avg_alpha(self) -> float:
        return self._avg_alpha

    def set_avg_alpha(self, avg_alpha: float) -> None:
        self._smooth(self._average, avg_alpha)

    def _pace(self, sample_rate: float, frame_rate: float) -> None:
        require(math.isfinite(sample_rate), "sample_rate must be finite")
        require(frame_rate != 0 and not math.isnan(frame_rate), "frame_rate must not be 0 or NaN")
        self._sample_rate, self._wanted_rate = sample_rate, frame_rate
        self.set_decimation(sample_rate / self._fft_size / frame_rate)

    def _smooth(self, average: bool, avg_alpha: float) -> None:
        require(not average or 0 <= avg_alpha <= 1, "avg_alpha must be from 0 to 1")
        self._average, self._avg_alpha = average, avg_alpha
        self._mean.set_taps(avg_alpha if average else 1)


class logpwrfft_c(_LogPowerFft):
    """Spectra of a complex stream in dB, at about frame_rate a second."""

    _item_size, _fft = gr.sizeof_gr_complex, staticmethod(cuda.fft_vcc)


class logpwrfft_f(_LogPowerFft):
    """Spectra of a real stream in dB, at about frame_rate a second."""

    _item_size, _fft = gr.sizeof_float, staticmethod(cuda.fft_vfc)
