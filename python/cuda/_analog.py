# SPDX-License-Identifier: GPL-3.0-or-later
"""Analog transmitters and receivers, as hierarchies of GPU blocks."""

import contextlib
import io
import math
from importlib import import_module
from typing import Any

from gnuradio import analog

from . import cuda_python as cuda
from ._hierarchy import Chain, blaming, require, require_passband, require_positive

__all__ = ["am_demod_cf", "fm_preemph", "nbfm_rx", "nbfm_tx", "wfm_rcv", "wfm_tx"]


def _designs() -> Any:
    return import_module("gnuradio.filter")


def _rate_ratio(audio_rate: float, quad_rate: float) -> int:
    """As in the stock blocks, the rates count as whole numbers."""
    for name, rate in ("audio_rate", audio_rate), ("quad_rate", quad_rate):
        require(1 <= rate < math.inf, f"{name} must be at least 1, and finite")
    ratio, remainder = divmod(int(quad_rate), int(audio_rate))
    require(remainder == 0, "quad_rate must be a multiple of audio_rate")
    return ratio


def _radians_per_sample(max_dev: float, quad_rate: float) -> float:
    require(math.isfinite(max_dev), "max_dev must be finite")
    return 2 * math.pi * max_dev / quad_rate


class fm_preemph(Chain):
    """FM pre-emphasis, which rises from 1 / tau radians a second up to fh hertz."""

    def __init__(self, fs: float, tau: float = 75e-6, fh: float = -1.0, channels: int = 1) -> None:
        require_positive(fs=fs)
        require(0 < abs(tau) < math.inf, "tau must be finite, and not 0")
        top = fh if 0 < fh < fs / 2 else 0.925 * fs / 2
        # The bilinear transform of (1 + s / low) / (1 + s / high), with both corners prewarped.
        low, high = math.tan(1 / (2 * fs * tau)), math.tan(math.pi * top / fs)
        zero, pole = (1 - low) / (1 + low), (1 - high) / (1 + high)
        gain = abs((1 - pole) / (1 - zero))
        super().__init__(cuda.iir_filter_ffd([gain, -gain * zero], [1, pole], True, channels))


class _FmTransmitter(Chain):
    _twin: Any
    _least_quad_rate: int  # twice the edge of the audio filter, whose design may crash below

    def __init__(
        self,
        audio_rate: float,
        quad_rate: float,
        tau: float,
        max_dev: float,
        fh: float,
        channels: int,
    ) -> None:
        ratio = _rate_ratio(audio_rate, quad_rate)
        self._quad_rate = int(quad_rate)
        self.preemph = fm_preemph(self._quad_rate, tau, fh, channels)
        sensitivity = _radians_per_sample(max_dev, self._quad_rate)
        self.modulator = cuda.frequency_modulator_fc(sensitivity, channels)
        blocks = [self.preemph, self.modulator]
        if ratio > 1:
            least = self._least_quad_rate
            require(quad_rate >= least, f"quad_rate must be audio_rate, or at least {least}")
            # The stock design differs between releases, and prints its length.
            with blaming("audio_rate and quad_rate"), contextlib.redirect_stdout(io.StringIO()):
                taps = self._twin(audio_rate, quad_rate).interpolator.taps()
            self.interpolator = cuda.interp_fir_filter_fff(ratio, taps, channels)
            blocks.insert(0, self.interpolator)
        super().__init__(*blocks)


class wfm_tx(_FmTransmitter):
    """A broadcast FM transmitter, of audio from -1 to 1."""

    _twin, _least_quad_rate = analog.wfm_tx, 36_000

    def __init__(
        self,
        audio_rate: float,
        quad_rate: float,
        tau: float = 75e-6,
        max_dev: float = 75e3,
        fh: float = -1.0,
        channels: int = 1,
    ) -> None:
        super().__init__(audio_rate, quad_rate, tau, max_dev, fh, channels)


class nbfm_tx(_FmTransmitter):
    """A narrowband FM transmitter, of audio from -1 to 1."""

    _twin, _least_quad_rate = analog.nbfm_tx, 14_000

    def __init__(
        self,
        audio_rate: float,
        quad_rate: float,
        tau: float = 75e-6,
        max_dev: float = 5e3,
        fh: float = -1.0,
        channels: int = 1,
    ) -> None:
        super().__init__(audio_rate, quad_rate, tau, max_dev, fh, channels)

    def set_max_deviation(self, max_dev: float) -> None:
        self.modulator.set_sensitivity(_radians_per_sample(max_dev, self._quad_rate))


class wfm_rcv(Chain):
    """A broadcast FM receiver, in mono."""

    def __init__(self, quad_rate: float, audio_decimation: int, channels: int = 1) -> None:
        require_positive(quad_rate=quad_rate, audio_decimation=audio_decimation)
        require(audio_decimation % 1 == 0, "audio_decimation must be a whole number")
        audio_rate = quad_rate / audio_decimation
        transition = audio_rate / 32
        taps = _designs().firdes.low_pass(1, quad_rate, audio_rate / 2 - transition, transition)
        self.fm_demod = cuda.quadrature_demod_cf(1 / _radians_per_sample(75e3, quad_rate), channels)
        self.audio_filter = cuda.fir_filter_fff(int(audio_decimation), taps, channels)
        with blaming("quad_rate and audio_decimation"):
            self.deemph = cuda.fm_deemph(audio_rate, channels=channels)
        super().__init__(self.fm_demod, self.audio_filter, self.deemph)


class nbfm_rx(Chain):
    """A narrowband FM receiver."""

    def __init__(
        self,
        audio_rate: float,
        quad_rate: float,
        tau: float = 75e-6,
        max_dev: float = 5e3,
        channels: int = 1,
    ) -> None:
        ratio = _rate_ratio(audio_rate, quad_rate)
        self._quad_rate = int(quad_rate)
        with blaming("quad_rate"):
            taps = _designs().firdes.low_pass(1, self._quad_rate, 2700, 500)
        self.quad_demod = cuda.quadrature_demod_cf(1, channels)
        self.set_max_deviation(max_dev)
        self.deemph = cuda.fm_deemph(self._quad_rate, tau, channels)
        self.audio_filter = cuda.fir_filter_fff(ratio, taps, channels)
        super().__init__(self.quad_demod, self.deemph, self.audio_filter)

    def set_max_deviation(self, max_dev: float) -> None:
        require(max_dev != 0, "max_dev must not be 0")
        self.quad_demod.set_gain(1 / _radians_per_sample(max_dev, self._quad_rate))


class am_demod_cf(Chain):
    """An AM receiver, for a carrier of amplitude 1."""

    def __init__(
        self,
        channel_rate: float,
        audio_decim: int,
        audio_pass: float,
        audio_stop: float,
        channels: int = 1,
    ) -> None:
        require_positive(channel_rate=channel_rate, audio_decim=audio_decim, channels=channels)
        require(
            0 < audio_pass < audio_stop <= channel_rate / 2,  # or GNU Radio's design may crash
            "audio_pass must be above 0 and below audio_stop, which is at most channel_rate / 2",
        )
        require_passband(
            "audio_pass", audio_pass / channel_rate, audio_stop / channel_rate, 0.1, 60
        )
        with blaming("audio_pass and audio_stop"):
            taps = _designs().optfir.low_pass(0.5, channel_rate, audio_pass, audio_stop, 0.1, 60)
        super().__init__(
            cuda.complex_to_mag(channels),
            cuda.add_const_vff([-1] * channels) if channels > 1 else cuda.add_const_ff(-1),
            cuda.fir_filter_fff(audio_decim, taps, channels),
        )
