# SPDX-License-Identifier: GPL-3.0-or-later
"""Calls so large that each overlaps with the one before, on a stream of its own."""

import math

import numpy as np
import pytest
from cases import CASES, make_twin
from catalog.common.values import KINDS, random_values
from catalog.filters.channelizer import channelizer_case
from catalog.filters.fir import fir_case, translating_case
from gnuradio import cuda
from streams import assert_close, flow, in_line, item_size, through

# A quarter of the largest preferred ring.
CALL_BYTES = 2**25 if cuda.backend() == "cuda" else 2**20
CALLS = 6
PERIOD = 32_000  # of the input, and of the translating filter's mixer
EVERY = 211

NAMES = ["multiply_const_cc", "complex_to_mag", "short_to_float", "quadrature_demod_cf"]
NAMES += ["moving_average_cc", "phase_modulator_fc"]
LARGE = [
    *(next(case for case in CASES if case.name == name) for name in NAMES),
    fir_case("fir_filter", "ccf", 9),
    fir_case("fir_filter", "fff", 700, decimation=2),
    fir_case("fir_filter", "ccf", 3, decimation=200),
    fir_case("interp_fir_filter", "fff", 20, interpolation=2, channels=2),
    fir_case("rational_resampler", "ccf", 60, 3, 5),
    translating_case("scf", 241, 10),
    channelizer_case(64, hop=64, length=256),
]


@pytest.mark.parametrize("case", LARGE, ids=str)
def test_overlapping_calls(case):
    """The input repeats, so the host can tell each output from those of three periods."""
    block = getattr(cuda, case.name)(**case.arguments)
    in_letter, out_letter = case.ports.split(">")
    in_size, out_size = item_size(block.input_signature()), item_size(block.output_signature())
    call = math.ceil(CALL_BYTES / (in_size * case.stride + out_size))
    block.set_output_multiple(call)
    period = random_values(in_letter, PERIOD * in_size // KINDS[in_letter]().itemsize)
    chain = [
        cuda.repeat(period.nbytes, math.ceil(CALLS * call * case.stride / PERIOD) + 1),
        cuda.vector_to_stream(in_size, PERIOD),
        block,
        cuda.keep_one_in_n(out_size, EVERY),
    ]
    output = flow(in_line(*chain), [period], out_letter)[0]
    assert output.items >= CALLS * call // EVERY > 0

    thrice = np.tile(period, 3)
    known = case.formula(thrice) if case.formula else through(make_twin(case), thrice, out_letter)
    known = known.reshape(-1, out_size // output.values.itemsize)
    items, out_period = np.arange(1, output.items + 1) * EVERY - 1, round(PERIOD / case.stride)
    expected = known[np.minimum(items, out_period + items % out_period)].ravel()
    assert_close(output.values, expected, case.tolerance, case.period)
