# SPDX-License-Identifier: GPL-3.0-or-later
"""What fuses gives the same bits as it does unfused."""

import re
import sys
from pathlib import Path

import numpy as np
import pmt
import pytest
from cases import CASES, DESCRIBED
from catalog.common.values import KINDS, random_values, taps_of
from catalog.pointwise import arithmetic, conversion
from fusing import ON_GPU, assert_same_both_ways, compiling_at_once, fused_blocks, fusion
from gnuradio import cuda, gr
from streams import assert_close, flow, in_line, item_size, post, through, wait_until

COUNT = 61_440 * (20 if ON_GPU else 1)
POINTWISE = [*arithmetic.BLOCKS, *conversion.BLOCKS]
UNEVEN_PIECES = [1, 7, 300, 4099, 15, 8000]


def same_in_line(make, ports, count=COUNT, compiles=ON_GPU, **options):
    """`make()` gives the blocks, which must all be fused."""
    inputs = [random_values(ports[0], count)]
    length = len(make())
    outputs = assert_same_both_ways(
        lambda: flow(in_line(*make()), inputs, ports[-1], tag_every=9973, **options), compiles
    )
    assert len(fused_blocks()) == length
    return outputs[0].values


def neighbour(letter, size, operation):
    """One that a compiler would like to merge with the block beside it."""
    if letter in "b8":
        return cuda.expression("in0", [KINDS[letter]], KINDS[letter], vlen=size)
    count = size // KINDS[letter]().itemsize
    return getattr(cuda, f"{operation}_const_v{letter * 2}")([1.1 if letter in "fc" else 3] * count)


def one_case_of_each_pointwise_block():
    chosen = {}
    for case in CASES:
        if DESCRIBED[case.name] in POINTWISE and re.fullmatch(".{1,4}>.", case.ports):
            chosen[case.name] = case
    return list(chosen.values())


@pytest.mark.parametrize("case", one_case_of_each_pointwise_block(), ids=lambda case: case.name)
def test_a_pointwise_block_between_products_and_a_sum(case):
    letters, result = case.ports.split(">")

    def run():
        block = getattr(cuda, case.name)(**case.arguments)
        sizes = item_size(block.input_signature()), item_size(block.output_signature())
        whole = gr.hier_block2(
            "whole",
            gr.io_signature(len(letters), len(letters), sizes[0]),
            gr.io_signature(1, 1, sizes[1]),
        )
        for port, letter in enumerate(letters):
            whole.connect((whole, port), neighbour(letter, sizes[0], "multiply"), (block, port))
        whole.connect(block, neighbour(result, sizes[1], "add"), whole)
        count = 5000 * sizes[0] // KINDS[letters[0]]().itemsize
        inputs = [random_values(letter, count, seed) for seed, letter in enumerate(letters)]
        return flow(whole, inputs, result, tag_every=999)

    assert_same_both_ways(run)
    assert fused_blocks() or case.name == "swap_iq"


def from_shorts():
    return [cuda.interleaved_short_to_complex(False, False, 1000), cuda.add_const_cc(1 + 2j)]


def in_decibels(vlen=1):
    return [cuda.complex_to_mag_squared(vlen), cuda.nlog10_ff(10, vlen)]


def spectrum(size, window=(), forward=True, shift=False):
    return [
        *from_shorts(),
        cuda.stream_to_vector(8, size),
        cuda.fft_vcc(size, forward, window, shift),
        cuda.multiply_const_vcc(taps_of(size, "c")),
        cuda.vector_to_stream(8, size),
        *in_decibels(),
    ]


def channelizer(channels, taps, oversampling=1):
    bank = cuda.channelizer_ccf(channels, taps_of(taps), oversampling)
    return [*from_shorts(), bank, *in_decibels(channels)]


def sums(count, vlen):
    return [
        *from_shorts(),
        cuda.complex_to_real(),
        cuda.stream_to_vector(4, vlen),
        cuda.integrate_ff(count, vlen),
        cuda.multiply_const_ff(0.3, vlen),
    ]


def filtered(block):
    return [*from_shorts(), cuda.rotator_cc(0.1), block, *in_decibels()]


