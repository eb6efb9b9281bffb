#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""An FX correlator of 16 antennas. It measures their cables' delays, and images two sources."""

import argparse

import numpy as np
from gnuradio import analog, blocks, cuda, filter, gr

ANTENNAS, CHANNELS, LENGTH = 16, 64, 2000
FLUXES = 1.0, 0.5
PIXEL = 0.005  # in direction cosines, and about half of the array's resolution
GRID = np.arange(-20, 21)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1, help="of the array's layout and its cables")
parser.add_argument(
    "--sources", type=int, nargs=4, default=[6, -4, -9, 11], help="x y x y, in pixels"
)
arguments = parser.parse_args()

random = np.random.default_rng(arguments.seed)
places = random.uniform(-40, 40, (ANTENNAS, 2))  # in wavelengths
cables = random.integers(12, size=ANTENNAS)  # in samples
print("planted:", *cables - cables[0])

# The sky: each source is noise, which reaches each antenna at a phase of its own.
graph = gr.top_block()
directions = PIXEL * np.reshape(arguments.sources, (2, 2))
sky = cuda.multiply_matrix_cc(np.exp(2j * np.pi * places @ directions.T).tolist())
for source, flux in enumerate(FLUXES):
    graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, flux**0.5, 1 + source), (sky, source))

taps = filter.firdes.low_pass(1, CHANNELS, 0.5, 0.3)
correlator = cuda.cross_correlator(ANTENNAS, CHANNELS, LENGTH)
for antenna, cable in enumerate(cables):
    receiver = cuda.add_cc()
    graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 2.0, 100 + antenna), (receiver, 1))
    graph.connect(
        (sky, antenna),
        cuda.delay(gr.sizeof_gr_complex, int(cable)),
        receiver,
        cuda.channelizer_ccf(CHANNELS, taps),
        (correlator, antenna),
    )
first, second = np.triu_indices(ANTENNAS)
sums = blocks.vector_sink_c(CHANNELS * len(first))
graph.connect(correlator, cuda.head(gr.sizeof_gr_complex * CHANNELS * len(first), 1), sums)
graph.run()
cuda.check_errors()

# A delay is a slope of phase across the channels, so a peak in their transform.
visibilities = np.reshape(sums.data(), (CHANNELS, -1))
lags = np.abs(np.fft.fft(visibilities[:, :ANTENNAS], axis=0)).argmax(axis=0)
delays = (lags + CHANNELS // 2) % CHANNELS - CHANNELS // 2
print("measured:", *delays)

slopes = np.outer(np.arange(CHANNELS) / CHANNELS, delays[first] - delays[second])
pairs = (visibilities * np.exp(2j * np.pi * slopes)).mean(axis=0) * (first < second)
pixels = np.stack(np.meshgrid(GRID, GRID, indexing="ij"), axis=-1).reshape(-1, 2)
fringes = np.exp(2j * np.pi * PIXEL * pixels @ (places[first] - places[second]).T) * (
    first < second
)
for _ in FLUXES:  # takes the brightest source out of the image, with its sidelobes
    image = (fringes.conj() @ pairs).real / np.count_nonzero(first < second)
    peak = image.argmax()
    print("source:", *pixels[peak], f"{image[peak] / LENGTH * CHANNELS:.2f}")
    pairs = pairs - image[peak] * fringes[peak]
