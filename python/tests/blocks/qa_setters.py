# SPDX-License-Identifier: GPL-3.0-or-later
"""Setters and messages, before a run and in the middle of one."""

import threading

import numpy as np
import pmt
import pytest
from catalog import ALL_BLOCKS
from catalog.common.values import random_values
from gnuradio import cuda
from streams import assert_close, flow, post, through

SETTERS = [
    (
        block.name.format(each.suffix),
        each.before,
        each.method,
        each.arguments,
        each.after,
        (each.ports or block.ports_of(each.suffix)).split(">"),
    )
    for block in ALL_BLOCKS
    for each in block.setters
]
each_setter = pytest.mark.parametrize(
    ("name", "before", "setter", "arguments", "after", "letters"),
    SETTERS,
    ids=[f"{row[0]}.{row[2]}" for row in SETTERS],
)


@each_setter
def test_a_setter_takes_effect_between_two_items(name, before, setter, arguments, after, letters):
    make = getattr(cuda, name)
    values = random_values(letters[0], 2400)
    old, new = (flow(make(*each), [values], letters[1])[0] for each in (before, after))
    block = make(*before)
    half = old.items // 2
    change = (half, half, lambda: getattr(block, setter)(*arguments))
    expected = np.concatenate([np.split(old.values, 2)[0], np.split(new.values, 2)[1]])
    assert_close(through(block, values, letters[1], changes=[change]), expected, 1e-6)


@each_setter
def test_setters_race_with_work(name, before, setter, arguments, after, letters):
    make = getattr(cuda, name)
    values = random_values(letters[0], 48_000)
    block, finished = make(*after), threading.Event()

    def keep_setting():
        while not finished.wait(0.0002):
            getattr(block, setter)(*arguments)

    setting = threading.Thread(target=keep_setting)
    setting.start()
    try:
        actual = through(block, values, letters[1], pieces=[997])
    finally:
        finished.set()
        setting.join()
    assert_close(actual, through(make(*after), values, letters[1]), 1e-6)


def test_getters():
    assert cuda.multiply_const_cc(2j).k() == 2j
    assert cuda.add_const_vii([1, 2]).k() == [1, 2]
    assert (cuda.float_to_uchar(1, 2, 3).scale(), cuda.float_to_uchar(1, 2, 3).bias()) == (2, 3)
    assert (cuda.moving_average_cc(3, 2j).length(), cuda.moving_average_cc(3, 2j).scale()) == (
        3,
        2j,
    )
    assert (cuda.delay(4, 7).dly(), cuda.repeat(4, 7).interpolation()) == (7, 7)
    assert cuda.quadrature_demod_cf(3).gain() == 3
    assert cuda.fft_filter_ccf(2, [1], 3).nthreads() == cuda.fft_vcc(4, True, [], 0, 3).nthreads()
    assert cuda.interp_fir_filter_fff(3, [1, 2, 3, 4]).taps() == [1, 2, 3, 4, 0, 0]
    assert cuda.fft_vcc(4, False, []).set_window([1]) is False
    assert cuda.add_vcc is cuda.add_cc


@pytest.mark.parametrize(
    "wrap",
    [lambda _, value: value, lambda key, value: (key, value), lambda key, value: {key: value}],
)
@pytest.mark.parametrize(
    ("make", "port", "getter"),
    [
        (lambda: cuda.delay(8, 1), "dly", "dly"),
        (lambda: cuda.repeat(8, 1), "interpolation", "interpolation"),
        (lambda: cuda.freq_xlating_fir_filter_ccf(1, [1], 0, 10), "freq", "center_freq"),
    ],
)
def test_a_message_sets_a_value_and_a_bad_one_is_ignored(make, port, getter, wrap):
    block = make()
    for value in 3, "many":
        message = wrap(port, value)
        is_pair = isinstance(message, tuple)
        post(block, port, pmt.cons(*map(pmt.to_pmt, message)) if is_pair else pmt.to_pmt(message))
    assert len(through(block, np.ones(10, np.complex64))) >= 10
    assert getattr(block, getter)() == 3
