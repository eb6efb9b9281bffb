#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""An OFDM transmitter: packets of random bytes as QPSK, on the 52 carriers of 802.11a.

One function builds it from the stock blocks and from the GPU's. It prints the largest difference
between their samples.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, cuda, digital, fft, gr

BINS, PREFIX, ROLLOFF = 64, 16, 4
PACKET_BYTES = 96
LENGTH = "packet_len"
PILOTS = {-21: 1, -7: 1, 7: 1, 21: -1}
DATA = [carrier for carrier in range(-26, 27) if carrier != 0 and carrier not in PILOTS]
CARRIERS = range(-BINS // 2, BINS // 2)
SAMPLE = gr.sizeof_gr_complex


def transmit(payload: list[int], basic: Any, coding: Any, transforms: Any) -> Any:
    """The samples and their tags, in a sink. The blocks come from the three modules."""
    places = [(0, DATA.index(each)) if each in DATA else (1, n) for n, each in enumerate(CARRIERS)]
    allocator = basic.vector_map(SAMPLE, [len(DATA), BINS], [places])
    pilots = basic.vector_source_c([PILOTS.get(each, 0) for each in CARRIERS], True, BINS)
    sink = blocks.vector_sink_c()

    graph = gr.top_block()
    graph.connect(pilots, (allocator, 1))
    graph.connect(
        basic.vector_source_b(payload),
        basic.stream_to_tagged_stream(gr.sizeof_char, 1, PACKET_BYTES, LENGTH),
        coding.additive_scrambler_bb(0x8A, 0x7F, 7, bits_per_byte=8, reset_tag_key=LENGTH),
        basic.repack_bits_bb(8, 2, LENGTH),
        coding.chunks_to_symbols_bc(
            (np.array([-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j]) / 2**0.5).tolist()
        ),
        basic.stream_to_vector(SAMPLE, len(DATA)),
        basic.tagged_stream_multiply_length(SAMPLE * len(DATA), LENGTH, 1 / len(DATA)),
        allocator,
        transforms.fft_vcc(BINS, False, [], True),
        coding.ofdm_cyclic_prefixer(BINS, BINS + PREFIX, ROLLOFF, LENGTH),
        basic.multiply_const_cc(BINS**-0.5),
        sink,
    )
    graph.run()
    cuda.check_errors()
    return sink


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("output", nargs="?", type=Path, help="for the GPU's samples, as complex64")
parser.add_argument("--packets", type=int, default=1000)
arguments = parser.parse_args()
if arguments.packets < 1:
    parser.error("--packets must be at least 1")

payload = np.random.default_rng(0).integers(256, size=arguments.packets * PACKET_BYTES).tolist()
ours, stock = transmit(payload, cuda, cuda, cuda), transmit(payload, blocks, digital, fft)
samples = np.array(ours.data(), np.complex64)
if arguments.output:
    samples.tofile(arguments.output)
difference = np.abs(samples - stock.data()).max()
print(f"packets={len(ours.tags())} samples={len(samples)} difference={difference:.1e}")
