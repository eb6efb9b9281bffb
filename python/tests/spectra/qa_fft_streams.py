# SPDX-License-Identifier: GPL-3.0-or-later
"""Long streams through the blocks that use cuFFT, which makes a plan for each new size of call.

A plan that runs before it is set up shows itself seldom, and mostly on a GPU that several processes
share. GR_CUDA_FFT_STREAMS sets the number of streams.
"""

import os

import numpy as np
import pytest
from catalog.common.values import random_values
from catalog.filters.channelizer import channelizer_case
from catalog.spectra import fft_case, power_spectrum_case
from gnuradio import cuda
from streams import assert_close, in_line, item_size, through

CASES = [
    fft_case("c", 4096, forward=True, windowed=False, shift=False),
    fft_case("c", 1009, forward=False, windowed=False, shift=False),
    fft_case("c", 16384, forward=True, windowed=True, shift=True),
    fft_case("c", 10007, forward=True, windowed=False, shift=False),
    fft_case("f", 1000, forward=True, windowed=True, shift=False),
    fft_case("f", 127, forward=False, windowed=False, shift=False),
    power_spectrum_case(16384, overlap=0, averages=1),
    power_spectrum_case(1021, overlap=0, averages=1),
    channelizer_case(1024, hop=1024, length=1024),
    channelizer_case(257, hop=257, length=257),
]
STREAMS = int(os.environ.get("GR_CUDA_FFT_STREAMS", len(CASES)))
POINTS = 2**25 if cuda.backend() == "cuda" else 2**20
FRAMES = 16


@pytest.mark.parametrize("number", range(STREAMS))
def test_a_long_stream_in_calls_of_changing_size(number):
    """The device repeats each frame and sums its results, so the host has little to do."""
    case, random = CASES[number % len(CASES)], np.random.default_rng(number)
    size = case.arguments.get("fft_size") or case.arguments["numchans"]
    in_letter, out_letter = case.ports.split(">")
    values = random_values(in_letter, FRAMES * size, seed=number)
    most_repeats = min(POINTS // len(values), 1000)  # so that one wrong frame shows in their sum
    repeats = int(random.integers(most_repeats // 2, most_repeats, endpoint=True))

    block = getattr(cuda, case.name)(**case.arguments)
    chain = [cuda.repeat(size * values.itemsize, repeats)]
    if item_size(block.input_signature()) == values.itemsize:
        chain.append(cuda.vector_to_stream(values.itemsize, size))
    chain += [block, getattr(cuda, f"integrate_{out_letter * 2}")(repeats, size)]
    sums = through(in_line(*chain), values, out_letter, pieces=random.permutation(5).tolist())
    assert_close(case.compared(sums / repeats), case.formula(values), 1e-5)
