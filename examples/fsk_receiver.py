#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints the AX.25 frames in an FM receiver's recording of scrambled FSK (G3RUH).

All but the last step, which finds the frames and checks them, is on the GPU.
"""

import argparse

import pmt
from gnuradio import blocks, cuda, digital, gr
from gnuradio.filter import firdes


def call_sign(address: bytes) -> str:
    return bytes(letter // 2 for letter in address[:6]).decode().strip()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recording", help="a mono WAV file")
parser.add_argument("--baud", type=float, default=9600)
arguments = parser.parse_args()

try:
    source = blocks.wavfile_source(arguments.recording)
except RuntimeError as cause:
    parser.error(f"cannot read {arguments.recording}: {cause}")
if not 0 < 2 * arguments.baud <= source.sample_rate():
    parser.error(f"--baud must be above 0 and at most {source.sample_rate() / 2:g}")
sps = source.sample_rate() / arguments.baud

graph, deframer, store = gr.top_block(), digital.hdlc_deframer_bp(16, 500), blocks.message_debug()
graph.connect(
    source,
    cuda.fir_filter_fff(1, firdes.low_pass(1, sps, 0.625, 0.21)),
    cuda.dc_blocker_ff(1024),
    cuda.agc_ff(0.01),
    cuda.symbol_sync_ff(digital.TED_GARDNER, sps, 0.03, max_deviation=0.004 * sps),
    cuda.binary_slicer_fb(),
    cuda.descrambler_bb(0x21, 0, 16),
    cuda.diff_decoder_bb(2),
    cuda.map_bb([1, 0]),  # NRZI: no change is a one
    deframer,
)
graph.msg_connect(deframer, "out", store, "store")
graph.run()
cuda.check_errors()

for message in map(store.get_message, range(store.num_messages())):
    frame = bytes(pmt.u8vector_elements(pmt.cdr(message)))
    print(f"{call_sign(frame[7:])!r} > {call_sign(frame)!r}: {frame[14:].hex()}")
