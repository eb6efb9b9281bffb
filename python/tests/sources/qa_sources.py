# SPDX-License-Identifier: GPL-3.0-or-later
"""The sources."""

import math

import numpy as np
import pmt
import pytest
from gnuradio import analog, cuda
from streams import assert_close, first_of, flow, post, tag_at

NOISES = [
    *[(letter, kind) for letter in "cfsi" for kind in (analog.GR_UNIFORM, analog.GR_GAUSSIAN)],
    ("f", analog.GR_LAPLACIAN),
    ("f", analog.GR_IMPULSE),
]


def test_null_source_gives_zeros_on_every_output():
    for output in flow(cuda.null_source(8), [], "cc", first=100_003):
        assert np.array_equal(output.values, np.zeros(100_003))


@pytest.mark.parametrize(("letter", "kind"), NOISES)
def test_noise_is_distributed_as_the_stock_blocks(letter, kind):
    sources = [getattr(module, f"noise_source_{letter}")(kind, 300, 5) for module in (cuda, analog)]
    assert len({(source.type(), source.amplitude()) for source in sources}) == 1
    ours, stock = (first_of(source, 400_000, letter) for source in sources)
    if letter == "c":
        ours, stock = ours.view(np.float32), stock.view(np.float32)
    below = [np.searchsorted(np.sort(values), np.sort(stock)) for values in (ours, stock)]
    kolmogorov_smirnov = np.abs(below[0] - below[1]).max() / len(ours)
    assert kolmogorov_smirnov < 2.5 * np.sqrt(2 / len(ours))
    assert ours.std() == pytest.approx(stock.std(), rel=0.15 if kind == analog.GR_IMPULSE else 0.01)
    for lag in range(1, 9):
        assert abs(np.corrcoef(ours[:-lag], ours[lag:])[0, 1]) < 5 / np.sqrt(len(ours))


@pytest.mark.parametrize(("letter", "kind"), NOISES[:-1])
def test_a_seed_gives_the_same_noise_whatever_the_call_sizes(letter, kind):
    def noise(seed, most_call=0):
        source = getattr(cuda, f"noise_source_{letter}")(kind, 5000, seed)
        if most_call:
            source.set_max_noutput_items(most_call)
        return first_of(source, 1000, letter)

    for most_call in (1, 2, 7, 301):
        assert np.array_equal(noise(42, most_call), noise(42))
    assert np.mean(noise(42) == noise(42 + 2**32)) < 0.01
    assert np.mean(noise(0) == noise(0)) < 0.01


def test_noise_setters_take_effect():
    source = cuda.noise_source_c(analog.GR_GAUSSIAN, 1, 9)
    source.set_type(analog.GR_UNIFORM)
    source.set_amplitude(4)
    expected = first_of(cuda.noise_source_c(analog.GR_UNIFORM, 4, 9), 100)
    assert np.array_equal(first_of(source, 100), expected)


def test_a_signal_source_follows_its_setters_and_commands():
    expected = first_of(cuda.sig_source_f(100, analog.GR_TRI_WAVE, 3, 2, 0.5, 1), 100, "f")
    by_setters = cuda.sig_source_f(1, analog.GR_CONST_WAVE, 0, 0)
    by_messages = cuda.sig_source_f(100, analog.GR_TRI_WAVE, 0, 0)
    settings = {"sampling_freq": 100, "waveform": analog.GR_TRI_WAVE, "frequency": 3}
    for name, value in (settings | {"amplitude": 2, "offset": 0.5, "phase": 1}).items():
        getattr(by_setters, f"set_{name}")(value)
        assert getattr(by_setters, name)() == pytest.approx(value)
    post(by_messages, "cmd", pmt.to_pmt({"freq": 3.0, "ampl": 2, "colour": 1, "offset": 0.5}))
    post(by_messages, "cmd", pmt.intern("nonsense"))
    post(by_messages, "cmd", pmt.cons(pmt.intern("phase"), pmt.from_double(1)))
    for source in by_setters, by_messages:
        assert np.array_equal(first_of(source, 100, "f"), expected)


def test_a_square_wave_with_a_whole_period_keeps_its_edges():
    values = first_of(cuda.sig_source_f(10, analog.GR_SQR_WAVE, 1, 1), 100_000, "f")
    assert np.array_equal(values, np.arange(100_000) % 10 >= 5)


@pytest.mark.parametrize("most_call", [1, 1000])
def test_a_vector_source_repeats_its_tags(most_call):
    source = cuda.vector_source_f(range(10), True, 2, [tag_at(1, "a", 1), tag_at(4, "b", 2)])
    source.set_max_noutput_items(most_call)
    tags = flow(source, [], "f", first=12)[0].tags
    assert tags == [(1, "a", 1), (4, "b", 2), (6, "a", 1), (9, "b", 2), (11, "a", 1)]


def test_a_vector_source_rewinds_and_takes_new_data():
    source = cuda.vector_source_i([1, 2, 3])
    assert first_of(source, 9, "i").tolist() == [1, 2, 3]
    assert first_of(source, 9, "i").tolist() == []
    source.rewind()
    assert first_of(source, 9, "i").tolist() == [1, 2, 3]
    source.set_repeat(True)
    assert first_of(source, 4, "i").tolist() == [1, 2, 3, 1]
    source.set_data([7, 8])
    assert first_of(source, 3, "i").tolist() == [7, 8, 7]
    source.set_data([])
    assert first_of(source, 3, "i").tolist() == []


@pytest.mark.parametrize("rate", [0, -8, math.inf])
def test_a_constant_source_takes_any_rate(rate):
    for module in cuda, analog:
        source = module.sig_source_f(rate, analog.GR_CONST_WAVE, 0, 0, 5)
        source.set_sampling_freq(rate)
        source.set_frequency(rate)
        assert source.sampling_freq() == rate
        assert first_of(source, 100, "f").tolist() == [5] * 100


def test_a_wave_stands_still_at_a_rate_of_0_and_runs_backwards_below():
    for rate, turns in (0, 0), (math.inf, 0), (-8, -1 / 8):
        values = first_of(cuda.sig_source_c(rate, analog.GR_COS_WAVE, 1, 1), 100)
        assert_close(values, np.exp(2j * np.pi * turns * np.arange(100)), 1e-6)
