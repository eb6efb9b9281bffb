#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""A two-antenna correlator. The sky is noise, and reaches the second antenna DELAY samples late.

It prints the phase of each of the 4096 bins, in radians: 2 pi * bin * DELAY / 4096.
"""

import argparse

from gnuradio import analog, blocks, cuda, gr
from gnuradio.fft import window

BINS = 4096
FRAMES = 256

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("delay", type=int)

sky = cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1)
product = cuda.multiply_conjugate_cc(BINS)
phases = blocks.vector_sink_f(BINS)

graph = gr.top_block()
for antenna, delay in enumerate((0, parser.parse_args().delay)):
    graph.connect(
        sky,
        cuda.delay(gr.sizeof_gr_complex, delay),
        cuda.stream_to_vector(gr.sizeof_gr_complex, BINS),
        cuda.fft_vcc(BINS, True, window.hann(BINS)),
        (product, antenna),
    )
graph.connect(
    product,
    cuda.integrate_cc(FRAMES, BINS),
    cuda.complex_to_arg(BINS),
    cuda.head(BINS * gr.sizeof_float, 1),
    phases,
)
graph.run()
cuda.check_errors()
print(*phases.data(), sep="\n")
