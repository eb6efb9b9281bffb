# SPDX-License-Identifier: GPL-3.0-or-later
"""The clock loops, cut into chunks, beside the stock loops."""

import numpy as np
import pmt
import pytest
from catalog.common.signals import noise, psk, received, shaped
from catalog.loops.clocks import DETECTORS, matched_filter
from gnuradio import cuda, digital, gr
from loops import run_loop
from streams import flow, tag_at

CALL = 40_000
COUNT = 2 * CALL
QPSK = digital.constellation_qpsk().base()


def drifting(count=COUNT, suffix="c", **options):
    """Its clock's rate steps twice, and it fades."""
    parts = [(0.3, 4.002), (0.4, 3.995), (0.3, 4.0)]
    values = np.concatenate(
        [
            received(round(share * count), 4, sps, **{"es_n0_db": 15} | options)
            for share, sps in parts
        ]
    )
    values *= 1 - 0.7 * np.exp(-(((np.arange(count) / count - 0.45) / 0.02) ** 2))
    return values if suffix[0] == "c" else np.ascontiguousarray(values.real)


def msk(count):
    steps = np.repeat(psk(count // 4, 2).real, 4) * np.pi / 8
    return (np.exp(1j * np.cumsum(steps)) + noise(count, 0.01)).astype("F")


def compare(name, arguments, values, letters=None, **options):
    letters = letters or name.rpartition("_")[2][0]
    ours = run_loop(getattr(cuda, name)(*arguments), values, letters, **{"call": CALL} | options)
    # Where its calls end decides at which symbol a stock clock acts on a tag.
    stock, tags = getattr(digital, name)(*arguments), options.get("tags", ())
    return ours, run_loop(stock, values, letters, tags=tags, whole=True)


def assert_same_symbols(ours, stock, worst=0.02, usual=3e-3):
    """Two clocks differ by a step of the interpolator now and then. A lost symbol would be 1."""
    end = min(len(ours), len(stock))
    assert max(len(ours), len(stock)) - end <= 70
    gaps = np.abs(ours[:end] - stock[:end])
    assert gaps.max() <= worst
    assert gaps.mean() <= usual


@pytest.mark.parametrize("suffix", ["cc", "ff"])
@pytest.mark.parametrize("detector", DETECTORS)
def test_each_detector_gives_the_stock_symbols(detector, suffix):
    kind = getattr(digital, f"TED_{detector}")
    slicer = QPSK if suffix == "cc" else digital.constellation_bpsk().base()
    arguments = kind, 4, 0.03, 1, 1, 0.1, 1, slicer
    name, letters = f"symbol_sync_{suffix}", f"{suffix[0]}fff"
    values = msk(COUNT) if "MSK" in detector else drifting()
    if suffix == "ff":
        values = np.ascontiguousarray(values.real)
    ours, stock = compare(name, arguments, values[:400], letters, call=0, pieces=[1, 7, 30])
    for mine, theirs in zip(ours.outputs, stock.outputs, strict=True):
        assert_same_symbols(mine, theirs, 0.02, 1e-3)
    if suffix == "cc":
        ours, stock = compare(name, arguments, values)
        assert (ours.joins > 10, ours.unchecked) == (True, 0)
        # One wrong decision, on a sample near a boundary, moves a clock by some steps.
        assert_same_symbols(ours.values, stock.values, 0.1)


@pytest.mark.parametrize(
    ("detector", "interpolator", "filters", "osps"),
    [
        ("GARDNER", "MMSE_8TAP", 128, 3),
        ("SIGNAL_TIMES_SLOPE_ML", "PFB_NO_MF", 50, 2),
        ("SIGNAL_TIMES_SLOPE_ML", "PFB_MF", 32, 1),
        ("EARLY_LATE", "PFB_MF", 32, 4),
    ],
)
def test_each_interpolator_and_rate_of_output(detector, interpolator, filters, osps):
    kind, interpolates = getattr(digital, f"TED_{detector}"), getattr(digital, f"IR_{interpolator}")
    arguments = kind, 4, 0.03, 1, 1, 0.1, osps, None, interpolates, filters, matched_filter()
    ours, stock = compare("symbol_sync_cc", arguments, drifting(matched=interpolator != "PFB_MF"))
    assert (ours.joins > 10, ours.unchecked) == (True, 0)
    assert_same_symbols(ours.values, stock.values, 0.04)


@pytest.mark.parametrize(("bandwidth", "es_n0_db", "sps"), [(0.01, 6, 2.5), (0.05, 20, 7.3)])
def test_other_bandwidths_and_rates(bandwidth, es_n0_db, sps):
    values = received(COUNT, 4, sps * 1.0003, es_n0_db=es_n0_db)
    ours, stock = compare("symbol_sync_cc", (digital.TED_GARDNER, sps, bandwidth), values)
    assert (ours.joins > 4, ours.unchecked) == (True, 0)
    assert_same_symbols(ours.values, stock.values)


@pytest.mark.parametrize(("suffix", "osps", "sps"), [("ccf", 1, 4), ("fff", 1, 4), ("ccf", 2, 4)])
def test_a_filterbank_clock_gives_the_stock_symbols(suffix, osps, sps):
    arguments = sps, 0.2, matched_filter(), 32, 16, 1.5, osps
    values = drifting(suffix=suffix, matched=False)
    ours, stock = compare(f"pfb_clock_sync_{suffix}", arguments, values, f"{suffix[0]}fff")
    assert (ours.joins > 4, ours.unchecked) == (True, 0)
    assert_same_symbols(ours.values, stock.values, 0.04)
    assert_same_symbols(ours.outputs[2][osps - 1 :: osps], stock.outputs[2][::osps])


def test_a_filterbank_clock_has_the_stock_taps():
    ours, stock = (each.pfb_clock_sync_ccf(4, 0.1, matched_filter()) for each in (cuda, digital))
    assert ours.taps_as_string() == stock.taps_as_string()
    np.testing.assert_allclose(ours.diff_taps(), stock.diff_taps(), rtol=1e-5)
    assert (ours.alpha(), ours.beta()) == pytest.approx((stock.alpha(), stock.beta()))
    ours.update_taps(range(64))
    assert ours.channel_taps(1) == [1, 33]


@pytest.mark.parametrize("suffix", ["cc", "ff"])
def test_mueller_and_mullers_clock_gives_the_stock_symbols(suffix):
    arguments = 4, 0.001, 0.5, 0.1, 0.005
    ours, stock = compare(f"clock_recovery_mm_{suffix}", arguments, drifting(suffix=suffix))
    assert (ours.joins > 10, ours.unchecked) == (True, 0)
    assert_same_symbols(ours.values, stock.values, 0.1)


CLOCKS = {
    "symbol_sync_cc": lambda: (digital.TED_GARDNER, 4, 0.04, 1, 1, 0.05),
    "clock_recovery_mm_cc": lambda: (4, 0.001, 0.5, 0.1, 0.005),
    "pfb_clock_sync_ccf": lambda: (4, 0.3, matched_filter(), 32, 16, 0.3),
}
each_clock = pytest.mark.parametrize("name", CLOCKS)


@each_clock
@pytest.mark.parametrize(("most", "multiple"), [(1, 1), (37, 1), (0, 9), (0, 3000)])
def test_any_calls_give_the_same_symbols_and_tags(name, most, multiple, smallest_rings):
    values = drifting(30_000 if multiple > 9 else 1500)
    blocks = [getattr(cuda, name)(*CLOCKS[name]()) for _ in range(2)]
    if most:
        blocks[0].set_max_noutput_items(most)
    blocks[0].set_output_multiple(multiple)
    (cut,) = flow(blocks[0], [values], "c", pieces=[2, 13, 61, 500], tag_every=7)
    (whole,) = flow(blocks[1], [values], "c", tag_every=7)
    assert cut.items == whole.items - whole.items % multiple > 0
    assert_same_symbols(cut.values, whole.values[: cut.items], 0.1)
    assert [tag[2] for tag in cut.tags] == [tag[2] for tag in whole.tags[: len(cut.tags)]]
    assert len(cut.tags) >= (4 * cut.items - 40) // 7
    assert max(abs(a[0] - b[0]) for a, b in zip(cut.tags, whole.tags, strict=False)) <= 1


@pytest.mark.parametrize("name", ["symbol_sync_cc", "pfb_clock_sync_ccf"])
def test_tags_go_to_the_stock_blocks_symbols(name):
    tags = [tag_at(offset, "at", offset) for offset in range(50, COUNT - 500, 97)]
    ours, stock = compare(name, CLOCKS[name](), drifting(), tags=tags)
    assert [tag[2] for tag in ours.tags] == [tag.offset for tag in tags]
    gaps = np.array(  # the stock block repeats a few
        [
            min(abs(mine[0] - each[0]) for each in stock.tags if each[2] == mine[2])
            for mine in ours.tags
        ]
    )
    assert (gaps.max() <= 1, gaps.mean() < 0.1) == (True, True)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("clock_recovery_mm_cc", (40, 1e-3, 0.5, 0.1, 0.005)),
        ("pfb_clock_sync_ccf", (40.9, 0.1, matched_filter(), 32, 0, 1.5, 4)),
    ],
)
def test_a_long_symbol_waits_for_the_tags_that_are_its_own(name, arguments):
    values = np.zeros(700, "F")
    cut, whole = (
        flow(getattr(cuda, name)(*arguments), [values], "c", pieces, tag_every=1)[0]
        for pieces in ([1], None)
    )
    assert cut.tags == whole.tags
    assert len(cut.tags) > 550


