#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Receives the whole FM band at once: 20 MS/s of int16 IQ to 100 channels of 48 kHz audio.

The output holds float32 frames of 100 values. Channel k is k * 200 kHz above the centre
frequency, and from 50 on (100 - k) * 200 kHz below it.
"""

import argparse
import math

from gnuradio import blocks, cuda, gr
from gnuradio.fft import window
from gnuradio.filter import firdes

RATE = 20e6
CHANNELS = 100
CHANNEL_RATE = 2 * RATE / CHANNELS
DEVIATION = 75e3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recording")
parser.add_argument("audio")
arguments = parser.parse_args()

channel_taps = firdes.low_pass(1, RATE, 100e3, 40e3, window.WIN_BLACKMAN_HARRIS)
audio_taps = firdes.low_pass(1, CHANNEL_RATE, 16e3, 4e3)

graph = gr.top_block()
graph.connect(
    blocks.file_source(2 * gr.sizeof_short, arguments.recording),
    cuda.interleaved_short_to_complex(vector_input=True, scale_factor=32768),
    cuda.channelizer_ccf(CHANNELS, channel_taps, oversample_rate=2),
    cuda.quadrature_demod_cf(CHANNEL_RATE / (2 * math.pi * DEVIATION), CHANNELS),
    cuda.fir_filter_fff(5, audio_taps, CHANNELS),
    cuda.fm_deemph(CHANNEL_RATE / 5, 75e-6, CHANNELS),
    cuda.rational_resampler_fff(3, 5, channels=CHANNELS),
    blocks.file_sink(CHANNELS * gr.sizeof_float, arguments.audio),
)
graph.run()
cuda.check_errors()
