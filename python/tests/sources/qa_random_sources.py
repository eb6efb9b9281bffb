# SPDX-License-Identifier: GPL-3.0-or-later
"""Random integers, the fast noise source, and the far tail of Gaussian noise."""

import math

import numpy as np
import pytest
from gnuradio import analog, cuda
from streams import first_of, in_line

RANGES = [
    ("b", 0, 2),
    ("b", 0, 256),
    ("b", -3, 4),
    ("b", 250, 258),
    ("b", 7, 8),
    ("b", 0, 384),
    ("b", 0, 3 << 29),
    ("s", -4, 4),
    ("s", -500, 500),
    ("i", -(2**30), 2**31 - 1),
    ("i", 5, 21),
]


def integers(module, letter, *arguments, count=100_000, most_call=0):
    source = getattr(module, f"random_uniform_source_{letter}")(*arguments)
    if most_call:
        source.set_max_noutput_items(most_call)
    return first_of(source, count, letter)


@pytest.mark.parametrize(("letter", "minimum", "maximum"), RANGES)
def test_random_integers_are_distributed_as_the_stock_blocks(letter, minimum, maximum):
    ours, stock = (integers(module, letter, minimum, maximum, 5) for module in (cuda, analog))
    if letter != "i" or maximum - minimum < 100:
        assert set(ours) == set(stock)
    below = [np.searchsorted(np.sort(values), np.sort(stock)) for values in (ours, stock)]
    assert np.abs(below[0] - below[1]).max() < 2.5 * np.sqrt(2 * len(ours))
    for lag in range(1, 18) if maximum - minimum > 1 else ():
        assert abs(np.corrcoef(ours[:-lag], ours[lag:])[0, 1]) < 5 / np.sqrt(len(ours))


@pytest.mark.parametrize("letter", "bsi")
@pytest.mark.parametrize("maximum", [64, 100])
def test_a_seed_gives_the_same_integers_whatever_the_call_sizes(letter, maximum):
    def stream(seed, most_call=0):
        return integers(cuda, letter, 0, maximum, seed, count=500, most_call=most_call)

    for most_call in 7, 37:
        assert np.array_equal(stream(-42, most_call), stream(-42))
    assert np.mean(stream(1) == stream(2)) < 0.1
    assert np.array_equal(stream(0), stream(0))


@pytest.mark.parametrize("letter", "cfis")
def test_fast_noise_is_the_noise_sources_and_has_a_pool(letter):
    fast = getattr(cuda, f"fastnoise_source_{letter}")(analog.GR_UNIFORM, 1, 7, 3000)
    fast.set_type(analog.GR_GAUSSIAN)
    fast.set_amplitude(900)
    plain = getattr(cuda, f"noise_source_{letter}")(analog.GR_GAUSSIAN, 900, 7)
    assert (fast.type(), fast.amplitude()) == (plain.type(), plain.amplitude())
    assert np.array_equal(first_of(fast, 1000, letter), first_of(plain, 1000, letter))

    pool = fast.samples()
    assert len(pool) == 3000
    assert np.std(pool) == pytest.approx(900, rel=0.06)
    picked, unbiased = (
        {draw() for _ in range(100)} for draw in (fast.sample, fast.sample_unbiased)
    )
    assert len(picked) > 80
    assert picked <= set(pool)
    assert not unbiased <= set(pool)
    assert set(map(abs, unbiased)) <= set(map(abs, pool))


def test_the_gaussian_tail():
    """On a GPU it reaches 6.5 deviations, which 1 value in 25 billion exceeds."""
    on_gpu = cuda.backend() == "cuda"
    size, groups = (2**20, 2**18) if on_gpu else (2**10, 2**13)
    peaks = in_line(
        cuda.noise_source_f(analog.GR_GAUSSIAN, 1, 3),
        cuda.head(4, size * groups),
        cuda.stream_to_vector(4, size),
        cuda.max_ff(size),
    )
    values = first_of(peaks, groups, "f")
    for level in (5, 5.5, 6, 6.25, 6.5) if on_gpu else (3.5, 4, 4.5):
        expected = groups * -math.expm1(-size * math.erfc(level / math.sqrt(2)) / 2)
        assert abs(np.sum(values > level) - expected) < 3 * math.sqrt(expected), level
