# SPDX-License-Identifier: GPL-3.0-or-later
"""Each block against its stock twin or a float64 formula."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pmt
import pytest
from gnuradio import analog, blocks, cuda, gr

SUFFIXES = {np.complex64: "c", np.float32: "f", np.uint8: "b"}


def random_values(kind, count):
    random = np.random.default_rng(count)
    if kind is np.uint8:
        return random.integers(0, 256, count).astype(kind)
    return (random.normal(size=count) + 1j * random.normal(size=count)).astype(kind)


def vlen_of(signature, kind):
    return signature.sizeof_stream_item(0) // np.dtype(kind).itemsize


def through(block, values, out_kind):
    kind = values.dtype.type
    make_source = getattr(blocks, f"vector_source_{SUFFIXES[kind]}")
    source = make_source(values.tolist(), False, vlen_of(block.input_signature(), kind))
    make_sink = getattr(blocks, f"vector_sink_{SUFFIXES[out_kind]}")
    sink = make_sink(vlen_of(block.output_signature(), out_kind))
    graph = gr.top_block()
    graph.connect(source, block, sink)
    graph.run()
    return np.array(sink.data(), out_kind)


def first_of(source, count):
    sink = blocks.vector_sink_c()
    graph = gr.top_block()
    graph.connect(source, cuda.head(gr.sizeof_gr_complex, count), sink)
    graph.run()
    return np.array(sink.data(), np.complex64)


def offset_bytes(scale):
    return lambda values: ((values - 127.5) / scale).view(np.complex128)


@dataclass
class Case:
    name: str
    arguments: dict
    in_kind: type = np.complex64
    out_kind: type = np.complex64
    tolerance: float = 0  # of the largest output
    formula: Callable | None = None  # where there is no stock twin


CASES = [
    Case("copy", {"itemsize": 8}),
    Case("copy", {"itemsize": 3}, np.uint8, np.uint8),
    Case("head", {"sizeof_stream_item": 8, "nitems": 1001}),
    Case("head", {"sizeof_stream_item": 24, "nitems": 0}),
    Case("multiply_const_cc", {"k": 0.3 - 2j}, tolerance=2e-7),
    Case("multiply_const_cc", {"k": 2, "vlen": 3}),
    Case("complex_to_mag_squared", {}, out_kind=np.float32, tolerance=2e-7),
    Case("complex_to_mag_squared", {"vlen": 3}, out_kind=np.float32, tolerance=2e-7),
    Case("interleaved_uchar_to_complex", {}, np.uint8, formula=offset_bytes(1)),
    Case(
        "interleaved_uchar_to_complex",
        {"vector_input": True, "scale_factor": 127.5},
        np.uint8,
        tolerance=1e-7,
        formula=offset_bytes(127.5),
    ),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.name}{case.arguments}")
@pytest.mark.parametrize(("count", "max_call"), [(0, 0), (6, 0), (600, 1), (6000, 7), (600_006, 0)])
def test_block_matches_its_reference(case, count, max_call, monkeypatch):
    monkeypatch.setenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES", "0")
    values = random_values(case.in_kind, count)
    block = getattr(cuda, case.name)(**case.arguments)
    if max_call:
        block.set_max_noutput_items(max_call)
    actual = through(block, values, case.out_kind)
    if case.formula:
        expected = case.formula(values)
    else:
        expected = through(getattr(blocks, case.name)(**case.arguments), values, case.out_kind)
    assert actual.shape == expected.shape
    allowed = case.tolerance * np.abs(expected).max(initial=0)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=allowed)


@pytest.mark.parametrize(
    ("make", "argument"),
    [
        (lambda: cuda.copy(0), "itemsize"),
        (lambda: cuda.head(2**31, 1), "sizeof_stream_item"),
        (lambda: cuda.null_source(0), "sizeof_stream_item"),
        (lambda: cuda.null_sink(0), "sizeof_stream_item"),
        (lambda: cuda.multiply_const_cc(1, 0), "vlen"),
        (lambda: cuda.complex_to_mag_squared(2**61), "vlen"),
        (lambda: cuda.interleaved_uchar_to_complex(False, 0), "scale_factor"),
        (lambda: cuda.interleaved_uchar_to_complex().set_scale_factor(np.nan), "scale_factor"),
        (lambda: cuda.noise_source_c(analog.GR_LAPLACIAN, 1), "type"),
    ],
)
def test_a_bad_argument_is_named(make, argument):
    with pytest.raises(ValueError, match=argument):
        make()


def test_setters_take_effect():
    gain = cuda.multiply_const_cc(1)
    gain.set_k(2j)
    assert gain.k() == 2j
    assert through(gain, np.complex64([1, 1j]), np.complex64).tolist() == [2j, -2]

    converter = cuda.interleaved_uchar_to_complex()
    converter.set_scale_factor(0.5)
    assert through(converter, np.uint8([0, 255]), np.complex64).tolist() == [-255 + 255j]

    values = random_values(np.complex64, 10)
    head = cuda.head(8, 3)
    assert len(through(head, values, np.complex64)) == 3
    head.set_length(5)
    assert len(through(head, values, np.complex64)) == 2
    head.reset()
    assert len(through(head, values, np.complex64)) == 5


def test_a_disabled_copy_drops_its_input():
    values = random_values(np.complex64, 100)
    copy = cuda.copy(8)
    copy.set_enabled(False)
    assert len(through(copy, values, np.complex64)) == 0
    copy.to_basic_block()._post(pmt.intern("en"), pmt.PMT_T)
    assert len(through(copy, values, np.complex64)) == 100
    assert copy.enabled()


def test_null_source_gives_zeros_on_every_output():
    source = cuda.null_source(8)
    sinks = [blocks.vector_sink_c(), blocks.vector_sink_c()]
    graph = gr.top_block()
    for port, sink in enumerate(sinks):
        graph.connect((source, port), cuda.head(8, 100_003), sink)
    graph.run()
    for sink in sinks:
        assert np.array_equal(sink.data(), np.zeros(100_003))


@pytest.mark.parametrize("kind", [analog.GR_UNIFORM, analog.GR_GAUSSIAN])
def test_noise_is_distributed_as_the_stock_blocks(kind):
    count = 400_000
    source, twin = cuda.noise_source_c(kind, 3, 5), analog.noise_source_c(kind, 3, 5)
    assert (source.type(), source.amplitude()) == (twin.type(), twin.amplitude())
    ours, stock = first_of(source, count), first_of(twin, count)
    for part in (np.real, np.imag):
        places = np.searchsorted(np.sort(part(stock)), np.sort(part(ours)))
        kolmogorov_smirnov = np.abs(places - np.arange(count)).max() / count
        assert kolmogorov_smirnov < 2.5 * np.sqrt(2 / count)
    parts = ours.view(np.float32)
    for lag in range(1, 9):
        assert abs(np.corrcoef(parts[:-lag], parts[lag:])[0, 1]) < 5 / np.sqrt(2 * count)


@pytest.mark.parametrize("kind", [analog.GR_UNIFORM, analog.GR_GAUSSIAN])
def test_a_seed_gives_the_same_noise_whatever_the_call_sizes(kind):
    def noise(seed, max_call=0):
        source = cuda.noise_source_c(kind, 1, seed)
        if max_call:
            source.set_max_noutput_items(max_call)
        return first_of(source, 3000)

    for max_call in (1, 2, 7, 1001):
        assert np.array_equal(noise(42, max_call), noise(42))
    assert not np.any(noise(42) == noise(42 + 2**32))
    assert not np.any(noise(0) == noise(0))


def test_noise_setters_take_effect():
    source = cuda.noise_source_c(analog.GR_GAUSSIAN, 1, 9)
    source.set_type(analog.GR_UNIFORM)
    source.set_amplitude(4)
    expected = first_of(cuda.noise_source_c(analog.GR_UNIFORM, 4, 9), 100)
    assert np.array_equal(first_of(source, 100), expected)
