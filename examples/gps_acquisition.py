#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Searches 2 ms of GPS L1 (complex float32, 4 MS/s) for a satellite's code delay and Doppler."""

import argparse

import numpy as np
from gnuradio import blocks, cuda, gr

RATE = 4e6
PERIOD = 4000  # samples in the 1023 chips of a code
PERIODS = 2
DOPPLERS = np.arange(-5000, 5001, 100)
# By how many chips the second register's sequence is delayed, for PRN 1 to 32 (IS-GPS-200).
G2_DELAYS = (
    *(5, 6, 7, 8, 17, 18, 139, 140, 141, 251, 252, 254, 255, 256, 257, 258),
    *(469, 470, 471, 472, 473, 474, 509, 512, 513, 514, 515, 516, 859, 860, 861, 862),
)


def shift_register(*taps: int) -> list[int]:
    bits = [1] * 10
    while len(bits) < 1023:
        bits.append(sum(bits[-tap] for tap in taps) % 2)
    return bits


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recording")
parser.add_argument("--prn", type=int, default=1, choices=range(1, 33), metavar="1..32")
arguments = parser.parse_args()

second = np.roll(shift_register(2, 3, 6, 8, 9, 10), G2_DELAYS[arguments.prn - 1])
chips = 1 - 2 * (shift_register(3, 10) ^ second)
code = chips[np.arange(PERIOD) * 1023 // PERIOD]
carriers = np.exp(-2j * np.pi * np.outer(DOPPLERS, np.arange(PERIODS * PERIOD)) / RATE)

snapshot_size = PERIODS * PERIOD * gr.sizeof_gr_complex
mixer = cuda.multiply_cc(PERIOD)
power = cuda.integrate_ff(PERIODS, PERIOD)
best_delay = cuda.argmax_fs(PERIOD)
peaks, delays = blocks.vector_sink_f(), blocks.vector_sink_s()

graph = gr.top_block()
graph.connect(cuda.vector_source_c(carriers.ravel().tolist(), False, PERIOD), (mixer, 1))
graph.connect(
    blocks.file_source(snapshot_size, arguments.recording),
    cuda.repeat(snapshot_size, len(DOPPLERS)),
    cuda.vector_to_stream(PERIOD * gr.sizeof_gr_complex, PERIODS),
    mixer,
    cuda.fft_vcc(PERIOD, True, []),
    cuda.multiply_const_vcc(np.fft.fft(code).conj().tolist()),
    cuda.fft_vcc(PERIOD, False, []),
    cuda.complex_to_mag_squared(PERIOD),
    power,
)
graph.connect(power, cuda.max_ff(PERIOD), peaks)
graph.connect(power, best_delay, delays)
graph.connect((best_delay, 1), cuda.null_sink(gr.sizeof_short))
graph.run()
cuda.check_errors()

best = np.argmax(peaks.data())
contrast = peaks.data()[best] / np.median(peaks.data())
print(f"delay={delays.data()[best]} doppler={DOPPLERS[best]} contrast={contrast:.1f}")
