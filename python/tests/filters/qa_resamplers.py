# SPDX-License-Identifier: GPL-3.0-or-later
"""The resamplers for any ratio: their ends, setters and tags, and the input of ratios."""

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values, taps_of
from catalog.filters.resamplers import blended
from gnuradio import blocks, cuda, filter, gr
from gnuradio.filter import pfb
from streams import assert_close, flow, post, tag_at, through

TRIANGLE = np.bartlett(65).tolist()  # of 32 filters: a straight line, one item late
RADIANS = 0.1  # for each item of TONE, whose phase tells where an output was taken
TONE = np.exp(1j * RADIANS * np.arange(600)).astype(np.complex64)


@pytest.mark.parametrize(("kinds", "rate"), [("ccf", 0.777), ("fff", 1.3), ("ccc", 0.9)])
def test_the_default_taps_give_the_twins_samples(kinds, rate):
    values = random_values(kinds[0], 30_000)
    ours, stock = (
        through(getattr(module, f"arb_resampler_{kinds}")(rate), values, kinds[1])
        for module in (cuda, pfb)
    )
    assert -1 <= len(ours) - len(stock) <= 32  # which is the twin's output multiple
    assert_close(ours[: len(stock) - 1], stock[:-1], 2e-6)


@pytest.mark.parametrize("rate", [0.777, 0.21, 5.3])
def test_the_getters_are_the_twins(rate):
    ours, stock = (each.pfb_arb_resampler_ccf(rate, taps_of(333), 20) for each in (cuda, filter))
    getters = "taps", "taps_per_filter", "phase", "group_delay"
    getters += "interpolation_rate", "decimation_rate", "fractional_rate"
    for phase in None, 4:
        for block in (ours, stock) if phase else ():
            block.set_phase(phase)
        for getter in getters:
            assert getattr(ours, getter)() == getattr(stock, getter)(), getter
        assert ours.phase_offset(100, 1e3) == pytest.approx(stock.phase_offset(100, 1e3), abs=1e-5)


def test_a_phase_and_longer_taps_take_effect():
    values, block = random_values("f", 2000), cuda.pfb_arb_resampler_fff(0.8, taps_of(64))
    block.set_phase(2 * np.pi * 5.5 / 32)
    first, then = blended(values, 0.8, taps_of(74), 32), blended(values, 0.8, taps_of(650), 32)
    block.set_taps(taps_of(74))  # both of these would start at filter 5
    actual = through(
        block, values, "f", changes=[(1001, 800, lambda: block.set_taps(taps_of(650)))]
    )
    assert len(actual) == len(then)
    assert_close(actual[:800], first[:800], 2e-6)
    assert_close(actual[830:], then[830:], 2e-6)


def places_of(output):
    return np.unwrap(np.angle(output.values).astype(float)) / RADIANS


def assert_tags_lie_on_their_samples(output, lead):
    """`lead` is by how many items the filter's output is ahead of its input."""
    assert [value for _, _, value in output.tags] == list(range(len(output.tags)))
    assert len(output.tags) >= len(TONE) - 20
    places = places_of(output) - lead
    for offset, _, value in output.tags[10:-20]:
        assert places[offset - 1] < value < places[offset + 1]


@pytest.mark.parametrize("rates", [(0.777, 3.1), (4.0, 0.23)])
@pytest.mark.parametrize("kind", ["bank", "mmse"])
def test_tags_stay_with_their_samples_through_a_new_rate(kind, rates):
    if kind == "bank":
        block, lead = cuda.pfb_arb_resampler_ccf(rates[0], TRIANGLE), -1
        change = (300, int(280 * rates[0]), lambda: block.set_rate(rates[1]))
    else:
        block, lead = cuda.mmse_resampler_cc(0, 1 / rates[0]), 3
        change = (300, int(280 * rates[0]), lambda: block.set_resamp_ratio(1 / rates[1]))
    output = flow(block, [TONE], "c", [7, 1, 40], tag_every=1, changes=[change])[0]
    assert_tags_lie_on_their_samples(output, lead)
    assert np.diff(places_of(output))[[20, -20]] == pytest.approx(1 / np.array(rates), rel=0.05)


