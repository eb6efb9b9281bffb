# SPDX-License-Identifier: GPL-3.0-or-later
"""The channel models: equal to the stock ones where they are steady, and alike where random."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import analog, channels, cuda
from streams import assert_close, first_of, flow, through

MULTIPATH = [1, 0.3j, -0.2, 0.1 + 0.1j]
pytestmark = pytest.mark.usefixtures("smallest_rings")


def ones(count):
    return np.ones(count, np.complex64)


def autocorrelation(values, lags):
    return np.array([np.mean(values[lag:] * values[: len(values) - lag].conj()) for lag in lags])


@pytest.mark.parametrize("block_tags", [False, True])
@pytest.mark.parametrize("steady", [(0, 1, [1]), (1 / 64, 1.001, MULTIPATH), (-1 / 8, 0.75, [2j])])
def test_a_channel_without_noise_is_the_stock_one(steady, block_tags):
    models = [module.channel_model(0, *steady, 1, block_tags) for module in (cuda, channels)]
    ours, stock = (
        flow(model, [random_values("c", 20_000)], "c", [1, 997, 13], tag_every=1700)[0]
        for model in models
    )
    assert 0 <= ours.items - stock.items < 8  # the stock mixer has an output multiple
    assert_close(ours.values[: stock.items], stock.values, 2e-5)
    assert ours.tags == stock.tags
    assert bool(ours.tags) != block_tags


def test_a_channels_noise_is_the_noise_sources_whatever_the_call_sizes():
    signal = random_values("c", 3000)
    clean = through(cuda.channel_model(0, 0.01, 1.001, MULTIPATH), signal)
    noise = first_of(cuda.noise_source_c(analog.GR_GAUSSIAN, 0.5, 9), len(clean))
    for pieces in None, [1, 2, 61, 300]:
        noisy = through(cuda.channel_model(0.5, 0.01, 1.001, MULTIPATH, 9), signal, pieces=pieces)
        assert_close(noisy, clean + noise, 1e-6)


def test_a_channels_noise_has_the_stock_power_and_repeats_with_the_default_seed():
    first, second, stock = (
        through(module.channel_model(3), 0 * ones(100_000)) for module in (cuda, cuda, channels)
    )
    assert first.std() == pytest.approx(stock.std(), rel=0.03)
    assert np.array_equal(first, second)


def test_a_channel_follows_its_setters():
    ours, stock, signal = cuda.channel_model(noise_seed=4), channels.channel_model(), ones(500)
    for model in ours, stock:
        model.set_noise_voltage(0.5)
        model.set_frequency_offset(0.01)
        model.set_timing_offset(1.01)
        model.set_taps([2j])
    for getter in "noise_voltage", "frequency_offset", "timing_offset", "taps":
        assert getattr(ours, getter)() == getattr(stock, getter)()
    expected = through(cuda.channel_model(0.5, 0.01, 1.01, [2j], 4), signal)
    assert_close(through(ours, signal), expected, 1e-6)


def test_a_channels_phase_goes_on_when_its_frequency_changes():
    model = cuda.channel_model(0, 0.013)
    values = through(
        model, ones(400), changes=[(200, 150, lambda: model.set_frequency_offset(-0.1))]
    )
    steps = np.round(np.angle(values[1:] / values[:-1]) / (2 * np.pi), 5)
    assert steps[np.flatnonzero(np.diff(steps, prepend=1))] == pytest.approx([0.013, -0.1])


@pytest.mark.parametrize("arguments", [(8, 0.01, False, 4, 1), (3, 0.02, True, 1, 2)])
def test_fading_begins_as_the_stock_blocks_does(arguments):
    models = [module.fading_model(*arguments) for module in (cuda, channels)]
    for getter in "fDTs", "K", "step":
        assert getattr(models[0], getter)() == pytest.approx(getattr(models[1], getter)(), rel=1e-5)
    assert_close(*(through(model, random_values("c", 200)) for model in models), 0.02)


def test_fading_has_clarkes_spectrum_and_rayleighs_distribution():
    doppler, lags = 0.05, np.arange(0, 60, 3)
    gains = through(cuda.fading_model(16, doppler, False, seed=3), ones(600_000))
    arrivals = np.cos(np.linspace(0, np.pi, 1000, endpoint=False))
    bessel = np.cos(2 * np.pi * doppler * np.outer(lags, arrivals)).mean(axis=1)
    assert np.abs(autocorrelation(gains, lags).real - bessel).max() < 0.02
    for power in 0.01, 0.1, 1, 3:
        assert np.mean(np.abs(gains) ** 2 < power) == pytest.approx(-np.expm1(-power), rel=0.1)


def test_rician_fading_is_distributed_as_the_stock_blocks():
    ours, stock = (
        np.abs(through(module.fading_model(8, 0.05, True, 3, 7), ones(200_000)))
        for module in (cuda, channels)
    )
    shares = np.linspace(0.02, 0.98, 25)
    assert_close(np.quantile(ours, shares), np.quantile(stock, shares), 0.01)


@pytest.mark.parametrize("step", [0, 0.004, -1])
def test_fading_is_smooth_and_the_same_whatever_the_call_sizes(step):
    """The larger steps take it through several sweeps."""

    def gains(pieces):
        model = cuda.fading_model(5, 0.001, seed=1)
        model.set_step(step)
        assert model.step() == pytest.approx(step)
        return through(model, ones(20_000), pieces=pieces)

    whole = gains(None)
    assert_close(gains([1, 12, 1013, 7]), whole, 1e-6)
    assert np.abs(np.diff(whole)).max() < 2 * np.pi * 0.001 * 2


def test_fading_goes_on_smoothly_at_a_new_speed():
    model = cuda.fading_model(8, 0.002, False)
    model.set_step(-0.01)
    changes = [(9000, 9000, lambda: model.set_fDTs(0.0002))]
    slopes = np.abs(np.diff(through(model, ones(100_000), changes=changes))) / (2 * np.pi)
    assert slopes[8999] < 0.0002 * 4
    for part, doppler in (slopes[:8999], 0.002), (slopes[8999:], 0.0002):
        assert np.sqrt(np.mean(part**2)) == pytest.approx(doppler / np.sqrt(2), rel=0.25)


def test_phase_noise_has_the_stock_blocks_spectrum_whatever_the_call_sizes():
    ours, stock = (
        np.angle(through(module.impairments(6), ones(400_000))) for module in (cuda, channels)
    )
    assert_close(*(autocorrelation(each, range(0, 400, 50)) for each in (ours, stock)), 0.1)
    in_pieces = through(cuda.impairments(6), ones(3000), pieces=[1, 2, 333])
    assert_close(np.angle(in_pieces), ours[:3000], 1e-5)


def test_impairments_go_on_through_a_long_call():
    count = 2**21 + 1000
    whole = cuda.impairments(6, 3, freq_offset=0.001)
    whole.set_output_multiple(count)
    expected = through(cuda.impairments(6, 3, freq_offset=0.001), ones(count))
    assert_close(through(whole, ones(count)), expected, 1e-5)


@pytest.mark.parametrize("alpha", [0.001, 0.3])
def test_amplitude_balance_is_the_stock_blocks(alpha):
    values = (random_values("c", 30_000).view(np.float32).reshape(-1, 2) * [1, 5]).astype("f")
    blocks = [module.amp_bal(0.9) for module in (cuda, channels)]
    for block in blocks:
        block.set_alpha(alpha)
        assert block.get_alpha() == alpha
    ours, stock = (flow(each, [values], "c", [1, 997], tag_every=1700)[0] for each in blocks)
    assert_close(ours.values, stock.values, 2e-6)
    assert ours.tags == sorted(set(stock.tags))
