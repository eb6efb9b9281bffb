# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to the filters: their taps, rates and ends."""

import numpy as np
import pytest
from catalog.common import formulas
from catalog.common.values import random_values, taps_of
from gnuradio import blocks, cuda, fft, filter, gr
from gnuradio.filter import pfb
from streams import assert_close, flow, through


@pytest.mark.parametrize(
    ("arguments", "argument"), [([2**21], "numchans"), ([1000, None, 3], "oversample_rate")]
)
def test_the_channelizer_checks_before_it_designs_taps(monkeypatch, arguments, argument):
    monkeypatch.setattr(pfb.channelizer_ccf, "create_taps", lambda *_: pytest.fail("it designs"))
    with pytest.raises(ValueError, match=f"^{argument} "):
        cuda.channelizer_ccf(*arguments)


def test_the_resampler_counts_its_taps_before_it_designs_them():
    with pytest.raises(ValueError, match="need too many taps"):
        cuda.rational_resampler_ccf(1, 1000, channels=10_000)


@pytest.mark.parametrize("arguments", [(3, 2), (48, 400), (400, 1333), (2, 3, [], 0.25)])
def test_a_resampler_designs_the_stock_taps(arguments):
    ours, stock = cuda.rational_resampler_ccf(*arguments), filter.rational_resampler_ccf(*arguments)
    for getter in "taps", "interpolation", "decimation":
        assert getattr(ours, getter)() == getattr(stock, getter)()


def test_a_channelizer_designs_the_stock_taps():
    assert cuda.channelizer_ccf(5, atten=60).taps() == pfb.channelizer_ccf(5, atten=60).taps()


def test_a_channel_map_picks_channels():
    values = random_values("c", 4000)
    bank = cuda.channelizer_ccf(4, taps_of(20))
    bank.set_channel_map([2, 2, 0])
    expected = formulas.channelized(values, taps_of(20), 4, 4).reshape(-1, 4)[:, [2, 2, 0, 3]]
    assert_close(through(bank, values), expected.ravel(), 1e-6)


@pytest.mark.parametrize(
    ("name", "rates"),
    [("fir_filter_ccf", [3]), ("interp_fir_filter_ccf", [3]), ("rational_resampler_ccf", [3, 2])],
)
def test_taps_set_before_the_start_act_as_if_given_at_once(name, rates):
    make, values = getattr(cuda, name), random_values("c", 1000)
    expected = flow(make(*rates, taps_of(100)), [values], "c", tag_every=25)[0]
    for length in 5, 400:
        block = make(*rates, taps_of(length))
        block.set_taps(taps_of(100))
        actual = flow(block, [values], "c", pieces=[7], tag_every=25)[0]
        assert_close(actual.values, expected.values, 1e-6)
        assert actual.tags == expected.tags


