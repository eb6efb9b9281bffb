#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Pulse-Doppler radar: finds an echo, planted 25 dB below the noise, in 128 chirped pulses."""

import argparse

import numpy as np
from gnuradio import analog, blocks, cuda, gr
from gnuradio.fft import window

PULSES = 128
INTERVAL = 4096  # samples from pulse to pulse
CHIRP = np.exp(0.8j * np.pi * (np.arange(1000) - 500) ** 2 / 1000)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--range", type=int, default=1234, help="the echo's delay, in samples")
parser.add_argument("--doppler", type=int, default=-17, help="its Doppler bin, from -64 to 63")
arguments = parser.parse_args()
if not 0 <= arguments.range <= INTERVAL - len(CHIRP):
    parser.error(f"--range must be from 0 to {INTERVAL - len(CHIRP)}")

echo = np.zeros(INTERVAL, complex)
echo[arguments.range : arguments.range + len(CHIRP)] = CHIRP * 10 ** (-25 / 20)

antenna = cuda.add_cc()
power = cuda.complex_to_mag_squared(PULSES)
best_doppler = cuda.argmax_fs(PULSES)
peaks, dopplers = blocks.vector_sink_f(), blocks.vector_sink_s()

graph = gr.top_block()
graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1), (antenna, 1))
graph.connect(
    cuda.vector_source_c(echo.tolist(), repeat=True),
    cuda.rotator_cc(2 * np.pi * arguments.doppler / (PULSES * INTERVAL)),
    antenna,
    cuda.fir_filter_ccc(1, CHIRP[::-1].conj().tolist()),
    cuda.skiphead(gr.sizeof_gr_complex, len(CHIRP) - 1),
    cuda.head(gr.sizeof_gr_complex, PULSES * INTERVAL),
    cuda.matrix_interleaver(gr.sizeof_gr_complex, PULSES, INTERVAL),
    cuda.stream_to_vector(gr.sizeof_gr_complex, PULSES),
    cuda.fft_vcc(PULSES, True, window.hamming(PULSES), shift=True),
    power,
)
graph.connect(power, cuda.max_ff(PULSES), peaks)
graph.connect(power, best_doppler, dopplers)
graph.connect((best_doppler, 1), cuda.null_sink(gr.sizeof_short))
graph.run()
cuda.check_errors()

best = np.argmax(peaks.data())
print(f"range={best} doppler={dopplers.data()[best] - PULSES // 2}")
