# SPDX-License-Identifier: GPL-3.0-or-later
"""A GPU splits these frames into parts, for the FFT that it does inside a kernel."""

import pytest
from catalog.common.values import random_values
from catalog.spectra import power_spectrum_case
from gnuradio import cuda
from streams import assert_close, in_line, through


@pytest.mark.parametrize("frames_at_once", [1, 7])
@pytest.mark.parametrize(
    ("size", "overlap", "averages"), [(16_384, 0, 1), (32_768, 1001, 2), (65_536, 0, 5)]
)
def test_a_long_spectrum(size, overlap, averages, frames_at_once):
    case, values = power_spectrum_case(size, overlap, averages), random_values("c", 14 * size)
    gather = cuda.copy(8)
    gather.set_output_multiple(frames_at_once * size)
    actual = through(in_line(gather, cuda.power_spectrum(**case.arguments)), values, "f")
    assert_close(case.compared(actual), case.formula(values).ravel(), case.tolerance)
