# SPDX-License-Identifier: GPL-3.0-or-later
"""Access codes and sync words."""

import itertools

import numpy as np
import pytest
from catalog.common.values import random_values
from catalog.detectors.frames import CCSDS_MARKER, LONGEST_CODE
from gnuradio import blocks, cuda, digital, gr
from loops import mean_call, run_loop
from streams import assert_close, flow

SPS = 4
WORD = np.convolve(
    np.repeat([1 - 2 * int(bit) for bit in LONGEST_CODE], SPS), np.hanning(5) / 2, "same"
) * np.exp(0.01j * np.arange(64 * SPS))
STARTS = [0, 1500, 2047, 5000]
ESTIMATES = ["corr_est", "phase_est", "time_est", "amp_est"]


def bits_of(code):
    return np.uint8([int(bit) for bit in code])


def tags_of(output, key):
    return {offset: value for offset, name, value in output.tags if name == key}


@pytest.mark.parametrize("suffix", ["bb", "ff"])
@pytest.mark.parametrize("code", ["1" * 14, CCSDS_MARKER, CCSDS_MARKER + "1", LONGEST_CODE])
def test_rare_codes_in_a_long_call(suffix, code):
    random = np.random.default_rng(1)
    bits = random.integers(2, size=200_000, dtype=np.uint8)
    ends = [len(code), 32_767, 32_768 + 64, 131_072, len(bits) - 1]
    for number, end in enumerate(ends):
        bits[end - len(code) : end] = bits_of(code)
        bits[end - 1 - number] ^= number % 2
    values = bits if suffix == "bb" else np.float32([-1, 0])[bits]
    block, stock = (
        getattr(module, f"correlate_access_code_tag_{suffix}")(code, 1, "sync")
        for module in (cuda, digital)
    )
    block.set_output_multiple(len(bits))
    ours, theirs = (flow(each, [values], suffix[0])[0] for each in (block, stock))
    assert ours.tags == theirs.tags
    assert set(ends) <= set(tags_of(ours, "sync"))


def test_a_code_of_zeros_waits_for_as_many_bits():
    block = cuda.correlate_access_code_tag_bb("0" * 40, 0, "sync")
    output = flow(block, [np.zeros(50, np.uint8)], "b", [7])[0]
    assert output.tags == [(item, "sync", 0) for item in range(40, 50)]


def test_a_sudden_match_at_every_item_loses_no_tag():
    """The calls have grown by then, and have more matches than one gives tags for."""
    stretch, runs = 70_000, [1] * 200 + [0] + [1] * 9
    block = cuda.correlate_access_code_tag_bb("000", 0, "sync")
    sink, graph = blocks.tag_debug(1, ""), gr.top_block()
    sink.set_display(False)
    sink.set_save_all(True)
    graph.connect(cuda.vector_source_b(runs), cuda.repeat(1, stretch), block, sink)
    graph.run()
    cuda.check_errors()
    first = runs.index(0) * stretch
    assert [tag.offset for tag in sink.current_tags()] == list(
        range(first + 3, first + stretch + 1)
    )


@pytest.mark.parametrize(
    ("make", "count"),
    [
        (lambda: cuda.pwr_squelch_cc(0, 0.7), 60_000),
        (lambda: cuda.pwr_squelch_cc(0, 0.7, gate=True), 60_000),
        (lambda: cuda.corr_est_cc([1], 1, 0, 0.01, digital.THRESHOLD_DYNAMIC), 34_000),
    ],
)
def test_a_call_ends_early_rather_than_make_tags_without_limit(make, count):
    values = random_values("c", count)
    values /= values.std()
    cut = run_loop(make(), values, call=len(values))
    assert mean_call() < len(values) * 0.9
    short = run_loop(make(), values, pieces=[10_000])
    assert [tag[:2] for tag in cut.tags] == [tag[:2] for tag in short.tags]
    assert len({tag[0] for tag in cut.tags}) > 10_000
    np.testing.assert_array_equal(cut.values, short.values)


def test_a_new_code_may_span_the_change():
    block = cuda.correlate_access_code_tag_bb("11", 0, "old")

    def change():
        assert block.set_access_code("1100101")
        assert not block.set_access_code("0" * 65)
        block.set_threshold(1)
        block.set_tagname("new")

    output = flow(block, [bits_of("0011001000000")], "b", changes=[(6, 6, change)])[0]
    assert output.tags == [(4, "old", 0), (9, "new", 1)]


def words_in(background):
    values = background.astype(np.complex64)
    for number, start in enumerate(STARTS):
        late = 0.2 * number
        word = np.convolve(WORD, [1 - late, late]) * np.exp(1j * number)
        values[start : start + len(word)] += word
    return values


def in_one_call(stock, values):
    """The stock block's estimates are wrong at the edges of its calls."""
    stock.set_output_multiple(len(values) - len(values) % stock.output_multiple())
    return stock