AROUND_A_KERNEL = {
    "decimator": lambda: filtered(cuda.fir_filter_ccf(10, taps_of(241))),
    "complex taps": lambda: filtered(cuda.fir_filter_ccc(1, taps_of(7, "c"))),
    "fewer taps than the decimation": lambda: filtered(cuda.fir_filter_ccf(16, taps_of(3))),
    "interpolator": lambda: filtered(cuda.interp_fir_filter_ccf(3, taps_of(20))),
    "resampler": lambda: filtered(cuda.rational_resampler_ccf(3, 5, taps_of(61))),
    "real filter": lambda: [
        cuda.short_to_float(1, 7),
        cuda.fir_filter_fff(2, taps_of(15)),
        cuda.add_const_ff(1),
    ],
    "plain FFT": lambda: spectrum(4096),
    "windowed FFT": lambda: spectrum(256, taps_of(256), shift=True),
    "inverse FFT": lambda: spectrum(8192, taps_of(8192), forward=False, shift=True),
    "real FFT": lambda: [
        cuda.short_to_float(1, 7),
        cuda.stream_to_vector(4, 1024),
        cuda.fft_vfc(1024, True, taps_of(1024)),
        *in_decibels(1024),
    ],
    "channelizer": lambda: channelizer(64, 1024),
    "channelizer in tiles": lambda: channelizer(100, 700),
    "short sums": lambda: sums(16, 40),
    "long sums": lambda: sums(600, 1),
    "longer sums": lambda: sums(10_000, 1),
}


@pytest.mark.parametrize("name", AROUND_A_KERNEL)
def test_runs_go_into_the_load_and_the_store(name):
    same_in_line(AROUND_A_KERNEL[name], "s>f")


@pytest.mark.parametrize("name", AROUND_A_KERNEL)
def test_small_calls_and_small_rings(name, smallest_rings):
    same_in_line(AROUND_A_KERNEL[name], "s>f", 61_440, pieces=UNEVEN_PIECES)