@pytest.mark.parametrize("osps", [1, 2, 3])
def test_each_of_many_tags_in_a_chunk_goes_to_its_own_output(osps):
    """In silence the clock's times are exact, so no tag may move with the chunks."""
    tags = [tag_at(offset, "at", offset) for offset in range(10_000)]
    cut, whole = (
        run_loop(
            cuda.symbol_sync_cc(digital.TED_GARDNER, 6, 0.1, 1, 1, 0.1, osps),
            np.zeros(10_000, "F"),
            tags=tags,
            **calls,
        )
        for calls in ({"call": 10_000}, {"pieces": [50]})
    )
    assert cut.tags == whole.tags
    assert len(cut.tags) > 9900


@pytest.mark.parametrize(
    ("name", "arguments", "side"),
    [
        ("symbol_sync_cc", (digital.TED_GARDNER, 4, 0.1, 1, 1, 1, 2), 1),
        ("pfb_clock_sync_ccf", (4, 0.9, matched_filter(), 32, 16, 1.5, 2), 1),
    ],
)
def test_an_unchecked_join_leaves_each_symbol_its_outputs(name, arguments, side):
    """A symbol's two outputs have one error, so they show where it begins."""
    ours = run_loop(
        getattr(cuda, name)(*arguments), noise(4 * COUNT, 0.01).astype("F"), "cfff", call=COUNT
    )
    assert ours.unchecked > 3
    changes = np.flatnonzero(np.diff(ours.outputs[side])) + 1
    assert len(changes) > COUNT / 2
    assert not (changes % 2).any()