def test_longer_taps_keep_the_streams_timing_and_tags():
    values, block = random_values("f", 3000), cuda.fir_filter_fff(2, taps_of(11))
    changes = [(1000, 500, lambda: block.set_taps(taps_of(301)))]
    output = flow(block, [values], "f", [97], tag_every=10, changes=changes)[0]
    remembered = np.where(np.arange(3000) >= 990, values, 0)
    assert_close(output.values[:500], formulas.resampled(values, taps_of(11), 1, 2)[:500], 1e-6)
    assert_close(
        output.values[500:], formulas.resampled(remembered, taps_of(301), 1, 2)[500:], 1e-6
    )
    assert output.tags == [(item // 2, "at", item) for item in range(0, 3000, 10)]
    # The next run starts afresh.
    again = flow(block, [values], "f", tag_every=10)[0]
    assert_close(again.values, formulas.resampled(values, taps_of(301), 1, 2), 1e-6)
    assert again.tags == output.tags


def test_a_single_pole_filter_keeps_its_state_through_a_new_alpha():
    block = cuda.single_pole_iir_filter_ff(1)
    changes = [(2, 2, lambda: block.set_taps(0.5))]
    assert through(block, np.float32([1, 8, 0, 0]), "f", changes=changes).tolist() == [1, 8, 4, 2]


def test_the_channelizer_designs_the_twins_taps():
    designs = (each.channelizer_ccf.create_taps(4, atten=60) for each in (cuda, pfb))
    assert np.array_equal(*designs)


@pytest.mark.parametrize("length", [1, 50])
@pytest.mark.parametrize(
    ("interpolation", "decimation"), [(1, 1), (1, 7), (3, 5), (3, 2), (2, 1), (7, 2), (40, 1)]
)
def test_the_resampler_ends_where_its_twin_does(interpolation, decimation, length):
    """The twin may add an output or so, by the luck of its calls' sizes. Calls of one have none."""
    for items in 0, 50 // interpolation, *range(101, 101 + decimation):
        arguments = interpolation, decimation, taps_of(length)
        stock = filter.rational_resampler_fff(*arguments)
        stock.set_max_noutput_items(1)
        counts = []
        for block in cuda.rational_resampler_fff(*arguments), stock:
            graph, sink = gr.top_block(), blocks.vector_sink_f()
            graph.connect(blocks.vector_source_f([1] * items), block, sink)
            graph.run()
            counts.append(len(sink.data()))
        assert counts[0] == counts[1], items


@pytest.mark.parametrize("when", [0, 600])
@pytest.mark.parametrize(
    ("name", "rate", "before", "after", "more"),
    [
        ("fir_filter_ccf", "decimation", 2, 5, []),
        ("fft_filter_ccc", "decimation", 6, 1, []),
        ("freq_xlating_fir_filter_ccf", "decimation", 3, 4, [0.1, 1]),
        ("interp_fir_filter_ccf", "interpolation", 4, 3, []),
    ],
)
def test_a_filter_takes_a_new_rate(name, rate, before, after, more, when):
    """Before the start or after `when` items. Its tags are neither lost nor doubled."""
    values = random_values("c", 1800)
    old, new, block = (getattr(cuda, name)(n, taps_of(70), *more) for n in (before, after, before))
    old, new = through(old, values), through(new, values)
    old, new = old[: len(old) * when // 1800], new[len(new) * when // 1800 :]

    def change():
        getattr(block, f"set_{rate}")(after)

    if not when:
        change()
    output = flow(block, [values], "c", tag_every=1, changes=[(when, len(old), change)])[0]
    assert getattr(block, rate)() == after
    assert block.relative_rate() == pytest.approx(after if rate == "interpolation" else 1 / after)
    # A longer phase of the interpolator takes the items that it has not kept to be zeros.
    settled = np.r_[: len(old), len(old) + 70 : len(old) + len(new)]
    assert output.items == len(old) + len(new)
    assert_close(output.values[settled], np.r_[old, new][settled], 3e-6)
    tagged = [value for _, _, value in output.tags]
    assert tagged == list(range(len(tagged)))
    assert len(tagged) >= 1800 - after // 2


@pytest.mark.parametrize("name", ["fir_filter_fsf", "interp_fir_filter_fsf"])
def test_a_filter_to_shorts_rounds_and_saturates(name):
    values = np.float32([0.4, 0.6, -0.6, -7.7, 4e4, -1e20])
    assert through(getattr(cuda, name)(1, [1]), values, "s").tolist() == [
        0,
        1,
        -1,
        -8,
        32767,
        -32768,
    ]


def test_the_hilbert_transformer_takes_a_window_and_channels():
    values, arguments = random_values("f", 900).reshape(-1, 3), (31, fft.window.WIN_KAISER, 3.0)
    actual = through(cuda.hilbert_fc(*arguments, channels=3), values).reshape(-1, 3)
    for ours, alone in zip(actual.T, values.T, strict=True):
        assert_close(ours, through(filter.hilbert_fc(*arguments), alone), 2e-6)