def test_tags_stay_with_their_samples_in_a_long_stream():
    """Each tag marks a pulse. As a float the step is 5 parts in 10^8 from 32 / rate."""
    period, rate = 100_000, 0.9961
    laps = 1000 if cuda.backend() == "cuda" else 50
    pulse = np.zeros(period, np.float32)
    pulse[1000] = 1
    source = blocks.vector_source_f(pulse, True, tags=[tag_at(1000, "pulse", 0)])
    resampler = cuda.pfb_arb_resampler_fff(rate, TRIANGLE)
    resampler.declare_sample_delay(1)

    class Judge(gr.sync_block):
        def __init__(self):
            super().__init__("judge", [np.float32], None)
            self.peaks, self.tags = [], []

        def work(self, inputs, _outputs):
            self.peaks += (self.nitems_read(0) + np.flatnonzero(inputs[0] > 0.49)).tolist()
            self.tags += [tag.offset for tag in self.get_tags_in_window(0, 0, len(inputs[0]))]
            return len(inputs[0])

    graph, judge = gr.top_block(), Judge()
    graph.connect(source, blocks.head(4, laps * period), resampler, judge)
    graph.run()
    assert len(judge.tags) == laps
    assert set(judge.tags) <= set(judge.peaks)


@pytest.mark.parametrize("ratio", [0.3, 1.0, 2.6])
def test_the_mmse_resampler_ends_where_its_twin_does(ratio):
    for items in 8, 9, 100, 101, 102:
        stock = filter.mmse_resampler_ff(0.5, ratio)
        stock.set_max_noutput_items(1)
        ours, values = cuda.mmse_resampler_ff(0.5, ratio), random_values("f", items)
        assert_close(through(ours, values, "f"), through(stock, values, "f"), 1e-6)
        assert ours.mu() == stock.mu()


def test_the_mmse_resampler_takes_channels():
    values = random_values("c", 900).reshape(-1, 3)
    actual = through(cuda.mmse_resampler_cc(0.2, 0.7, channels=3), values).reshape(-1, 3)
    for channel in range(3):
        alone = through(cuda.mmse_resampler_cc(0.2, 0.7), values[:, channel])
        assert_close(actual[:, channel], alone, 1e-6)


def test_a_message_sets_the_ratio_and_the_phase_and_a_bad_one_is_ignored():
    block, values = cuda.mmse_resampler_ff(0, 1), random_values("f", 500)
    for message in {"resamp_ratio": 2.0, "mu": 0.25}, {"resamp_ratio": -1.0}, "fast":
        post(block, "msg_in", pmt.to_pmt(message))
    assert_close(
        through(block, values, "f"), through(cuda.mmse_resampler_ff(0.25, 2), values, "f"), 0
    )


@pytest.mark.parametrize(("pieces", "multiple"), [(None, 1), ([3, 1, 100], 1), ([13, 61], 9)])
def test_an_input_of_ratios_is_followed_as_by_the_twin(pieces, multiple):
    values = random_values("c", 3000)
    ratios = np.random.default_rng(0).uniform(0.3, 1.9, len(values)).astype(np.float32)
    ours, stock = (module.mmse_resampler_cc(0.1, 2) for module in (cuda, filter))
    ours.set_output_multiple(multiple)
    stock.set_max_noutput_items(1)  # in larger calls it may run past its input
    actual, expected = (
        flow(ours, [values, ratios], "c", pieces)[0],
        flow(stock, [values, ratios], "c")[0],
    )
    assert -2 - multiple < actual.items - expected.items <= 2
    end = min(actual.items, expected.items)
    assert_close(actual.values[:end], expected.values[:end], 1e-6)


def test_tags_follow_an_input_of_ratios_and_a_bad_ratio_is_passed_over():
    ratios = np.repeat(np.float32([0.4, 3.3]), 300)
    ratios[[100, 101, 400, 401, 402, 403]] = 0, -1, np.nan, np.inf, 0, 1e30
    block = cuda.mmse_resampler_cc(0, 1)
    output = flow(block, [TONE, ratios], "c", [7, 1, 40], tag_every=1)[0]
    assert output.tags[::2] == output.tags[1::2]  # those of both inputs
    output.tags = output.tags[::2]
    assert_tags_lie_on_their_samples(output, 3)
    assert set(np.diff(places_of(output)).round(1)) == {0.4, 3.3}
    assert block.resamp_ratio() == np.float32(3.3)


@pytest.mark.parametrize(("rate", "items"), [(1e-4, 100_000), (3000.0, 40)])
def test_steep_rates(rate, items):
    values = random_values("f", items)
    actual = through(cuda.pfb_arb_resampler_fff(rate, taps_of(70), 4), values, "f")
    assert_close(actual, blended(values, rate, taps_of(70), 4), 2e-6)
