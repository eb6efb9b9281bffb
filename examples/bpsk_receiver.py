#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints the frames in a recording of a satellite's BPSK, as BY70-1 sends it.

The signal has CCSDS's convolutional code, sync word and scrambler, and differential coding. Each
line is a frame in hex, with its 32 bytes of Reed-Solomon parity, which this does not apply.
"""

import argparse

import numpy as np
from gnuradio import blocks, cuda, digital, fec, gr
from gnuradio.filter import firdes

SYNC_WORD = "00011010110011111111110000011101"
ROLLOFF = 0.35

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recording", help="a mono WAV file")
parser.add_argument("--carrier", type=float, default=12e3, help="in Hz (default: 12000)")
parser.add_argument("--baud", type=float, default=9600)
parser.add_argument("--frame-bytes", type=int, default=146, help="with the parity (default: 146)")
arguments = parser.parse_args()

try:
    source = blocks.wavfile_source(arguments.recording)
except RuntimeError as cause:
    parser.error(f"cannot read {arguments.recording}: {cause}")
rate, frame_bits = source.sample_rate(), 8 * arguments.frame_bytes
if not 0 < 2 * arguments.baud <= rate or frame_bits <= 0:
    parser.error(f"--baud must be above 0 and at most {rate / 2:g}, and --frame-bytes above 0")
sps = rate / arguments.baud

graph, soft_symbols = gr.top_block(), cuda.complex_to_real()
band = firdes.low_pass(1, sps, 0.94, 0.16)
# On the noise before a pass, the loops wander. The limits keep their way back short.
costas = cuda.costas_loop_cc(0.06, 2)
costas.set_min_freq(-0.5)
costas.set_max_freq(0.5)
graph.connect(
    source,
    cuda.freq_xlating_fir_filter_fcf(1, band, arguments.carrier, rate),
    cuda.agc2_cc(0.01, 0.01),
    cuda.fll_band_edge_cc(sps, ROLLOFF, min(round(20 * sps), 512), 0.005),
    cuda.fir_filter_ccf(1, firdes.root_raised_cosine(1, sps, 1, ROLLOFF, round(11 * sps))),
    cuda.symbol_sync_cc(digital.TED_GARDNER, sps, 0.02, max_deviation=0.002 * sps),
    costas,
    soft_symbols,
)
# Nothing marks the first symbol of a bit's two, so there is a decoder for each choice.
sinks = [blocks.vector_sink_b() for _ in range(2)]
for first, sink in enumerate(sinks):
    code = cuda.cc_decoder.make(2048, 7, 2, [79, -109], mode=fec.CC_STREAMING)
    graph.connect(
        soft_symbols,
        cuda.skiphead(gr.sizeof_float, first),
        cuda.extended_decoder(code, None),
        cuda.diff_decoder_bb(2),
        cuda.correlate_access_code_tag_bb(SYNC_WORD, 3, "frame"),
        sink,
    )
graph.run()
cuda.check_errors()

register, key = 0xFF, np.empty(frame_bits, np.uint8)
for index in range(frame_bits):  # x^8 + x^7 + x^5 + x^3 + 1
    key[index] = register & 1
    register = register >> 1 | (register & 0xA9).bit_count() % 2 << 7

frames = {}
for sink in sinks:
    bits = np.array(sink.data(), np.uint8)
    for start in (tag.offset for tag in sink.tags() if tag.offset + frame_bits <= len(bits)):
        frames[start] = np.packbits(bits[start : start + frame_bits] ^ key).tobytes()
for start in sorted(frames):
    print(frames[start].hex())