def test_a_period_is_kept_through_silence():
    burst = received(12_000, 4, 4.1, es_n0_db=30)
    values = np.pad(burst, (1000, 8 * CALL - 13_000))
    ours, stock = compare(
        "symbol_sync_cc", (digital.TED_GARDNER, 4, 0.1), values, "cfff", call=len(values)
    )
    assert ours.outputs[3][-1] == pytest.approx(stock.outputs[3][-1], abs=1e-3)
    assert stock.outputs[3][-1] == pytest.approx(4.1, abs=0.03)


def clock_tag(offset, time, period):
    value = pmt.make_tuple(pmt.from_double(time), pmt.from_double(period))
    return gr.tag_utils.python_to_tag((offset, pmt.intern("clock_est"), value))


@pytest.mark.parametrize(
    ("name", "has_period"),
    [("symbol_sync_cc", False), ("symbol_sync_cc", True), ("pfb_clock_sync_ccf", False)],
)
def test_a_timing_tag_sets_the_clock(name, has_period):
    """The symbols are half way between two items, where the stock block reads the tag rightly."""
    tags = [
        clock_tag(offset, 0.4, 4.01) if has_period else tag_at(offset, "time_est", 0.4)
        for offset in range(1001, COUNT - 1000, 2504)
    ]
    values = np.resize(received(2 * COUNT, 4, 8, es_n0_db=20)[7::2], COUNT)
    ours, stock = compare(name, CLOCKS[name](), values, tags=tags)
    untold = run_loop(getattr(cuda, name)(*CLOCKS[name]()), values).values
    assert np.abs(untold[:19_000] - stock.values[:19_000]).max() > 0.2
    # While it pulls in again, one step between 32 filters may grow to two or three.
    assert_same_symbols(ours.values, stock.values, 0.1 if "pfb" in name else 0.05, 5e-3)


