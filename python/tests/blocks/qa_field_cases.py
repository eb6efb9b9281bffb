# SPDX-License-Identifier: GPL-3.0-or-later
"""Signal-processing cases that have gone wrong in other GPU modules, or in the stock blocks."""

import math

import numpy as np
import pmt
import pytest
from catalog.common import formulas
from catalog.common.values import random_values, taps_of
from gnuradio import analog, blocks, cuda, filter, gr
from streams import Collector, assert_close, first_of, flow, in_line, post, through


def unit_tone(rate, frequency):
    return cuda.sig_source_c(rate, analog.GR_COS_WAVE, frequency, 1)


@pytest.mark.parametrize("length", [33, 1001])
@pytest.mark.parametrize("call", [1, 7, 4096, "random"])
def test_call_sizes_do_not_change_a_filters_output(call, length):
    values = random_values("c", 2000 if call in (1, 7) else 50_000)
    block = cuda.fir_filter_ccf(1, taps_of(length))
    pieces = np.random.default_rng(1).integers(1, 5000, 50).tolist() if call == "random" else None
    if not pieces:
        block.set_max_noutput_items(call)
    expected = np.convolve(formulas.wide(values), taps_of(length))[: len(values)]
    assert_close(through(block, values, pieces=pieces), expected, 1e-5)


def test_a_slow_tone_and_a_rotator_are_in_phase_at_sample_1e8():
    step = 2 * np.pi * 0.1
    ones = cuda.sig_source_c(1, analog.GR_CONST_WAVE, 0, 1)
    numbers = 10**8 + np.arange(1000)
    for chain, turns in ([unit_tone(100e6, 1)], 1e-8), ([ones, cuda.rotator_cc(step)], 0.1):
        late = first_of(in_line(*chain, cuda.skiphead(8, 10**8)), 1000)
        assert np.abs(late - formulas.tone(turns, numbers)).max() < 1e-6


def test_a_retuned_filter_makes_no_phase_step():
    taps = filter.firdes.low_pass(1, 1e6, 50e3, 10e3)
    block = cuda.freq_xlating_fir_filter_ccf(1, taps, 1e3, 1e6)
    changes = [(12_345, 12_345, lambda: block.set_center_freq(2e3))]
    output = flow(block, [np.ones(20_000, np.complex64)], "c", changes=changes)[0]
    steps = formulas.demodulated(output.values, 1e6 / (2 * np.pi))[len(taps) :]
    before, at, after = np.split(steps, [12_345 - len(taps), 12_346 - len(taps)])
    assert np.abs(before + 1e3).max() < 1
    assert np.abs(after + 2e3).max() < 1
    assert -2001 < at[0] < -999
    assert output.tags == [(12_345, "freq", 2e3)]


@pytest.mark.parametrize("name", ["fir_filter_fff", "fft_filter_fff"])
def test_a_filter_grows_a_thousandfold_while_running(name):
    block = getattr(cuda, name)(1, [1] * 11)
    changes = [(1000, 1000, lambda: block.set_taps([1] * 11_570))]
    values = through(block, np.ones(60_000, np.float32), "f", changes=changes)
    assert len(values) == 60_000
    assert values[999] == 11
    assert_close(values[13_000:], np.full(47_000, 11_570), 1e-6)


def assert_steady(values, turns):
    assert np.abs(np.abs(values) - 1).max() < 1e-3
    assert np.abs(values[1:] - values[:-1] * np.exp(2j * np.pi * turns)).max() < 1e-3


def test_a_long_stream_resampled_by_400_over_1333_is_a_steady_tone():
    resampler = cuda.rational_resampler_ccf(400, 1333)
    chain = in_line(unit_tone(1333, 20), cuda.head(8, 25 * 10**6), resampler)
    values = first_of(chain, 10**7)
    reach = len(resampler.taps()) // 400 - 1 + 2 * 1333 // 400
    assert len(values) == math.ceil((25 * 10**6 - reach + 1) * 400 / 1333)
    assert_steady(values, 20 / 400)


