# SPDX-License-Identifier: GPL-3.0-or-later
"""The gain and carrier loops, cut into chunks, beside the stock loops."""

import numpy as np
import pmt
import pytest
from catalog.common.signals import like, noise, psk, received
from gnuradio import analog, cuda, digital
from loops import largest_gap, mean_call, run_loop, swept
from streams import flow, post, tag_at

CALL = 60_000
COUNT = 3 * CALL
TIME = np.arange(COUNT) / COUNT

# Each changes within a call, where the chunks' guess is stale.
FREQUENCIES = {
    "steady": lambda bw: np.full(COUNT, bw),
    "steps": lambda bw: bw * np.select([TIME < 0.2, TIME < 0.5, TIME < 0.8], [0, 2, -1], 1),
}
FADES = 1 - 0.9 * np.exp(-(((TIME % 0.27 - 0.1) / 0.01) ** 2))


def both(module, name, *arguments):
    return getattr(cuda, name)(*arguments), getattr(module, name)(*arguments)


def compare(blocks, values, letters="c", **options):
    ours = run_loop(blocks[0], values, letters, **{"call": CALL} | options)
    return ours, run_loop(blocks[1], values, letters, tags=options.get("tags", ()))


def angle_gap(a, b):
    return np.abs(np.angle(np.exp(1j * (a - b)))).max()


@pytest.mark.parametrize("frequency", FREQUENCIES)
@pytest.mark.parametrize(
    ("bandwidth", "order", "es_n0_db"),
    [(0.0628, 4, 15), (0.01, 4, 10), (0.01, 2, 3), (0.002, 2, 6), (0.02, 8, 25)],
)
def test_a_costas_loop_is_the_stock_loop(bandwidth, order, es_n0_db, frequency):
    signal = FADES * received(COUNT, order, es_n0_db=es_n0_db)
    values = swept(signal, FREQUENCIES[frequency](bandwidth / order))
    ours, stock = compare(both(digital, "costas_loop_cc", bandwidth, order), values, "cfff")
    assert (ours.joins > 10, ours.unchecked) == (True, 0)
    assert largest_gap(ours.values, stock.values) < 1e-3
    assert largest_gap(ours.outputs[1], stock.outputs[1]) < 1e-3 * bandwidth
    assert angle_gap(ours.outputs[2], stock.outputs[2]) < 1e-3
    assert largest_gap(ours.outputs[3], stock.outputs[3]) < 3e-3


@pytest.mark.parametrize("order", [2, 4, 8])
def test_a_costas_loop_weighs_by_the_noise_that_it_is_told(order):
    blocks = both(digital, "costas_loop_cc", 0.02, order, True)
    for block in blocks:
        post(block, "noise", pmt.from_double(-3))
    ours, stock = compare(blocks, received(CALL, order, frequency=0.001, es_n0_db=25))
    # A step of the table of tanh is 1/64, and a sample may fall on either side of one.
    assert largest_gap(ours.values, stock.values) < 3e-3


def test_a_sweep_that_outruns_the_guess_ends_the_call_early():
    """The loop follows it far beyond where it could pull in from the call's first frequency."""
    values = swept(received(COUNT, 4, es_n0_db=20), 0.9 * TIME)
    ours, stock = compare(both(digital, "costas_loop_cc", 0.02, 4), values, call=COUNT)
    assert (ours.joins > 10, ours.unchecked) == (True, 0)
    assert largest_gap(ours.values, stock.values) < 1e-3


def items_to_lock(symbols):
    """Of QPSK with no noise."""
    return np.flatnonzero(np.r_[1, abs(np.angle(-(symbols**4)))] > 0.8)[-1]


@pytest.mark.parametrize(
    ("frequencies", "gap_power"),
    [
        ([0.14] * 6, 0),
        ([0.14] * 6, 1e-4),
        ([0.185] * 6, 0),
        ([0.1, 0.1, 0, 0, -0.1, -0.1], 1e-6),
    ],
)
def test_a_frequency_is_kept_through_a_quiet_gap(frequencies, gap_power):
    """All is in one call, whose guess is 0, and each gap is longer than two runs of chunks."""
    length = 3000
    values = noise(6 * 100_000, gap_power).astype("F").reshape(6, -1)
    for row, frequency in zip(values, frequencies, strict=True):
        row[-length:] = swept(psk(length, 4), [frequency] * length)
    blocks = both(digital, "costas_loop_cc", 0.02, 4)
    ours, stock = (
        [items_to_lock(row[-length:]) for row in run.values.reshape(6, -1)]
        for run in compare(blocks, values.ravel(), call=values.size)
    )
    assert stock[0] > 100 > stock[-1]
    for mine, theirs in zip(ours, stock, strict=True):
        assert mine < 100 or theirs > 100


