# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters that design their own taps, as hierarchies of GPU blocks."""

import math
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from gnuradio import gr

from . import cuda_python  # type: ignore[attr-defined]

__all__ = ["arb_resampler_ccc", "arb_resampler_ccf", "arb_resampler_fff"]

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
