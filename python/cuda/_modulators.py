# SPDX-License-Identifier: GPL-3.0-or-later
"""Digital modulators, as hierarchies of GPU blocks."""

import math
from typing import Any

import numpy as np
from gnuradio import blocks, digital, gr
from gnuradio.filter import firdes

from . import cuda_python as cuda
from ._hierarchy import Chain, require, require_positive

__all__ = ["generic_mod", "gmsk_mod"]


def _checked_samples(samples_per_symbol: float) -> float:
    require(2 <= samples_per_symbol <= 4096, "samples_per_symbol must be from 2 to 4096")
    return samples_per_symbol


class _Modulator(Chain):
    """Each of `stages` is a block, and the file that logs its output if there is one."""

    _samples_per_symbol: float

    def __init__(self, stages: list[tuple[Any, str]], log: bool) -> None:
        super().__init__(*(block for block, _ in stages))
        for block, file in stages:
            if log and file:
                size = block.output_signature().sizeof_stream_item(0)
                self.connect(block, blocks.file_sink(size, file))

    def samples_per_symbol(self) -> float:
        return self._samples_per_symbol


class generic_mod(_Modulator):
    """Packed bytes to a constellation's points, with root raised cosine pulses."""

    _FILTERS = 32
    _PULSE_SYMBOLS = 11  # for each sample of a symbol

    def __init__(
        self,
        constellation: Any,
        differential: bool = False,
        samples_per_symbol: float = 2,
        pre_diff_code: bool = True,
        excess_bw: float = 0.35,
        verbose: bool = False,
        log: bool = False,
        truncate: bool = False,
    ) -> None:
        require(
            isinstance(constellation, digital.constellation)
            and 1 <= constellation.bits_per_symbol() <= 8,
            "constellation must have from 1 to 8 bits for each symbol",
        )
        require(0 <= excess_bw < math.inf, "excess_bw must be finite, and not negative")
        self._samples_per_symbol = samples = _checked_samples(samples_per_symbol)
        self._bits = bits = constellation.bits_per_symbol()
        self.pre_diff_code = pre_diff_code and constellation.apply_pre_diff_code()
        length = self._FILTERS * self._PULSE_SYMBOLS * int(samples)
        self.rrc_taps = firdes.root_raised_cosine(
            self._FILTERS, self._FILTERS, 1, excess_bw, length
        )

        stages = [(cuda.packed_to_unpacked_bb(bits, gr.GR_MSB_FIRST), "tx_bytes2chunks.8b")]
        if self.pre_diff_code:
            stages.append((cuda.map_bb(constellation.pre_diff_code()), "tx_symbol_mapper.8b"))
        if differential:
            stages.append((cuda.diff_encoder_bb(2**bits), "tx_diffenc.8b"))
        stages.append((cuda.chunks_to_symbols_bc(constellation.points()), "tx_chunks2symbols.32fc"))
        stages.append((cuda.pfb_arb_resampler_ccf(samples, self.rrc_taps), "tx_rrc_filter.32fc"))
        if truncate:
            delay = int((self._PULSE_SYMBOLS * samples - 1) * samples / 2)
            stages.append((cuda.skiphead(gr.sizeof_gr_complex, delay), ""))
        super().__init__(stages, log)
        if verbose:
            print(f"Modulator: {bits} bits a symbol, and a roll-off of {excess_bw:.2f}")

    def bits_per_symbol(self) -> int:
        return int(self._bits)

    @staticmethod
    def add_options(parser: Any) -> None:
        digital.generic_mod.add_options(parser)

    @classmethod
    def extract_kwargs_from_options(cls, options: Any) -> Any:
        return digital.modulation_utils.extract_kwargs_from_options_for_class(cls, options)


class gmsk_mod(_Modulator):
    """Gaussian minimum shift keying, of packed bytes or else of one bit in each."""

    _PULSE_SYMBOLS = 4

    def __init__(
        self,
        samples_per_symbol: int = 2,
        bt: float = 0.35,
        verbose: bool = False,
        log: bool = False,
        do_unpack: bool = True,
    ) -> None:
        require_positive(bt=bt)
        self._samples_per_symbol = samples = int(_checked_samples(samples_per_symbol))
        self.gaussian_taps = firdes.gaussian(1, samples, bt, self._PULSE_SYMBOLS * samples)
        self.taps = np.convolve(self.gaussian_taps, np.ones(samples))

        stages = [
            (cuda.chunks_to_symbols_bf([-1, 1]), "nrz.dat"),
            (cuda.interp_fir_filter_fff(samples, self.taps), "gaussian_filter.dat"),
            (cuda.frequency_modulator_fc(math.pi / 2 / samples), "fmmod.dat"),
        ]
        if do_unpack:
            stages.insert(0, (cuda.packed_to_unpacked_bb(1, gr.GR_MSB_FIRST), ""))
        super().__init__(stages, log)
        if verbose:
            print(f"Modulator: 1 bit a symbol, and a Gaussian filter with a BT of {bt:.2f}")

    @staticmethod
    def bits_per_symbol(self: object = None) -> int:
        """It takes the stock method's needless argument."""
        return 1

    @staticmethod
    def add_options(parser: Any) -> None:
        digital.gmsk_mod.add_options(parser)

    @staticmethod
    def extract_kwargs_from_options(options: Any) -> Any:
        return digital.gmsk_mod.extract_kwargs_from_options(options)
