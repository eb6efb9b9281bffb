#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Eight antennas find two emitters within one beamwidth (13 degrees), and hear each alone."""

import argparse
from typing import Any

import numpy as np
from gnuradio import analog, blocks, cuda, gr

ANTENNAS, LENGTH = 8, 100_000
TONES = 0.11, 0.13  # of the sample rate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--angles", type=float, nargs=2, default=[10, 16], help="from broadside")
true_angles = parser.parse_args().angles


def steering(degrees: Any) -> Any:
    """By antenna and angle, for a line of antennas half a wavelength apart."""
    return np.exp(1j * np.pi * np.outer(np.arange(ANTENNAS), np.sin(np.radians(degrees))))


def listen(block: Any, vlen: int, items: int) -> Any:
    """Connects the antennas to `block`, and returns the first items of each of its outputs."""
    graph, air = gr.top_block(), cuda.multiply_matrix_cc(steering(true_angles).tolist())
    for emitter, tone in enumerate(TONES):
        graph.connect(cuda.sig_source_c(1, analog.GR_COS_WAVE, tone, 1), (air, emitter))
    for antenna in range(ANTENNAS):
        receiver = cuda.add_cc()
        graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, 1 + antenna), (receiver, 1))
        graph.connect((air, antenna), receiver, (block, antenna))
    sinks = [blocks.vector_sink_c(vlen) for _ in range(block.output_signature().min_streams())]
    for port, sink in enumerate(sinks):
        graph.connect((block, port), cuda.head(gr.sizeof_gr_complex * vlen, items), sink)
    graph.run()
    cuda.check_errors()
    return np.array([sink.data() for sink in sinks])


pairs = np.triu_indices(ANTENNAS)
covariance = np.zeros((ANTENNAS, ANTENNAS), complex)
covariance[pairs] = listen(cuda.cross_correlator(ANTENNAS, 1, LENGTH), len(pairs[0]), 1)[0]

# MUSIC: an emitter's direction is at right angles to all that is only noise.
noise_space = np.linalg.eigh(covariance, UPLO="U")[1][:, : -len(TONES)]
trials = np.arange(-90, 90, 0.05)
in_noise = np.linalg.norm(noise_space.conj().T @ steering(trials), axis=0)
dips = np.flatnonzero((in_noise < np.roll(in_noise, 1)) & (in_noise < np.roll(in_noise, -1)))
found = np.sort(trials[dips[np.argsort(in_noise[dips])[: len(TONES)]]])

# Each beam has a null on the other emitter.
beams = listen(cuda.beamformer(np.linalg.pinv(steering(found))[:, :, None]), 1, LENGTH)
heard = np.abs(beams @ np.exp(-2j * np.pi * np.outer(np.arange(LENGTH), TONES)))
for angle, levels in zip(found, 20 * np.log10(heard), strict=True):
    print(f"angle={angle:.2f} tone={TONES[levels.argmax()]} rejection_db={np.ptp(levels):.0f}")
