# SPDX-License-Identifier: GPL-3.0-or-later
"""A window of zeros gives exactly 0 in every form of filter: squelches rely on it."""

import numpy as np
import pytest
from catalog.common.values import random_values
from catalog.filters.channelizer import channelizer_case
from catalog.filters.fir import fir_case, translating_case
from gnuradio import analog, cuda, filter
from streams import assert_close, bursts, in_line, through

# On a GPU: each size of the FFT form with one part and with several, then the other forms.
CASES = [
    *(
        fir_case("fir_filter", kinds, length, decimation=decimation, channels=channels)
        for kinds in ("fff", "ccf", "ccc")
        for length, decimation, channels in (
            (64, 1, 1),
            (1500, 1, 1),
            (4096, 3, 1),
            (9000, 1, 1),
            (700, 2, 3),
            (9, 1, 1),
        )
    ),
    fir_case("fft_filter", "ccc", 28),
    fir_case("fft_filter", "fff", 40_000, decimation=7, channels=2),
    fir_case("fir_filter", "ccf", 3, decimation=300),
    fir_case("interp_fir_filter", "ccf", 200, interpolation=4),
    fir_case("rational_resampler", "ccf", 1000, decimation=2),
    fir_case("rational_resampler", "fff", 240, 3, 5, channels=3),
    *(translating_case(kinds, 600, 2) for kinds in ("ccf", "fcc", "scf")),
    channelizer_case(64, hop=64, length=1024),
    channelizer_case(7, hop=7, length=70),
    channelizer_case(100, hop=50, length=400),
]


def silent_outputs(case, values):
    """Which outputs have only zeros in their windows."""
    counter = {**case.formula.keywords, "taps": np.ones(len(case.arguments["taps"]))}
    if "turns" in counter:
        counter["turns"] = 0
    sounds = np.abs(case.formula.func(values != 0, **counter))
    if "hop" in counter:  # channel 0 has the plain sum
        channels = counter["channels"]
        return np.repeat(sounds[::channels] < 0.5, channels)
    return sounds < 0.5


@pytest.mark.parametrize("case", CASES, ids=str)
def test_windows_of_zeros(case):
    in_letter, out_letter = case.ports.split(">")
    window = len(case.arguments["taps"]) // case.arguments.get("interpolation", 1)
    items = 60_000 + 5 * window
    channels = [
        bursts(random_values(in_letter, items, seed), window, seed)
        for seed in range(case.arguments.get("channels", 1))
    ]
    values = np.stack(channels, axis=1).ravel()
    silent, expected = silent_outputs(case, values), case.formula(values)
    assert 0 < np.count_nonzero(silent) < len(silent)
    for pieces in None, [20_011, 1, 4099, 257]:
        block = getattr(cuda, case.name)(**case.arguments)
        output = through(block, values, out_letter, pieces=pieces)
        assert_close(output, expected, case.tolerance)
        assert np.count_nonzero(output[silent]) == 0


@pytest.mark.parametrize("transition", [0.2, 0.021, 0.002])
def test_a_demodulator_behind_a_filter_is_silent_between_bursts(transition):
    values = np.zeros(200_000, np.complex64)
    for start in range(20_000, len(values), 40_000):
        values[start : start + 8000] = np.exp(0.05j * np.arange(8000))
    taps = filter.firdes.low_pass(1, 1, 0.1, transition)
    ours = through(in_line(cuda.fir_filter_ccf(1, taps), cuda.quadrature_demod_cf(1)), values, "f")
    stock = through(
        in_line(filter.fir_filter_ccf(1, taps), analog.quadrature_demod_cf(1)), values, "f"
    )
    gaps = np.convolve(values != 0, np.ones(len(taps)))[: len(values)] == 0
    assert np.count_nonzero(gaps) > 150_000
    assert ours[gaps].tolist() == stock[gaps].tolist() == [0] * np.count_nonzero(gaps)
    assert_close(ours[22_000:28_000], stock[22_000:28_000], 1e-3)


@pytest.mark.parametrize("alpha", [0.1, 0.001])
def test_a_single_pole_filter_comes_to_rest(alpha):
    burst = np.r_[np.ones(100), np.zeros(200_000)].astype("f")
    output = through(cuda.single_pole_iir_filter_ff(alpha), burst, "f")
    assert output[200] > 0
    assert not output[150_000:].any()
