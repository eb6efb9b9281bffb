# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters that design their own taps, as hierarchies of GPU blocks."""

import cmath
import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from gnuradio import gr

from . import cuda_python as cuda
from ._hierarchy import Chain, blaming, require, require_passband, require_positive

__all__ = [
    "arb_resampler_ccc",
    "arb_resampler_ccf",
    "arb_resampler_fff",
    "channelizer_hier_ccf",
    "channelizer_streams_ccf",
]

Taps = Sequence[complex]


def _stock(name: str) -> Any:
    """The designs exist only in the stock Python classes. Their module is slow to load."""
    return getattr(import_module("gnuradio.filter.pfb"), name)


class _ArbResampler(Chain):
    _suffix: str

    def __init__(
        self,
        rate: float,
        taps: Taps | None = None,
        flt_size: int = 32,
        atten: float = 100,
        channels: int = 1,
    ) -> None:
        make = getattr(cuda, f"pfb_arb_resampler_{self._suffix}")
        require(1 <= flt_size <= 2**16, f"flt_size must be from 1 to {2**16}")
        if taps is None or len(taps) == 0:
            taps = self.create_taps(rate, flt_size, atten)
        self.pfb = make(rate, taps, flt_size, channels)
        super().__init__(self.pfb)

    def set_taps(self, taps: Taps) -> None:
        self.pfb.set_taps(taps)

    def set_rate(self, rate: float) -> None:
        """The taps stay as they are."""
        self.pfb.set_rate(rate)

    def declare_sample_delay(self, delay: int) -> None:
        self.pfb.declare_sample_delay(delay)

    @classmethod
    def create_taps(cls, rate: float, flt_size: int = 32, atten: float = 100) -> Any:
        require_positive(rate=rate, atten=atten)
        require(flt_size > 1, "flt_size must be above 1, unless taps are given")
        count = flt_size * atten / (4.4 * min(rate, 1))  # about
        require(count < 2**24, "this rate, flt_size and atten need too many taps")
        with blaming("rate, flt_size and atten"):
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


class _ToStreams(gr.hier_block2):  # type: ignore[misc]
    """Blocks in a row, of which the last gives vectors, and a port for each index of those."""

    def __init__(self, count: int, *blocks: Any) -> None:
        size = gr.sizeof_gr_complex
        ports = gr.io_signature(1, 1, size), gr.io_signature(count, count, size)
        super().__init__(f"cuda_{type(self).__name__}", *ports)
        split = cuda.vector_to_streams(size, count)
        self.connect(self, *blocks, split)
        for port in range(count):
            self.connect((split, port), (self, port))


class channelizer_streams_ccf(_ToStreams):
    """channelizer_ccf, with a port for each channel."""

    create_taps = staticmethod(cuda.channelizer_ccf.create_taps)

    def __init__(
        self,
        numchans: int,
        taps: Taps | None = None,
        oversample_rate: float = 1,
        atten: float = 100,
    ) -> None:
        self.pfb = cuda.channelizer_ccf(numchans, taps, oversample_rate, atten)
        super().__init__(numchans, self.pfb)

    def taps(self) -> Any:
        return self.pfb.taps()

    def set_taps(self, taps: Taps) -> None:
        self.pfb.set_taps(taps)

    def set_channel_map(self, newmap: Sequence[int]) -> None:
        self.pfb.set_channel_map(newmap)

    def declare_sample_delay(self, delay: int) -> None:
        self.pfb.declare_sample_delay(delay)


class channelizer_hier_ccf(_ToStreams):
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
        require(1 <= n_chans <= 2**20, f"n_chans must be from 1 to {2**20}")
        chosen = list(range(n_chans) if outchans is None else outchans)
        require(
            len(chosen) > 0 and all(0 <= each < n_chans for each in chosen),
            "outchans must hold one or more channels, from 0 to n_chans - 1",
        )
        self._n_chans, self._design = n_chans, (atten, bw, tb, ripple)
        self._bank = cuda.channelizer_ccf(n_chans, [0])
        self.set_taps(taps)
        chain = [self._bank]
        if chosen != list(range(n_chans)):
            indices = [[(0, each) for each in chosen]]
            chain.append(cuda.vector_map(gr.sizeof_gr_complex, [n_chans], indices))
        # The two stock channelizers count their mixers' phases from one sample apart.
        turns = [cmath.exp(2j * math.pi * each / n_chans) for each in chosen]
        super().__init__(len(chosen), *chain, cuda.multiply_const_vcc(turns))

    def set_taps(self, taps: Taps | None) -> None:
        """With None it designs them."""
        given = self.create_taps(self._n_chans, *self._design) if taps is None else taps
        # The stock hierarchy puts its first tap on the oldest sample of whole rows.
        self._bank.set_taps([*[0.0] * (-len(given) % self._n_chans), *given[::-1]])

    @staticmethod
    def create_taps(
        n_chans: int, atten: float = 100, bw: float = 1.0, tb: float = 0.2, ripple: float = 0.1
    ) -> Any:
        require_positive(atten=atten, bw=bw, tb=tb, ripple=ripple)
        require(bw + tb < n_chans / 2, "bw + tb must be below n_chans / 2")
        require_passband("bw", bw / n_chans, (bw + tb) / n_chans, ripple, atten)
        with blaming("atten, bw, tb and ripple"):
            return _stock("channelizer_hier_ccf").create_taps(n_chans, atten, bw, tb, ripple)