@pytest.mark.skipif(not ON_GPU, reason="the CPU backend always interprets")
@pytest.mark.parametrize("name", ["decimator", "plain FFT"])
def test_a_kernel_may_come_in_mid_stream(name, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    same_in_line(AROUND_A_KERNEL[name], "s>f", 40 * COUNT, compiles=False)


@pytest.mark.parametrize(
    "make",
    [
        lambda: cuda.fir_filter_ccf(1, taps_of(1000)),
        lambda: cuda.fir_filter_ccf(500, taps_of(600)),
        lambda: cuda.freq_xlating_fir_filter_ccf(5, taps_of(41), 0.1, 1),
    ],
    ids=["by FFT", "by dot products", "translating"],
)
def test_a_filter_whose_rounding_varies_with_its_calls_stays_within_its_tolerance(make):
    def run():
        line = in_line(*from_shorts(), make(), cuda.multiply_const_cc(2j))
        return through(line, random_values("s", COUNT))

    with fusion(False):
        apart = run()
    with compiling_at_once(ON_GPU):
        assert_close(run(), apart, 1e-5)
    assert len(fused_blocks()) == 4


@pytest.mark.skipif(not ON_GPU, reason="the CPU backend needs no kernel")
def test_with_no_nvrtc_a_chain_runs_unfused_and_says_so_once(run, tmp_path):
    """Our library finds NVRTC by its own path, so a copy of it asks for another name."""
    ours = re.search(r"/\S*libgnuradio-cuda\.so\S*", Path("/proc/self/maps").read_text())[0]
    blind = tmp_path / "blind.so"
    blind.write_bytes(Path(ours).read_bytes().replace(b"libnvrtc.so.", b"libnone0.so."))
    script = """
import time
from gnuradio import blocks, cuda, gr
for _ in range(2):
    graph, sink = gr.top_block(), blocks.vector_sink_f()
    line = cuda.add_const_ff(1), cuda.multiply_const_ff(3), cuda.keep_one_in_n(4, 10**6)
    graph.connect(cuda.null_source(4), cuda.head(4, 10**9), *line, sink)
    graph.run()
    cuda.check_errors()
    print("gave", len(sink.data()), set(sink.data()))
    time.sleep(0.5)
print(cuda.report())
"""
    output = run(sys.executable, "-c", script, LD_PRELOAD=blind, XDG_CACHE_HOME=tmp_path)
    assert output.count("gave 1000 {3.0}") == 2
    assert output.count("Blocks run unfused") == 1
    assert "NVRTC does not load" in output
    assert not re.search(r"(?m)^cuda_.* fused$", output)


def test_the_history_before_the_first_item_is_zeros_after_the_chain():
    with compiling_at_once(ON_GPU):
        line = in_line(cuda.add_const_ff(1), cuda.fir_filter_fff(1, [1, 1, 1]))
        assert through(line, np.zeros(5, "f"), "f").tolist() == [1, 2, 3, 3, 3]


def test_a_store_may_take_part_of_a_frame():
    def make():
        blocks = spectrum(256)
        blocks[-1].set_max_noutput_items(1001)
        return blocks

    same_in_line(make, "s>f", 61_440)


def test_every_kind_of_term_compiles():
    def make():
        return [
            cuda.interleaved_uchar_to_complex(False, 100),
            cuda.rotator_cc(0.3),
            cuda.expression("in0 * k + 1", [np.complex64], np.complex64, {"k": 0.3j}),
            cuda.exponentiate_const_cci(3),
            cuda.expression("in0 * k + 1", [np.complex64], np.complex64, {"k": 2j}),
            cuda.stream_to_vector(8, 3),
            cuda.multiply_const_vcc([1, 2, 3j]),
            cuda.complex_to_arg(3),
            cuda.vector_to_stream(4, 3),
            cuda.quantizer(8),
            cuda.binary_slicer_fb(),
        ]

    assert set(same_in_line(make, "b>b", compiles=True)) == {0, 1}


def test_setters_and_messages_take_effect_at_the_same_items():
    def run():
        gain, turn = cuda.multiply_const_cc(2), cuda.rotator_cc(0.1)
        band, table = cuda.fir_filter_ccf(2, taps_of(9)), cuda.add_const_vcc([1, 2, 3, 4])
        line = in_line(gain, turn, band, cuda.stream_to_vector(8, 4), table)
        post(turn, "cmd", pmt.to_pmt({"inc": 0.5, "offset": 12_345}))
        actions = [
            lambda: gain.set_k(3j),
            lambda: band.set_taps(taps_of(15)),
            lambda: table.set_k([5, 6, 7, 8]),
            lambda: turn.set_phase_inc(-1),
            lambda: band.set_taps(taps_of(3)),
            lambda: gain.set_k(0),
        ]
        holds = [8, 16, 24, 4000, 4008, 30_000]
        changes = [(at, at // 8, act) for at, act in zip(holds, actions, strict=True)]
        return flow(line, [random_values("c", 40_000)], "c", changes=changes, tag_every=777)

    assert_same_both_ways(run)
    assert len(fused_blocks()) == 5


def test_a_channel_map_may_come_while_the_channelizer_is_fused():
    def run():
        blocks = channelizer(100, 700)
        changes = [(20_000, 100, lambda: blocks[2].set_channel_map([5, 4, 3]))]
        return flow(in_line(*blocks), [random_values("s", 60_000)], "f", changes=changes)

    assert_same_both_ways(run)
    assert len(fused_blocks()) == 5


def test_a_copy_at_the_end_of_a_chain_may_drop_items():
    def run():
        gate = cuda.copy(4)
        line = in_line(cuda.multiply_const_ff(2), cuda.add_const_ff(1), gate)

        def open_again():
            wait_until(lambda: gate.nitems_read(0) == 200_000)
            gate.set_enabled(True)

        changes = [(100, 100, lambda: gate.set_enabled(False)), (200_000, 100, open_again)]
        return flow(line, [np.arange(200_100, dtype="f")], "f", changes=changes)

    (output,) = assert_same_both_ways(run)
    assert output.values.tolist() == [2 * x + 1 for x in (*range(100), *range(200_000, 200_100))]
