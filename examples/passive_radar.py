#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""A passive radar: an echo of a broadcast, 20 dB below the noise, on a live range-Doppler map."""

import argparse

import numpy as np
from gnuradio import analog, cuda, gr
from gnuradio.fft import window

RATE = 2e6
BATCH, BATCHES, RANGES = 1024, 128, 96  # a map has that many batches of samples
METRES, HERTZ = 299_792_458 / RATE, RATE / (BATCH * BATCHES)  # of a cell
SAMPLE = gr.sizeof_gr_complex

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--range", type=int, default=60, choices=range(RANGES), metavar="CELL")
parser.add_argument("--doppler", type=int, default=23, choices=range(-64, 64), metavar="CELL")
parser.add_argument("--maps", type=int, help="draw offscreen, and end after this many")
parser.add_argument("--png", help="where to save the last map")
arguments = parser.parse_args()

display = cuda.image_sink_f(RANGES, BATCHES, "Passive radar", headless=arguments.maps is not None)
display.set_x_axis(-BATCHES // 2 * HERTZ, HERTZ)
display.set_x_label("Doppler shift", "Hz")
display.set_y_axis(0, METRES / 1000)
display.set_y_label("Bistatic range", "km")
display.set_intensity_label("Above the noise", "dB")
display.set_intensity_range(0, 30)

# One antenna hears the broadcast. The other hears its echo, some of it directly, and noise.
graph = gr.top_block()
reference, surveillance = cuda.throttle(SAMPLE, RATE), cuda.add_cc()
graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1), reference)
graph.connect(
    reference,
    cuda.delay(SAMPLE, arguments.range),
    cuda.rotator_cc(2 * np.pi * arguments.doppler * HERTZ / RATE),
    cuda.multiply_const_cc(0.1),
    (surveillance, 0),
)
graph.connect(reference, cuda.multiply_const_cc(0.05), (surveillance, 1))
graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=2), (surveillance, 2))

# Each batch is correlated for range, and each range transformed across batches for Doppler.
product = cuda.multiply_conjugate_cc(BATCH)
for port, antenna in enumerate((surveillance, reference)):
    spectra = cuda.fft_vcc(BATCH, True, [])
    graph.connect(antenna, cuda.stream_to_vector(SAMPLE, BATCH), spectra, (product, port))
taper = np.array(window.hann(BATCHES))
graph.connect(
    product,
    cuda.fft_vcc(BATCH, False, []),
    cuda.vector_to_stream(SAMPLE, BATCH),
    cuda.keep_m_in_n(SAMPLE, RANGES, BATCH, 0),
    cuda.matrix_interleaver(SAMPLE, BATCHES, RANGES),
    cuda.stream_to_vector(SAMPLE, BATCHES),
    cuda.fft_vcc(BATCHES, True, taper.tolist(), shift=True),
    cuda.complex_to_mag_squared(BATCHES),
    cuda.nlog10_ff(10, BATCHES, -10 * np.log10(BATCH**3 * taper @ taper)),
    cuda.stream_to_vector(gr.sizeof_float * BATCHES, RANGES),
    cuda.head(gr.sizeof_float * BATCHES * RANGES, arguments.maps or 2**62),
    display,
)
graph.run()
cuda.check_errors()

if arguments.png:
    display.save_png(arguments.png)
cells = np.reshape(display.cells(), (RANGES, BATCHES))
cell, column = divmod(int(cells.argmax()), BATCHES)
print(f"range={cell} doppler={column - BATCHES // 2} level_db={cells.max():.1f}")