@pytest.mark.parametrize(("frequency", "lead"), [(0, 200), (0.1, 60)])
def test_a_burst_that_begins_as_a_run_of_chunks_ends_does_not_slip(frequency, lead):
    """In this call a run ends at item 112,000, and the guess is 0."""
    values, begin = np.zeros(500_000, "F"), 112_000 - lead
    values[1000:4000] = swept(psk(3000, 4), [0.1] * 3000)
    values[begin : begin + 3000] = swept(psk(3000, 4), [frequency] * 3000)
    ours = run_loop(cuda.costas_loop_cc(0.02, 4), values, "cfff", call=len(values))
    assert abs(np.diff(ours.outputs[1])).max() < 0.01


def test_a_phase_tag_picks_among_the_symmetric_locks():
    random = np.random.default_rng(0)
    offsets = [0, 1, CALL - 1, CALL, *random.choice(COUNT, 30, replace=False)]
    tags = [
        tag_at(int(offset), "phase_est", np.pi / 2 * random.integers(4) + 0.1) for offset in offsets
    ]
    values = received(COUNT, es_n0_db=15)
    ours, stock = compare(both(digital, "costas_loop_cc", 0.03, 4), values, tags=tags)
    assert largest_gap(ours.values, stock.values) < 1e-3
    assert ours.tags == stock.tags


@pytest.mark.parametrize("name", ["pll_carriertracking_cc", "pll_refout_cc", "pll_freqdet_cf"])
def test_a_pll_is_the_stock_loop(name):
    blocks = both(analog, name, 0.01, 0.5, -0.008)
    values = swept(FADES * received(COUNT, 1), FREQUENCIES["steps"](0.01))
    ours, stock = compare(blocks, values, name[-1])
    assert (ours.joins > 10, ours.unchecked) == (True, 0)
    assert largest_gap(ours.values, stock.values) < 1e-3 * np.abs(stock.values).max()
    assert blocks[0].get_frequency() == pytest.approx(blocks[1].get_frequency(), abs=1e-6)
    assert angle_gap(blocks[0].get_phase(), blocks[1].get_phase()) < 1e-3


def test_a_pll_is_silent_while_out_of_lock():
    blocks = both(analog, "pll_carriertracking_cc", 0.02, 1, -1)
    for block in blocks:
        assert (block.squelch_enable(True), block.set_lock_threshold(0.5)) == (True, 0.5)
    ours, stock = compare(blocks, (FADES * received(COUNT, 1, es_n0_db=20)).astype("F"))
    assert (stock.values == 0).sum() > 5000
    assert np.mean(np.abs(ours.values - stock.values) > 1e-3) < 1e-4
    assert blocks[0].lock_detector() == blocks[1].lock_detector()


@pytest.mark.parametrize(
    ("size", "call"), [(1, 0), (9, 0), (33, 0), (512, 0), (44, CALL), (101, CALL)]
)
def test_an_fll_is_the_stock_loop_but_for_its_phase(size, call):
    count = COUNT if call else 3000
    signal = received(count, 4, 4, matched=False)
    values = swept(signal, FREQUENCIES["steps"](0.1)[:count] + 0.05)
    blocks = both(digital, "fll_band_edge_cc", 4, 0.35, size, 0.05)
    ours, stock = compare(
        blocks, values, "cfff", call=call, pieces=None if call else [1, 13, 70, 8]
    )
    assert (ours.joins > 10, ours.unchecked) == (call > 0, 0)
    assert largest_gap(ours.outputs[1], stock.outputs[1]) < 2e-5
    assert largest_gap(ours.outputs[3], stock.outputs[3]) < 1e-3
    assert largest_gap(abs(ours.values), abs(stock.values)) < 1e-5
    turned = np.unwrap(np.angle(ours.values[size:] / stock.values[size:]))
    assert np.abs(turned[1000:] - turned[:-1000]).max() < 4e-3


@pytest.mark.parametrize("suffix", ["cc", "ff"])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [("agc", [0.01, 1, 1]), ("agc", [1e-4, 2, 50]), ("agc2", [0.1, 0.01, 1, 1])],
)
def test_an_agc_is_the_stock_loop(name, arguments, suffix):
    """A faint signal makes it a hundred times slower to forget."""
    level = np.select([TIME < 0.1, TIME < 0.5, TIME < 0.55, TIME < 0.7], [1, 0.01, 0, 0.3], 2)
    values = like(np.zeros(0, suffix[0].replace("c", "F")), (level * received(COUNT)).astype("F"))
    blocks = both(analog, f"{name}_{suffix}", *arguments)
    for block in blocks:
        block.set_max_gain(60)
    ours, stock = compare(blocks, values, suffix[0])
    assert ours.unchecked == 0
    np.testing.assert_allclose(ours.values, stock.values, rtol=2e-4, atol=1e-6)
    assert blocks[0].gain() == pytest.approx(blocks[1].gain(), rel=1e-4)


