# SPDX-License-Identifier: GPL-3.0-or-later
"""Every width of bits at every alignment, and calls long enough for many thread blocks."""

import itertools

import numpy as np
import pytest
from catalog.common.values import random_values
from catalog.digital.coding import LONGEST, OVERHANGING, USUAL
from gnuradio import blocks, cuda, digital, gr
from streams import flow, in_line, through

ORDERS = gr.GR_LSB_FIRST, gr.GR_MSB_FIRST
PIECES = [40_001, 3, 9_000, 17, 255]  # so that calls begin at odd addresses


def repacked(values, k, bits_out, order):
    step = -1 if order == gr.GR_MSB_FIRST else 1
    bits = (values[:, None] >> np.arange(k)[::step] & 1).ravel()
    whole = bits[: len(bits) // bits_out * bits_out].reshape(-1, bits_out)
    return whole @ (1 << np.arange(bits_out)[::step])


@pytest.mark.parametrize("k", range(1, 9))
def test_every_regrouping(k):
    values = random_values("b", 60_000)
    for bits_out in range(1, 9):
        order = ORDERS[(k + bits_out) // 2 % 2]
        block = cuda.repack_bits_bb(k, bits_out, "", False, order)
        actual = through(block, values, "b", pieces=PIECES)
        np.testing.assert_array_equal(actual, repacked(values, k, bits_out, order))


def test_new_widths_wait_until_an_input_and_an_output_end_together():
    values, block = random_values("b", 100), cuda.repack_bits_bb(8, 3)
    actual = through(block, values, "b", changes=[(10, 26, lambda: block.set_k_and_l(2, 4))])
    parts = repacked(values[:12], 8, 3, ORDERS[0]), repacked(values[12:], 2, 4, ORDERS[0])
    np.testing.assert_array_equal(actual, np.concatenate(parts))


def in_large_calls(block, values):
    """A stream of vectors makes each call of `block` a whole number of them."""
    return through(in_line(cuda.vector_to_stream(1, len(values) // 3), block), values, "b")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("diff_encoder_bb", [2, digital.DIFF_NRZI]),
        ("diff_encoder_bb", [32]),
        ("diff_encoder_bb", [251]),
        ("diff_decoder_bb", [32]),
        *itertools.product(
            ["scrambler_bb", "descrambler_bb"],
            [list(each.values()) for each in (USUAL, LONGEST, OVERHANGING)] + [[0, 1, 0]],
        ),
        ("additive_scrambler_bb", [*USUAL.values(), 0, 5]),
        ("additive_scrambler_bb", [*USUAL.values(), 1115, 8]),
        ("additive_scrambler_bb", [*LONGEST.values(), 0, 3]),
        ("additive_scrambler_bb", [*OVERHANGING.values(), 2_000_003, 1]),
    ],
    ids=str,
)
def test_a_state_is_carried_through_large_calls(name, arguments):
    values = random_values("b", 3 * 900_001)
    np.testing.assert_array_equal(
        in_large_calls(getattr(cuda, name)(*arguments), values),
        through(getattr(digital, name)(*arguments), values, "b"),
    )


@pytest.mark.parametrize("tag_every", [1, 7, 1000, 70_001])
def test_tags_reset_the_additive_scrambler(tag_every):
    values = random_values("b", min(150_000, 300 * tag_every))
    ours, stock = (
        flow(
            module.additive_scrambler_bb(0x8A, 0x7F, 7, 9, 8, "at"),
            [values],
            "b",
            PIECES,
            tag_every,
        )
        for module in (cuda, digital)
    )
    np.testing.assert_array_equal(ours[0].values, stock[0].values)


@pytest.mark.parametrize("register", [(0x9, 1, 30), (0x3, 0x1_2345_6789, 32)], ids=str)
def test_tags_reset_the_additive_scrambler_late_in_its_sequence(register):
    values, pieces = random_values("b", 2_700_000), [400_001, 3]
    ours, stock = (
        flow(module.additive_scrambler_bb(*register, 0, 7, "at"), [values], "b", pieces, 1_300_001)
        for module in (cuda, digital)
    )
    np.testing.assert_array_equal(ours[0].values, stock[0].values)


def test_the_decoder_undoes_the_encoder_for_any_modulus():
    for modulus in 1, 3, 64, 255:
        values = random_values("b", 1000) % modulus
        both = in_line(cuda.diff_encoder_bb(modulus), cuda.diff_decoder_bb(modulus))
        np.testing.assert_array_equal(through(both, values, "b"), values)


def test_tags_go_from_every_input_of_an_unpacker_to_every_output():
    inputs = [random_values("b", 50, seed) for seed in range(2)]
    ours, stock = (
        flow(module.packed_to_unpacked_bb(2, ORDERS[1]), inputs, "bb", tag_every=7)
        for module in (cuda, blocks)
    )
    assert [each.tags for each in ours] == [each.tags for each in stock]


def test_getters():
    assert cuda.map_bb([5, -1, 300]).map() == digital.map_bb([5, -1, 300]).map()
    for arguments in (3, 5, 7, 9, 2), (3, 5, 7, 9, 2, "key"):
        ours, stock = (module.additive_scrambler_bb(*arguments) for module in (cuda, digital))
        for getter in "mask", "seed", "len", "count", "bits_per_byte":
            assert getattr(ours, getter)() == getattr(stock, getter)()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("diff_encoder_bb", [4]),
        ("diff_encoder_bb", [251]),
        ("diff_encoder_bb", [2, digital.DIFF_NRZI]),
        ("scrambler_bb", [0x21, 0, 16]),
        ("scrambler_bb", [*LONGEST.values()]),
        ("additive_scrambler_bb", [*USUAL.values()]),
        ("additive_scrambler_bb", [0x22, 0xF0F0_1234_5678_9ABC, 8, 0, 8]),
        ("additive_scrambler_bb", [*USUAL.values(), 5_000_011, 3]),
        ("additive_scrambler_bb", [0, 1, 0]),
        ("additive_scrambler_bb", [0x9, 1, 30]),
        ("additive_scrambler_bb", [*LONGEST.values(), 0, 8]),
        ("additive_scrambler_bb", [*OVERHANGING.values(), 5_000_011, 1]),
    ],
    ids=str,
)
def test_calls_of_several_groups_of_tiles(name, arguments):
    values = random_values("b", 3 * 2_300_001)
    ours = in_line(cuda.vector_to_stream(1, len(values) // 3), getattr(cuda, name)(*arguments))
    np.testing.assert_array_equal(
        through(ours, values, "b"), through(getattr(digital, name)(*arguments), values, "b")
    )


@pytest.mark.parametrize("stem", ["packed_to_unpacked", "unpacked_to_packed"])
@pytest.mark.parametrize("letter", "is")
@pytest.mark.parametrize("bits", [1, 2, 3, 7, 8, 9])
@pytest.mark.parametrize("order", [gr.GR_LSB_FIRST, gr.GR_MSB_FIRST], ids=str)
def test_wide_items(stem, letter, bits, order):
    values, name = random_values(letter, 32 * 504), f"{stem}_{letter}{letter}"
    np.testing.assert_array_equal(
        through(getattr(cuda, name)(bits, order), values, letter, pieces=[4001, 3, 900, 17]),
        through(getattr(blocks, name)(bits, order), values, letter),
    )
