# SPDX-License-Identifier: GPL-3.0-or-later
"""Encoders and decoders: one GPU block for our codes, and the stock hierarchy for any other."""

from typing import Any

from gnuradio import fec

from . import cuda_python as cuda
from ._hierarchy import Chain, require

__all__ = ["extended_decoder", "extended_encoder"]


def _in_use(argument: str, given: Any, kind: type, threading: str | None) -> list[Any]:
    """The stock blocks share the frames among a list only if they have threads."""
    coders = given if isinstance(given, list) else [given]
    require(
        bool(coders) and all(isinstance(each, kind) for each in coders),
        f"{argument} must be a {kind.__name__}, or a flat list of them",
    )
    return coders if threading in ("capillary", "ordinary") else coders[:1]


class extended_encoder(Chain):
    """Encodes bits, one in each byte, and drops the symbols at the zeros of `puncpat`."""

    def __init__(
        self, encoder_obj_list: Any, threading: str | None, puncpat: str | None = None
    ) -> None:
        coders = _in_use("encoder_obj_list", encoder_obj_list, fec.generic_encoder, threading)
        pattern = "11" if puncpat is None else puncpat
        if cuda._extended_encoder.accepts(coders):
            block = cuda._extended_encoder(coders, pattern)
        else:
            block = fec.extended_encoder(encoder_obj_list, threading, pattern)
        super().__init__(block)
        self.blocks, self.puncpat = [block], puncpat


class extended_decoder(Chain):
    """Soft symbols, about 1 for a one and -1 for a zero, to one bit in each byte."""

    def __init__(
        self,
        decoder_obj_list: Any,
        threading: str | None,
        ann: str | None = None,
        puncpat: str = "11",
        integration_period: int = 10000,
        flush: int | None = None,
        rotator: Any = None,
        channels: int = 1,
    ) -> None:
        coders = _in_use("decoder_obj_list", decoder_obj_list, fec.generic_decoder, threading)
        if not ann and cuda._extended_decoder.accepts(coders):
            require(channels > 0, "channels must be above 0")
            block = cuda._extended_decoder(coders, puncpat, channels)
        else:
            require(channels == 1, "channels must be 1, but for a code from cuda.cc_decoder")
            block = fec.extended_decoder(
                decoder_obj_list, threading, ann, puncpat, integration_period, flush, rotator
            )
        super().__init__(block)
        self.blocks, self.ann, self.puncpat, self.flush = [block], ann, puncpat, flush