@pytest.mark.parametrize("name", ["agc_cc", "agc2_cc"])
def test_a_tiny_first_sample_takes_the_gain_no_further_than_its_maximum(name):
    block = getattr(cuda, name)(0.5, max_gain=3, **{"decay_rate": 0.5} if "2" in name else {})
    assert abs(run_loop(block, np.full(100, 1e-20, "F")).values).max() == pytest.approx(3e-20)


def fll(**more):
    """Without these limits, noise may take it or the stock one a whole turn an item away."""
    block = cuda.fll_band_edge_cc(2, 0.35, 11, 0.15, **more)
    block.set_min_freq(-1)
    block.set_max_freq(1)
    return block


LOOPS = {
    "agc": lambda **more: cuda.agc_cc(0.02, **more),
    "agc2": lambda **more: cuda.agc2_cc(0.1, 0.02, **more),
    "costas": lambda **more: cuda.costas_loop_cc(0.04, 2, **more),
    "pll": lambda **more: cuda.pll_carriertracking_cc(0.04, 0.1, -0.1, **more),
    "fll": fll,
}


def signal_for(name, count, **options):
    sps, order = (2 if name == "fll" else 1), (1 if name == "pll" else 2)
    return received(count, order, sps, matched=False, es_n0_db=15, **options)


@pytest.mark.parametrize("name", LOOPS)
def test_each_channel_is_a_loop_of_its_own(name):
    streams = [signal_for(name, 20_000, frequency=0.01 * seed, seed=seed) for seed in range(3)]
    together = run_loop(LOOPS[name](channels=3), np.stack(streams, 1), call=10_000)
    assert together.joins > 10 or name == "agc"
    for channel, values in enumerate(streams):
        alone = run_loop(LOOPS[name](), values).values
        assert largest_gap(together.values[channel::3], alone) < (0.05 if name == "fll" else 1e-3)


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_recovers_from_noise_silence_nan_and_absurd_levels(name):
    clean = signal_for(name, 40_000, frequency=0.01)
    values = clean.copy()
    values[2000:5000] = noise(3000, 1)
    values[6000:9000] = 0
    values[10_000:10_006] = np.nan, np.inf, 1j * -np.inf, 3e38, 1e20, 1e-44
    ours, known = (run_loop(LOOPS[name](), each, call=20_000).values for each in (values, clean))
    assert np.isfinite(np.delete(ours, range(10_000, 10_020))).all()
    # An FLL has no hold on the phase, and BPSK's is known up to a half turn.
    ours, known = ((each[-5000:] * each[-5001:-1].conj()) for each in (ours, known))
    assert largest_gap(ours, known) < 5e-3


def test_the_joins_that_noise_leaves_unchecked_are_counted():
    values = noise(COUNT, 0.03).astype("F")
    ours = run_loop(cuda.costas_loop_cc(0.03, 4), values, call=CALL)
    assert 0 < ours.unchecked < ours.joins / 4
    np.testing.assert_allclose(abs(ours.values), abs(values), rtol=1e-5)


def test_a_loop_too_narrow_to_cut_keeps_its_calls_short():
    block = cuda.costas_loop_cc(1e-7, 4)
    ours = run_loop(block, np.ones(2**20, "F"), call=2**20)
    assert (len(ours.values), ours.joins) == (2**20, 0)
    assert mean_call() <= 263_000
    assert "Python code of cuda_costas" not in cuda.report()


def test_a_setter_takes_effect_between_two_items():
    values = swept(psk(6000, 1), np.full(6000, 0.05))

    def run(block):
        def retune():
            block.set_loop_bandwidth(0.03)
            block.set_damping_factor(1.5)
            block.set_frequency(-0.02)
            block.set_phase(7)
            block.set_max_freq(0.049)

        return flow(block, [values], "c", changes=[(3000, 3000, retune)])[0].values

    blocks = both(analog, "pll_refout_cc", 0.1, 1, -1)
    assert largest_gap(*map(run, blocks)) < 1e-3
    for name in "loop_bandwidth", "damping_factor", "alpha", "beta", "max_freq", "min_freq":
        ours, stock = (getattr(block, f"get_{name}")() for block in blocks)
        assert ours == pytest.approx(stock)
