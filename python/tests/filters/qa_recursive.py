# SPDX-License-Identifier: GPL-3.0-or-later
"""Recursive filters and running sums: their precision, their state and their edges."""

import numpy as np
import pytest
from catalog.common import formulas
from catalog.common.values import random_values
from gnuradio import cuda, filter
from streams import assert_close, through


def butterworth(order, cutoff, kind="low"):
    """By the bilinear transform. The cutoff is a fraction of half the sample rate."""
    analog = np.tan(np.pi * cutoff / 2) * 1j * np.exp(1j * np.pi * (np.arange(order) + 0.5) / order)
    feedback = np.poly((1 + analog) / (1 - analog)).real
    sign = 1 if kind == "low" else -1
    forward = np.poly([-sign] * order)
    return forward * np.polyval(feedback, sign) / np.polyval(forward, sign), feedback


def ringing(radius, *angles):
    poles = radius * np.exp(1j * np.array(angles))
    return np.poly([*poles, *poles.conj()]).real


HARD_FILTERS = {
    "a double pole": ([1e-8], np.poly([0.9999] * 2)),
    "two resonances": ([1, 0, -1], ringing(0.9999, 0.01, 1)),
    "a notch": (ringing(1, 0.006), ringing(0.9999, 0.006)),
    "a slow and a fast pole": ([1], np.poly([0.9999, -0.5, 0.3])),
    "a narrow low-pass": butterworth(4, 2e-3),
    "a wide high-pass": butterworth(4, 4e-3, "high"),
    "order 8": butterworth(8, 0.05),
    "order 16": butterworth(16, 0.25),
    "an integrator": ([1], [1, -1]),
    "an oscillator": ([1], ringing(1, 0.3)),
    "a pole that a zero cancels": ([1, 0, 0, 0, -1], [1, -1]),
    "a growing one": ([1], [1, -1.0001]),
    "an echo": ([1], [1, *[0] * 299, -0.9]),
    "long feed-forward": (random_values("f", 40).tolist(), [1, -0.5]),
    "no feed-forward": ([], [1, -0.5]),
}


@pytest.mark.parametrize("name", HARD_FILTERS)
def test_an_iir_filter_follows_the_stock_one_in_float64(name):
    taps = [list(each) for each in HARD_FILTERS[name]]
    values = random_values("f", 200_000) + np.float32(0.5)
    expected = through(filter.iir_filter_ffd(*taps, False), values, "f")
    for pieces in None, [1, 17, 4097, 30_001]:
        actual = through(cuda.iir_filter_ffd(*taps, False), values, "f", pieces=pieces)
        assert_close(actual, expected, 1e-6)


@pytest.mark.parametrize("order", [8, 9])
def test_complex_feedback_on_either_side_of_the_parallel_limit(order):
    taps = [1, 1j], np.poly(0.999 * np.exp(0.3j * np.arange(order))).tolist()
    values = random_values("c", 2 * 30_000).reshape(-1, 2)
    actual = through(cuda.iir_filter_ccz(*taps, False, 2), values).reshape(-1, 2)
    for channel in range(2):
        expected = through(filter.iir_filter_ccz(*taps, False), values[:, channel])
        assert_close(actual[:, channel], expected, 1e-6)


def test_an_unstable_filter_gives_silence_for_silence():
    values = np.r_[np.zeros(100_000), 1, 0, 0].astype("f")
    output = through(cuda.iir_filter_ffd([1], [1, 2, 1]), values, "f")
    assert output.tolist() == [0] * 100_000 + [1, 2, 5]


def test_new_taps_and_a_new_alpha_start_from_rest():
    block = cuda.iir_filter_ffd([1], [1, 1])
    changes = [(2, 2, lambda: block.set_taps([2], [1, 0, 1]))]
    assert through(block, np.ones(5, "f"), "f", changes=changes).tolist() == [1, 2, 2, 2, 4]
    meter = cuda.rms_ff(1)
    changes = [(1, 1, lambda: meter.set_alpha(0.25))]
    assert through(meter, np.float32([9, 2]), "f", changes=changes).tolist() == [9, 1]


@pytest.mark.parametrize("long_form", [False, True])
def test_the_dc_blockers_delay(long_form):
    delays = {module.dc_blocker_cc(10, long_form).group_delay() for module in (cuda, filter)}
    assert delays == {18 if long_form else 9}


@pytest.mark.parametrize(
    ("length", "vlen"),
    [(8, 1), (9, 1), (16, 2), (17, 1), (33, 1), (128, 17), (129, 17), (1000, 1), (2048, 1)]
    + [(2049, 1), (20_001, 1), (512, 3), (513, 3)],
)
def test_a_moving_sum_takes_each_item_once(length, vlen):
    values = random_values("i", 30_011 * vlen)
    sums = np.pad(values.reshape(-1, vlen), ((length, 0), (0, 0))).cumsum(axis=0, dtype=np.int32)
    actual = through(cuda.moving_average_ii(length, 1, vlen=vlen), values, "i")
    assert np.array_equal(actual, (sums[length:] - sums[:-length]).ravel())


@pytest.mark.parametrize("length", [10, 1000, 3000])
def test_a_moving_average_forgets_what_has_left_its_window(length):
    quiet = random_values("c", 20_000)
    values = np.r_[np.float32([1e30, np.nan]), quiet, np.zeros(2 * length, "f")]
    output = through(cuda.moving_average_cc(length, 1), values)
    expected = formulas.resampled(quiet, np.ones(length))
    assert_close(output[length + 1 : 20_002], expected[length - 1 :], 4e-7)
    assert not output[-length:].any()


def test_a_threshold_tells_and_takes_its_state():
    block = cuda.threshold_ff(-1, 1, 0.5)
    assert (block.lo(), block.hi(), block.last_state()) == (-1, 1, 0.5)
    seen = []
    changes = [
        (2, 2, lambda: (seen.append(block.last_state()), block.set_last_state(7))),
        (3, 3, lambda: (block.set_lo(0.5), block.set_hi(3))),
    ]
    output = through(block, np.float32([0, 2, 0, 0, 2]), "f", changes=changes)
    assert (output.tolist(), seen, block.last_state()) == ([0.5, 1, 7, 0, 0], [1], 0)