@pytest.mark.parametrize("pieces", [None, [255, 1, 1, 1, 1497, 1, 1, 1, 9000]])
@pytest.mark.parametrize("threshold", [0.7, 0.05])
def test_estimates_are_the_stock_ones(threshold, pieces):
    """The low threshold lets side lobes in, and items on the way down from a peak."""
    values = words_in(0.01 * random_values("c", 7000))
    arguments = WORD, SPS, 7, threshold
    ours = flow(cuda.corr_est_cc(*arguments), [values], "cc", pieces)
    stock = flow(in_one_call(digital.corr_est_cc(*arguments), values), [values], "cc")
    for port, key in [(0, "corr_start"), *itertools.product((0, 1), ESTIMATES)]:
        found, due = tags_of(ours[port], key), tags_of(stock[port], key)
        assert list(found) == list(due)
        if key != "amp_est":
            assert_close(*(np.array(list(each.values())) for each in (found, due)), 1e-4)
    assert len(tags_of(ours[0], "corr_start")) >= len(STARTS)
    assert ours[0].items == ours[1].items == len(values)


@pytest.mark.parametrize("background", [0, 0.2])
def test_a_dynamic_threshold_finds_words_of_any_amplitude(background):
    for scale in 1e-4, 30:
        values = words_in(background * random_values("c", 7000)) * np.float32(scale)
        block = cuda.corr_est_cc(WORD, SPS, 0, 0.99, digital.THRESHOLD_DYNAMIC)
        output = flow(block, [values], "c", [1000, 17])[0]
        peaks = [start + len(WORD) - 1 + (start == 5000) for start in STARTS]
        powers, gains = tags_of(output, "corr_start"), tags_of(output, "amp_est")
        assert sorted(sorted(powers, key=powers.get)[-len(peaks) :]) == peaks
        stock = digital.corr_est_cc(WORD, SPS, 0, 0.99, digital.THRESHOLD_DYNAMIC)
        due = flow(in_one_call(stock, values), [values], "c")[0]
        assert len(powers) <= 2 * len(tags_of(due, "corr_start"))  # side lobes too
        largest = [np.abs(values[peak + 1 - len(WORD) : peak + 1]).max() for peak in peaks]
        assert_close(
            np.multiply([gains[peak] for peak in peaks], largest), np.ones(len(peaks)), 1e-6
        )


def test_false_alarms_on_noise_and_silence_and_at_the_start():
    chance, noise = 0.01, random_values("c", 40_000)
    noise[10_000:30_000] = 0
    block = cuda.corr_est_cc(WORD, 1, 0, 1 - chance, digital.THRESHOLD_DYNAMIC)
    alarms = np.array(list(tags_of(flow(block, [noise], "c")[0], "corr_start")))
    assert len(alarms) <= chance * 20_000
    for start in 0, 30_000:
        assert np.count_nonzero((alarms >= start) & (alarms < start + 300)) <= chance * 300
    assert not ((alarms >= 10_000 + len(WORD)) & (alarms < 30_000)).any()
    power = 2 * np.vdot(WORD, WORD).real
    assert block.threshold() == pytest.approx(-2 * np.log(chance) * power, rel=0.2)


@pytest.mark.parametrize("method", [digital.THRESHOLD_ABSOLUTE, digital.THRESHOLD_DYNAMIC])
def test_a_word_is_found_after_absurd_values(method):
    absurd = np.repeat(np.complex64([0, np.nan, 0, np.inf, 0, 1e30, 0]), 300)
    values = np.concatenate([absurd, np.zeros(20_000), 1.1 * WORD]).astype(np.complex64)
    output = flow(cuda.corr_est_cc(WORD, SPS, 0, 0.99, method), [values], "c")[0]
    found = list(tags_of(output, "corr_start"))
    assert found[0] >= len(values) - len(WORD)
    assert found[-1] == len(values) - 1


@pytest.mark.parametrize("first_length", [9, 400])
def test_new_symbols_in_mid_stream(first_length):
    block = cuda.corr_est_cc(np.full(first_length, 9), SPS, 1000)
    values = words_in(0.01 * random_values("c", 7000))
    change = 900, 899, lambda: block.set_symbols(WORD)
    output = flow(block, [values], "c", tag_every=1000, changes=[change])[0]
    fresh = cuda.corr_est_cc(WORD, SPS, 1000)
    due = flow(fresh, [values], "c", tag_every=1000)[0]
    assert_close(output.values[1400:], due.values[1400:], 0)
    assert [tag[:2] for tag in output.tags if tag[0] > 900] == [
        tag[:2] for tag in due.tags if tag[0] > 900
    ]
    assert block.symbols() == list(np.complex64(WORD))
    stock = digital.corr_est_cc(WORD, SPS, 1000)
    assert block.mark_delay() == stock.mark_delay()
    assert block.threshold() == pytest.approx(stock.threshold())


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (lambda: cuda.pwr_squelch_cc(-10, 1, gate=True), "squelch_eob"),
        (lambda: cuda.corr_est_cc([1, 1, 1], 1, 0), "corr_start"),
    ],
)
def test_a_block_that_looks_ahead_runs_twice_and_beside_a_branch(make, key):
    values = np.tile(np.complex64([0] * 97 + [1] * 3), 300)
    source, block = blocks.vector_source_c(np.append(values, 0)), make()
    sink, branch, graph = blocks.vector_sink_c(), blocks.vector_sink_c(), gr.top_block()
    graph.connect(source, block, sink)
    graph.connect(source, branch)
    runs = []
    for _ in range(2):
        graph.run()
        runs.append((sink.data(), [tag.offset for tag in sink.tags() if str(tag.key) == key]))
        source.rewind()
        sink.reset()
    cuda.check_errors()
    assert len(runs[0][1]) == 300
    assert runs[0] == runs[1]
