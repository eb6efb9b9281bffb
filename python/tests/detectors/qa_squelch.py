# SPDX-License-Identifier: GPL-3.0-or-later
"""The squelches' bursts, tags and setters."""

import numpy as np
import pytest
from catalog.common.values import random_values
from catalog.detectors.levels import fading
from gnuradio import analog, cuda
from streams import assert_close, flow, through

TAG_EVERY = 97


def offsets_of(output, key):
    return [offset for offset, name, _ in output.tags if name == key]


def passed_by_stock(values, *arguments):
    """Which items the stock block lets through its gate. The first item of a ramp is 0."""
    muted = flow(analog.pwr_squelch_cc(*arguments, False), [values], "c")[0]
    passes = muted.values != 0
    if arguments[-1]:
        passes[:-1] |= passes[1:]
    assert not passes[offsets_of(muted, "squelch_eob")].any()
    return passes, muted.values


@pytest.mark.parametrize("gate", [False, True])
@pytest.mark.parametrize(
    ("alpha", "ramp", "items", "pieces"),
    [
        (0.5, 0, 300, [1]),
        (0.5, 2, 300, [1, 2]),
        (1, 0, 9_000, None),
        (1, 3, 9_000, [31, 32, 33, 4097]),
        (0.1, 16, 70_000, None),
        (0.1, 300, 70_000, [40_000, 250]),
    ],
)
def test_tags_are_on_the_ends_of_a_burst_and_others_stay_with_their_items(
    alpha, ramp, items, pieces, gate
):
    values = np.append(fading(random_values("c", items)), np.full(700, 1e-3, np.complex64))
    pieces = pieces and [*pieces * (items // sum(pieces)), 700]
    passes, muted = passed_by_stock(values, 0, alpha, ramp)
    block = cuda.pwr_squelch_cc(0, alpha, ramp, gate)
    output = flow(block, [values], "c", pieces, TAG_EVERY)[0]

    assert_close(output.values, muted[passes] if gate else muted, 1e-6)
    places = np.cumsum(passes) - passes if gate else np.arange(len(values))
    steps = np.diff(passes.astype(int), prepend=0)
    assert offsets_of(output, "squelch_sob") == list(places[steps > 0])
    assert offsets_of(output, "squelch_eob") == list(places[np.flatnonzero(steps < 0) - 1])
    assert np.count_nonzero(steps) > 4
    moved = [(places[item], "at", item) for item in range(0, len(values), TAG_EVERY)]
    assert [tag for tag in output.tags if tag[1] == "at"] == [
        tag for tag in moved if tag[0] < output.items
    ]


def test_a_long_average_crosses_the_threshold_at_the_stock_item():
    values = random_values("c", 400_000) * np.repeat(np.float32([1, 0.1, 1, 0.1]), 100_000)
    block, stock = (module.pwr_squelch_cc(0, 3e-5) for module in (cuda, analog))
    block.set_output_multiple(200_000)
    assert_close(through(block, values), through(stock, values), 0)


@pytest.mark.parametrize("channels", [3, 40])
def test_each_channel_ramps_by_itself(channels):
    values = fading(random_values("f", 3000 * channels)).reshape(channels, -1)
    block = cuda.pwr_squelch_ff(0, 0.2, 9, channels=channels)
    output = flow(block, [values.T], "f", [1100, 1], tag_every=1000)[0]
    for channel in 0, 1, channels - 1:
        stock = through(analog.pwr_squelch_ff(0, 0.2, 9), values[channel], "f")
        assert_close(output.values[channel::channels], stock, 1e-6)
    assert output.tags == [(item, "at", item) for item in (0, 1000, 2000)]


@pytest.mark.parametrize("make", [cuda.simple_squelch_cc, cuda.pwr_squelch_cc])
def test_it_opens_and_closes_after_absurd_values(make):
    values = np.repeat(np.complex64([0, np.nan, np.inf, 1e30, 0, 1.5, 0.01]), 50)
    block = make(0, 0.5)
    output = through(block, values)
    assert list(np.flatnonzero(output)) == list(range(250, 301))
    assert not block.unmuted()
    assert not through(make(-600, 0.5), np.full(99, 1e-35, np.complex64)).any()


def test_setters_in_mid_stream_keep_the_tags_in_pairs():
    """One item is held back, and has been judged by the settings before."""
    block = cuda.pwr_squelch_cc(0, 1, 50)
    values = np.repeat(np.complex64([2, 0.5, 2, 0.5]), 100)
    changes = [
        (110, 109, lambda: block.set_ramp(0)),
        (150, 149, lambda: block.set_gate(True)),
        (250, 198, lambda: block.set_threshold(10)),
    ]
    output = flow(block, [values], "c", changes=changes)[0]
    assert offsets_of(output, "squelch_sob") == [0, 149]
    assert offsets_of(output, "squelch_eob") == [109, 198]
    assert list(output.values[110:]) == [0] * 39 + [2] * 50
    assert (block.ramp(), block.gate(), block.threshold()) == (0, True, 10)


def test_getters():
    ours, stock = (module.pwr_squelch_ff(-3, 0.5) for module in (cuda, analog))
    for block in ours, stock:
        assert not block.unmuted()
        through(block, np.ones(10, np.float32), "f")
        assert block.unmuted()
    assert ours.squelch_range() == stock.squelch_range()
    assert ours.threshold() == pytest.approx(stock.threshold())