@pytest.mark.skipif(cuda.backend() != "cuda", reason="takes a GPU")
def test_a_receiver_goes_on_past_2_to_the_32_items():
    taps = filter.firdes.low_pass(1, 1, 0.1, 0.1)
    chain = [
        unit_tone(1000, 130),
        cuda.freq_xlating_fir_filter_ccf(1, taps / np.sum(taps), 129, 1000),
        cuda.rational_resampler_ccf(3, 2),
        cuda.channelizer_ccf(3, taps / np.sum(taps), 3),
        cuda.vector_to_stream(8, 3),
        cuda.keep_m_in_n(8, 1, 3, 0),
        cuda.skiphead(8, 2**32 * 3 // 2 - 10**6),
    ]
    assert_steady(first_of(in_line(*chain), 2 * 10**6), 1 / 1500)


def test_tags_cross_a_resampler_between_cpu_and_gpu_edges():
    chain = [cuda.copy(8), cuda.rational_resampler_ccf(3, 2, taps_of(60)), blocks.copy(8)]
    for pieces in None, [1, 2, 5, 300]:
        tags = flow(in_line(*chain), [random_values("c", 8000)], "c", pieces, tag_every=25)[0].tags
        assert tags == [((3 * item + 1) // 2, "at", item) for item in range(0, 8000, 25)]


@pytest.mark.parametrize(
    ("channels", "hop", "multiple", "has_map"),
    [(6, 6, 9, False), (6, 4, 9, True), (4096, 4096, 1024, True), (256, 256, 8193, True)],
)
def test_every_whole_multiple_comes_out_of_a_channelizer(channels, hop, multiple, has_map):
    """The larger multiples are more than a channel map sorts at once."""
    taps, period = taps_of(2 * channels), random_values("c", 3 * math.lcm(channels, hop))
    block = cuda.channelizer_ccf(channels, taps, channels / hop)
    order = np.arange(channels)[:: -1 if has_map else 1]
    block.set_channel_map(order if has_map else [])
    block.set_output_multiple(multiple)
    frames = len(period) // hop
    output = through(block, np.tile(period, 5 * multiple // 2 // frames)).reshape(-1, channels)
    assert len(output) == 2 * multiple
    known = formulas.channelized(np.tile(period, 2), taps, channels, hop).reshape(-1, channels)
    numbers = np.arange(len(output))
    assert_close(output, known[:, order][np.minimum(numbers, frames + numbers % frames)], 2e-6)


def test_a_call_limit_below_the_output_multiple_gives_calls_of_one_multiple():
    values = random_values("f", 100)
    for block in cuda.fir_filter_fff(1, [1]), cuda.copy(4), cuda.repeat(4, 1):
        block.set_output_multiple(9)
        block.set_max_noutput_items(4)
        assert_close(through(block, values, "f"), values[:99], 0)


def test_a_rotators_update_inside_an_output_multiple_loses_nothing():
    block = cuda.rotator_cc(0)
    block.set_output_multiple(10)
    update = pmt.dict_add(pmt.make_dict(), pmt.intern("inc"), pmt.from_double(0.1))
    post(block, "cmd", pmt.dict_add(update, pmt.intern("offset"), pmt.from_uint64(25)))
    expected = np.exp(0.1j * np.maximum(np.arange(100) - 25, 0))
    assert_close(through(block, np.ones(100, np.complex64)), expected, 1e-6)


def test_ffts_of_ones():
    shifted = through(cuda.fft_vcc(5, True, [], True), np.ones(5, np.complex64))
    assert_close(np.abs(shifted), np.array([0, 0, 5, 0, 0]), 1e-6)
    inverse = through(cuda.fft_vcc(8, False, []), np.ones(8, np.complex64))
    assert_close(inverse, np.array([8, 0, 0, 0, 0, 0, 0, 0]), 1e-6)


def test_zeros_give_a_demodulated_zero_and_a_finite_logarithm():
    zeros = np.float32([0, 0, -0.0, 0, -0.0, -0.0, 0, -0.0] * 64).view(np.complex64)
    for block in cuda.quadrature_demod_cf(1), cuda.complex_to_arg():
        assert through(block, zeros, "f").tolist() == [0] * 256
    floor = np.full(256, 10 * np.log10(2.0**-126))
    assert_close(through(cuda.nlog10_ff(10), zeros.real, "f"), floor, 1e-6)
    assert_close(through(cuda.power_spectrum(256), zeros, "f"), floor, 1e-6)


@pytest.mark.parametrize("size", [100, 4096])
def test_a_full_scale_tone_reads_0_dbfs(size):
    values = formulas.tone(-7 / size, np.arange(4 * size)).astype(np.complex64)
    spectrum = through(cuda.power_spectrum(size, np.blackman(size), averages=4), values, "f")
    assert spectrum.argmax() == size // 2 - 7
    assert spectrum.max() == pytest.approx(0, abs=1e-4)


def test_values_at_the_edges_of_their_types():
    edges = np.float32([np.nan, np.inf, -np.inf, 2**31, -(2**31), 0.5, 1.5, -2.5])
    most, least = 2**31 - 1, -(2**31)
    assert through(cuda.float_to_int(), edges, "i").tolist() == [
        0,
        most,
        least,
        most,
        least,
        0,
        2,
        -2,
    ]
    assert through(cuda.float_to_uchar(), edges, "b").tolist() == [0, 255, 0, 255, 0, 0, 2, 0]
    quotients = flow(cuda.divide_ii(), [np.int32([7, least]), np.int32([0, -1])], "i")[0]
    assert quotients.values.tolist() == [0, least]

    rows = np.float32([[1, np.nan, 3] * 100, [np.nan, 1, 3] * 100, [-np.inf] * 300])
    ours, stock = (flow(module.argmax_fs(300), [rows], "ss")[0] for module in (cuda, blocks))
    assert ours.values.tolist() == stock.values.tolist() == [2, 0, 0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: cuda.moving_average_ff(10, 1),
        lambda: cuda.fir_filter_fff(1, [1] * 10),
        lambda: cuda.fir_filter_fff(1, [1] * 10 + [0] * 500),
    ],
)
def test_a_nan_does_not_spoil_the_rest_of_the_stream(make):
    values = np.ones(100_000, np.float32)
    values[50_000] = np.nan
    output = through(make(), values, "f")
    assert np.isnan(output[50_000:50_010]).all()
    assert_close(np.r_[output[10:33_000], output[67_000:]], np.full(65_990, 10), 1e-6)


@pytest.mark.parametrize("name", ["streams_to_vector", "vector_to_streams"])
def test_more_ports_than_one_launch_takes(name):
    table = random_values("f", 40 * 100).reshape(100, 40)
    if name == "streams_to_vector":
        actual = flow(cuda.streams_to_vector(4, 40), list(table.T), "f")[0].values
    else:
        actual = np.stack(
            [each.values for each in flow(cuda.vector_to_streams(4, 40), [table], "f" * 40)], 1
        )
    assert np.array_equal(actual.ravel(), table.ravel())


def test_large_calls_that_overlap_give_what_small_ones_give():
    is_gpu = cuda.backend() == "cuda"
    vlen, vectors = 2**16, 5000 if is_gpu else 60
    source, difference, worst = cuda.head(8, vlen * vectors), cuda.sub_ff(), Collector(4)
    graph = gr.top_block()
    graph.connect(cuda.noise_source_c(analog.GR_UNIFORM, 1, 1), source)
    for port in range(2):
        chain = [
            cuda.multiply_const_cc(2j),
            cuda.rotator_cc(0.1),
            cuda.fir_filter_ccf(1, taps_of(9)),
            cuda.complex_to_mag(),
        ]
        for block in chain if port else []:
            block.set_max_noutput_items(500_001 if is_gpu else 10_001)
        graph.connect(source, *chain, (difference, port))
    graph.connect(
        difference,
        cuda.float_to_complex(),
        cuda.complex_to_mag(),
        cuda.stream_to_vector(4, vlen),
        cuda.max_ff(vlen),
        worst,
    )
    graph.run()
    assert worst.values("f").tolist() == [0] * vectors
