# SPDX-License-Identifier: GPL-3.0-or-later
"""Symbol tables, and constellations of every class."""

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values
from catalog.digital.symbols import in_eighths, scattered, tabled
from gnuradio import blocks, cuda, digital, gr
from streams import assert_close, first_of, flow, in_line, post, through

SQUARE = [-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j]
CONSTELLATIONS = {
    "bpsk": digital.constellation_bpsk,
    "qpsk": digital.constellation_qpsk,
    "dqpsk": digital.constellation_dqpsk,
    "8psk": digital.constellation_8psk,
    "8psk_natural": digital.constellation_8psk_natural,
    "16qam": digital.constellation_16qam,
    "psk 2": lambda: digital.psk_constellation(2),
    "psk 4": lambda: digital.psk_constellation(4),
    "psk 32": lambda: digital.psk_constellation(32),
    "rect 256": lambda: digital.qam_constellation(256),
    "rect 3 by 5": lambda: digital.constellation_rect(SQUARE, [], 4, 3, 5, 0.7, 0.3),
    "rect 2 by 1": lambda: digital.constellation_rect([-1, 1], [], 2, 2, 1, 2, 2),
    "expl_rect": lambda: digital.constellation_expl_rect(SQUARE, [], 4, 2, 2, 1, 1, [3, 3, 0, 1]),
    "calcdist": lambda: digital.constellation_calcdist(SQUARE, [2, 0, 3, 1], 4, 1),
    "calcdist 70": lambda: scattered(70),
}
each_constellation = pytest.mark.parametrize("make", CONSTELLATIONS.values(), ids=CONSTELLATIONS)


def near_boundaries(constellation):
    """A grid of the points' midpoints on each axis, and the floats next to them."""
    levels = np.unique(np.array(constellation.points(), np.complex64).view(np.float32))[:17]
    middles = np.append((levels[1:] + levels[:-1]) / 2, np.float32(0))
    line = np.concatenate([middles, *(np.nextafter(middles, np.float32(end)) for end in (-9, 9))])
    line = line[(np.abs(line) > 1e-20) | (line == 0)]  # the stock 8psk_natural's products vanish
    return (line[:, None] + 1j * line).astype(np.complex64).ravel()


@each_constellation
def test_decisions_are_the_stock_blocks(make):
    constellation, values = make(), random_values("c", 5000)
    samples = [in_eighths(values), values * np.float32(1e4)]
    if not isinstance(constellation, digital.constellation_psk):
        samples += [values, near_boundaries(constellation)]
    ours, stock = (
        through(module.constellation_decoder_cb(constellation), np.concatenate(samples), "b")
        for module in (cuda, digital)
    )
    np.testing.assert_array_equal(ours, stock)


@pytest.mark.parametrize("has_table", [False, True])
@each_constellation
def test_soft_decisions_are_the_stock_blocks(make, has_table):
    constellation, values = tabled(make()) if has_table else make(), random_values("c", 500)
    samples = np.concatenate([values, in_eighths(values), 4 * values])
    ours, stock = (
        through(module.constellation_soft_decoder_cf(constellation), samples, "f")
        for module in (cuda, digital)
    )
    # A ratio is the difference of two logarithms of up to 100, whose last place is 8e-6.
    np.testing.assert_allclose(ours, stock, rtol=0, atol=0 if has_table else 1e-4)


@each_constellation
def test_a_sample_that_is_no_number_harms_no_other(make):
    samples = np.array([np.nan, np.inf, complex(0, -np.inf), 1e38 + 1e38j, 0.3 + 0.2j], "F")
    for block, letter in [
        (cuda.constellation_decoder_cb(make()), "b"),
        (cuda.constellation_soft_decoder_cf(tabled(make())), "f"),
    ]:
        alone = through(block, samples[-1:], letter)
        assert np.array_equal(through(block, samples, letter)[-len(alone) :], alone)


def test_the_noise_power_scales_soft_decisions():
    values = random_values("c", 200)
    expected = np.ravel([digital.constellation_qpsk().calc_soft_dec(each, 0.5) for each in values])
    by_argument = cuda.constellation_soft_decoder_cf(digital.constellation_qpsk(), 0.5)
    by_setter = cuda.constellation_soft_decoder_cf(digital.constellation_qpsk())
    for npwr in 0.5, -1:
        by_setter.set_npwr(npwr)
    for block in by_argument, by_setter:
        assert_close(through(block, values, "f"), expected, 1e-5)


@pytest.mark.parametrize("name", ["bpsk", "qpsk", "8psk", "16qam"])
@pytest.mark.parametrize("npwr", [0.03, 0.004])
def test_soft_decisions_where_likelihoods_vanish(name, npwr):
    values, constellation = random_values("c", 400), CONSTELLATIONS[name]()
    if not hasattr(constellation, "set_npwr"):
        pytest.skip("before 3.10.8 the stock ratios are not finite there")
    expected = np.ravel([constellation.calc_soft_dec(each, npwr) for each in values])
    actual = through(cuda.constellation_soft_decoder_cf(constellation, npwr), values, "f")
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("constellation_encoder_bc", (256, 1), (256, 3)),
        ("constellation_decoder_cb", (4, 2), (8, 1)),
        ("constellation_soft_decoder_cf", (8, 1), (16, 1)),
    ],
)
def test_a_new_constellation_may_change_the_rate(name, before, after):
    make, letter, values = getattr(cuda, name), name[-1], random_values(name[-2], 2002)
    old, new = (
        flow(make(scattered(*shape)), [half], letter, tag_every=143)[0]
        for shape, half in [(before, values[:858]), (after, values[858:])]
    )
    block = make(scattered(*before))
    change = (858, old.items, lambda: block.set_constellation(scattered(*after)))
    whole = flow(block, [values], letter, tag_every=143, changes=[change])[0]
    assert_close(whole.values, np.concatenate([old.values, new.values]), 1e-6)
    places = [tag[0] for tag in old.tags] + [old.items + tag[0] for tag in new.tags]
    assert [tag[0] for tag in whole.tags] == places


@pytest.mark.parametrize(("width", "expected"), [(1, [1, 5, 0, 0, 0]), (2, [1, 2] + [0] * 8)])
def test_a_value_beyond_the_table_gives_zeros(width, expected):
    block = cuda.chunks_to_symbols_if([1, 2, 3, 4, 5], width)
    assert through(block, np.array([0, 4, 5, -1, -(2**31)], np.int32), "f").tolist() == expected


def test_tags_replace_the_table_from_their_item_on():
    def symbols(module, wrong=()):
        key = pmt.intern("set_symbol_table")
        tables = [pmt.init_c32vector(4, [number % 23, 1j, 2, number % 23]) for number in range(60)]
        tags = [
            gr.tag_utils.python_to_tag((7 * n, key, x)) for n, x in enumerate([*tables, *wrong])
        ]
        source = blocks.vector_source_b((random_values("b", 500) % 2).tolist(), False, 1, tags)
        return first_of(in_line(source, module.chunks_to_symbols_bc([5, 6, 7, 8], 2)), 1000)

    np.testing.assert_array_equal(symbols(cuda, [pmt.PMT_T]), symbols(digital))


def test_a_message_replaces_the_table():
    block = cuda.chunks_to_symbols_bf([0, 0])
    for message in pmt.init_f32vector(2, [3, 4]), pmt.intern("nonsense"):
        post(block, "set_symbol_table", message)
    assert through(block, np.array([1, 0], np.uint8), "f").tolist() == [4, 3]
    assert (block.symbol_table(), block.D()) == ([3, 4], 1)
