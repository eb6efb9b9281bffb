# SPDX-License-Identifier: GPL-3.0-or-later
"""The synthesizer and the channelizers, in streams of many tiles."""

import numpy as np
import pytest
from catalog.common import formulas
from catalog.common.values import random_values, taps_of
from gnuradio import cuda, filter
from gnuradio.filter import pfb
from streams import assert_close, flow, through


@pytest.mark.parametrize(
    ("channels", "rows", "twox", "items"),
    [
        (2, 3, False, 7000),
        (45, 9, False, 400),
        (64, 16, False, 400),
        (64, 16, True, 400),
        (100, 20, True, 200),
        (256, 8, False, 200),
        (16, 900, False, 1200),  # too long a past for a tile
        (1000, 3, True, 1100),  # in two pieces
    ],
)
def test_the_synthesizer_follows_a_channel_map(channels, rows, twox, items):
    bins = channels * (2 if twox else 1)
    places = [bins - 1, bins // 3, bins // 2 + 1, bins // 3, 0][: min(channels, 5)]
    places = [each % bins for each in places]
    inputs = [random_values("c", items, seed) for seed in range(len(places))]
    ours, stock = (
        each.pfb_synthesizer_ccf(channels, taps_of(rows * channels - 1), twox)
        for each in (cuda, filter)
    )
    assert ours.channel_map() == stock.channel_map()
    for block in ours, stock:
        block.set_channel_map(places)
    assert (ours.channel_map(), ours.taps()) == (stock.channel_map(), stock.taps())
    ours.set_min_output_buffer(2 * items * channels)
    actual, expected = (flow(each, inputs, "c", [3, items])[0].values for each in (ours, stock))
    assert_close(actual, expected, 3e-6)


def test_an_input_beyond_a_short_map_keeps_its_channel_if_that_is_free():
    inputs = [random_values("c", 50, seed) for seed in range(3)]
    short, whole = (cuda.pfb_synthesizer_ccf(4, taps_of(20)) for _ in range(2))
    short.set_channel_map([2])
    whole.set_channel_map([2, 1])
    assert_close(flow(short, inputs, "c")[0].values, flow(whole, inputs[:2], "c")[0].values, 0)


@pytest.mark.parametrize(
    ("channels", "hop"),
    [(16, 8), (24, 18), (45, 45), (48, 16), (160, 160), (500, 250), (1440, 1440)],
)
def test_the_channelizer_transforms_at_each_radix(channels, hop):
    taps, values = taps_of(9 * channels), random_values("c", 40_000)
    actual = through(cuda.channelizer_ccf(channels, taps, channels / hop), values)
    assert_close(actual, formulas.channelized(values, taps, channels, hop), 2e-6)


@pytest.mark.parametrize(
    "arguments", [(3,), (5, 2, taps_of(33)), (16, 1, taps_of(70), [9, 2, 9]), (1, 1, taps_of(4))]
)
def test_the_channelizer_with_ports_gives_its_twins_samples_and_tags(arguments):
    values = random_values("c", 2001)
    ours, stock = (each.channelizer_hier_ccf(*arguments) for each in (cuda, pfb))
    letters = "c" * stock.output_signature().max_streams()
    outputs = (flow(each, [values], letters, [7, 300], tag_every=26) for each in (ours, stock))
    for actual, expected in zip(*outputs, strict=True):
        assert_close(actual.values, expected.values, 2e-6)
        assert actual.tags == sorted(set(expected.tags))


def test_the_channelizer_with_ports_takes_new_taps():
    values, block = random_values("c", 400), cuda.channelizer_hier_ccf(2, taps=[1])
    block.set_taps(taps_of(9))
    outputs = (
        flow(each, [values], "cc") for each in (block, pfb.channelizer_hier_ccf(2, 1, taps_of(9)))
    )
    assert_close(*(np.r_[low.values, high.values] for low, high in outputs), 2e-6)