@each_clock
def test_a_clock_recovers_from_noise_silence_nan_and_absurd_levels(name):
    symbols = psk(COUNT // 4, 4)
    values = shaped(symbols, COUNT, root="pfb" in name).astype("F")
    values[2000:9000] = noise(7000, 1)
    values[10_000:15_000] = 0
    values[16_000:16_006] = np.nan, np.inf, 1j * -np.inf, 3e38, 1e20, 1e-44
    values[17_000:17_400] *= 1e12
    ours = run_loop(getattr(cuda, name)(*CLOCKS[name]()), values, call=CALL).values
    assert np.isfinite(ours[6000:]).all()
    assert lag_of(ours[-3000:], symbols[-3100:]) is not None


def lag_of(ours, symbols):
    """Where all of `ours` are in `symbols`, by their decisions."""
    text, wanted = (bytes(2 * (x.real > 0) + (x.imag > 0).astype("B")) for x in (symbols, ours))
    return text.find(wanted) // 8 if wanted in text else None


@each_clock
def test_each_channel_has_a_clock_of_its_own(name):
    """The third is noise."""
    symbols = [psk(round(COUNT / sps), 4, seed) for seed, sps in enumerate([4.002, 3.998])]
    streams = [shaped(each, COUNT, root="pfb" in name) for each in symbols]
    streams.append(noise(COUNT, 1))
    block = getattr(cuda, name)(*CLOCKS[name](), channels=3)
    tags = [tag_at(40_000, "at", 0)]
    ours = run_loop(block, np.stack(streams, 1).astype("F"), call=CALL, tags=tags)
    assert ours.joins > 10
    assert len(ours.values) > 3 * (COUNT / 4 - 300)
    assert [tag[0] for tag in ours.tags] == [pytest.approx(10_000, abs=4)]
    for channel, sent in enumerate(symbols):
        assert lag_of(ours.values[channel::3][2000:], sent) is not None


def test_a_channel_that_strays_slips_alone(smallest_rings):
    """Each of the last two strays by the slack of 1024 symbols once."""
    count = 300_000
    symbols = [psk(round(count / sps), 4, seed) for seed, sps in enumerate([4, 3.92, 4.08])]
    values = np.stack([shaped(each, count) for each in symbols], 1).astype("F")
    block = cuda.symbol_sync_cc(digital.TED_GARDNER, 4, 0.1, 1, 0.5, 0.1, channels=3)
    ours = run_loop(block, values, pieces=[3000]).values.reshape(-1, 3)
    assert len(ours) > count / 4 - 1100
    assert lag_of(ours[1000:, 0], symbols[0]) is not None
    for channel, slip in (1, 1024), (2, -1024):
        early, late = (
            lag_of(ours[at : at + 15_000, channel], symbols[channel]) for at in (4000, 55_000)
        )
        assert late - early - 51_000 == pytest.approx(slip, abs=50)


def test_a_channel_that_lags_obeys_every_timing_tag():
    tags = [clock_tag(200 * n + 100, 0.3, 3.8 + n % 2 / 10) for n in range(40)]
    block = cuda.symbol_sync_cc(digital.TED_GARDNER, 4, 0.04, 1, 1, 0.5, channels=2)
    block.set_max_noutput_items(40)
    periods = run_loop(block, np.zeros((9000, 2), "F"), "cfff", tags=tags).outputs[3][::2]
    assert (abs(np.diff(periods)) > 0.05).sum() == len(tags)


def test_the_smallest_ring_serves_a_channel_that_leads(smallest_rings):
    values = np.zeros((24_000, 512), "f")
    values[:, 0] = np.cos(np.pi * np.arange(len(values)) / 17.6)
    block = cuda.symbol_sync_ff(digital.TED_GARDNER, 16, 0.5, 1, 0.3, 2, channels=512)
    assert len(run_loop(block, values, "f", pieces=[200]).values) > 512 * (len(values) - 2200) / 16


def test_setters_act_as_the_stock_ones_do():
    blocks = [each.symbol_sync_cc(digital.TED_GARDNER, 4, 0.04) for each in (cuda, digital)]
    for damping in 0.5, 1, 3:
        for block in blocks:
            block.set_loop_bandwidth(0.2)
            block.set_ted_gain(0.7)
            block.set_damping_factor(damping)
        ours, stock = ((block.alpha(), block.beta()) for block in blocks)
        assert ours == pytest.approx(stock, rel=1e-4)

    block, symbols = cuda.symbol_sync_cc(digital.TED_GARDNER, 4, 0.04, 1, 1, 0.1), psk(3000, 4)
    values = np.concatenate([shaped(symbols, 12_000), shaped(symbols, 21_000)]).astype("F")
    (ours,) = flow(block, [values], "c", changes=[(12_000, 2990, lambda: block.set_sps(7))])
    assert block.sps() == 7
    assert lag_of(ours.values[3500:], symbols) is not None
