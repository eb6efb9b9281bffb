# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters that design their own taps, as hierarchies of GPU blocks."""

import cmath
import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from gnuradio import gr

from . import cuda_python  # type: ignore[attr-defined]

__all__ = ["arb_resampler_ccc", "arb_resampler_ccf", "arb_resampler_fff", "channelizer_hier_ccf"]

Taps = Sequence[complex]


def _stock(name: str) -> Any:
    """The designs exist only in the stock Python classes. Their module is slow to load."""
    return getattr(import_module("gnuradio.filter.pfb"), name)


class _ArbResampler(gr.hier_block2):  # type: ignore[misc]
    _suffix: str

    def __init__(
        self,
        rate: float,
        taps: Taps | None = None,
        flt_size: int = 32,
        atten: float = 100,
        channels: int = 1,
    ) -> None:
        make = getattr(cuda_python, f"pfb_arb_resampler_{self._suffix}")
        try:
            resampler = make(rate, [0], flt_size, channels)  # it checks before a long design
        except ValueError as refusal:
            raise type(refusal)(str(refusal).replace("filter_size", "flt_size")) from None
        if taps is None or len(taps) == 0:
            taps = self.create_taps(rate, flt_size, atten)
        signature = gr.io_signature(1, 1, resampler.input_signature().sizeof_stream_item(0))
        super().__init__(f"cuda_arb_resampler_{self._suffix}", signature, signature)
        self.pfb = make(rate, taps, flt_size, channels)
        self.connect(self, self.pfb, self)

    def set_taps(self, taps: Taps) -> None:
        self.pfb.set_taps(taps)

    def set_rate(self, rate: float) -> None:
        """The taps stay as they are."""
        self.pfb.set_rate(rate)

    def declare_sample_delay(self, delay: int) -> None:
        self.pfb.declare_sample_delay(delay)

    @classmethod
    def create_taps(cls, rate: float, flt_size: int = 32, atten: float = 100) -> Any:
        if not 0 < atten < math.inf:
            raise ValueError("atten must be above 0")
        # The design takes about flt_size * atten / (4.4 * rate) taps.
        if not flt_size * atten < 4.4 * 2**24 * min(rate, 1):
            raise ValueError("this rate, flt_size and atten need too many taps")
        return _stock(f"arb_resampler_{cls._suffix}").create_taps(rate, flt_size, atten)


class arb_resampler_ccf(_ArbResampler):
    """pfb_arb_resampler_ccf, which designs its taps if it is given none."""

    _suffix = "ccf"


class arb_resampler_fff(_ArbResampler):
    """pfb_arb_resampler_fff, which designs its taps if it is given none."""

    _suffix = "fff"


class arb_resampler_ccc(_ArbResampler):
    """pfb_arb_resampler_ccc, which designs its taps if it is given none."""

    _suffix = "ccc"


class channelizer_hier_ccf(gr.hier_block2):  # type: ignore[misc]
    """A polyphase channelizer with a port for each channel, or for each of `outchans`."""

    def __init__(
        self,
        n_chans: int,
        n_filterbanks: int = 1,
        taps: Taps | None = None,
        outchans: Sequence[int] | None = None,
        atten: float = 100,
        bw: float = 1.0,
        tb: float = 0.2,
        ripple: float = 0.1,
    ) -> None:
        if not 1 <= n_chans <= 2**20:
            raise ValueError(f"n_chans must be from 1 to {2**20}, not {n_chans}")
        chosen = list(range(n_chans) if outchans is None else outchans)
        if not chosen or not all(0 <= each < n_chans for each in chosen):
            raise ValueError("outchans must hold one or more channels, from 0 to n_chans - 1")
        self._n_chans, self._design = n_chans, (atten, bw, tb, ripple)
        self._bank = cuda_python.channelizer_ccf(n_chans, self._bank_taps(taps))
        size = gr.sizeof_gr_complex
        super().__init__(
            "cuda_channelizer_hier_ccf",
            gr.io_signature(1, 1, size),
            gr.io_signature(len(chosen), len(chosen), size),
        )
        chain = [self, self._bank]
        if chosen != list(range(n_chans)):
            chain.append(cuda_python.vector_map(size, [n_chans], [[(0, k) for k in chosen]]))
        # The two stock channelizers count their mixers' phases from one sample apart.
        turns = [cmath.exp(2j * math.pi * each / n_chans) for each in chosen]
        split = cuda_python.vector_to_streams(size, len(chosen))
        self.connect(*chain, cuda_python.multiply_const_vcc(turns), split)
        for port in range(len(chosen)):
            self.connect((split, port), (self, port))

    def set_taps(self, taps: Taps | None) -> None:
        self._bank.set_taps(self._bank_taps(taps))

    @staticmethod
    def create_taps(
        n_chans: int, atten: float = 100, bw: float = 1.0, tb: float = 0.2, ripple: float = 0.1
    ) -> Any:
        for name, value in ("atten", atten), ("bw", bw), ("tb", tb), ("ripple", ripple):
            if not 0 < value < math.inf:
                raise ValueError(f"{name} must be above 0")
        if bw + tb >= n_chans / 2:
            raise ValueError("bw + tb must be below n_chans / 2")
        return _stock("channelizer_hier_ccf").create_taps(n_chans, atten, bw, tb, ripple)

    def _bank_taps(self, taps: Taps | None) -> Taps:
        """The stock hierarchy puts its first tap on the oldest sample of whole rows."""
        given = self.create_taps(self._n_chans, *self._design) if taps is None else taps
        if len(given) == 0:
            raise ValueError("the number of taps must be at least 1")
        return [0.0] * (-len(given) % self._n_chans) + list(given)[::-1]
