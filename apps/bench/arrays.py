# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the samples a second that the array blocks take from each antenna.

gr_cuda_bench puts timing.py before this text.
"""

import importlib.util
import itertools
import json
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from gnuradio import blocks, cuda, gr
from gnuradio.fft import window

if TYPE_CHECKING:
    from timing import calls_a_second, items_a_second

ON_GPU = cuda.backend() == "cuda"
FEW, MANY, CHANNELS = (16, 64, 256) if ON_GPU else (2, 9, 4)
LENGTH = 2**16 if ON_GPU else 64
SAMPLE_SIZE = gr.sizeof_gr_complex
NOISE = np.random.default_rng(0).uniform(-1, 1, 2**18).astype("f").view("F")
Row = tuple[str, float, float, str]


def noise(on_device: bool, vlen: int) -> Any:
    return cuda.cuda_python._resident_source(on_device, SAMPLE_SIZE * vlen, bytes(NOISE))


def our_rate(block: Any, antennas: int, seconds: float, channelizes: bool = False) -> float:
    graph = gr.top_block()
    for port in range(antennas):
        if channelizes:
            split = cuda.channelizer_ccf(CHANNELS, window.hann(8 * CHANNELS))
            graph.connect(noise(True, 1), split, (block, port))
        else:
            graph.connect(noise(True, CHANNELS), (block, port))
    outputs = block.output_signature()
    sink = cuda.null_sink(outputs.sizeof_stream_item(0))
    for port in range(outputs.min_streams()):
        graph.connect((block, port), (sink, port))
    vectors = items_a_second(graph, block, seconds, seconds)
    cuda.check_errors()
    return vectors * CHANNELS


def stock_correlator_rate(antennas: int, seconds: float) -> float:
    graph, sources = gr.top_block(), [noise(False, CHANNELS) for _ in range(antennas)]
    for first, second in itertools.combinations_with_replacement(sources, 2):
        product = blocks.multiply_conjugate_cc(CHANNELS)
        graph.connect(second, (product, 1))
        sums = blocks.integrate_cc(16, CHANNELS)  # its buffer must hold a whole sum
        graph.connect(first, product, sums, blocks.null_sink(SAMPLE_SIZE * CHANNELS))
    return items_a_second(graph, product, seconds / 4, seconds / 2) * CHANNELS


def stock_beamformer_rate(antennas: int, seconds: float) -> float:
    """With the same weights for all channels, which is the most that it can do."""
    graph, block = gr.top_block(), blocks.multiply_matrix_cc([[1j] * antennas] * antennas)
    for port in range(antennas):
        graph.connect(noise(False, 1), (block, port), blocks.null_sink(SAMPLE_SIZE))
    return items_a_second(graph, block, seconds / 4, seconds / 2)


def cupy_rates(antennas: int, forms_beams: bool) -> dict[str, float]:
    """Its best call on our order of samples, and on the order that suits cuBLAS."""
    if not (ON_GPU and importlib.util.find_spec("cupy")):
        return {}
    import cupy as cp

    vectors = 2**26 // (antennas * CHANNELS)
    x = cp.random.standard_normal((antennas, vectors, 2 * CHANNELS), "f").view("F")
    turned = cp.ascontiguousarray(x.transpose(2, 0, 1))
    partner = turned[:, :, :antennas].copy() if forms_beams else turned.conj().swapaxes(1, 2).copy()
    calls: list[Callable[[], object]]
    if forms_beams:
        calls = [
            lambda: cp.ascontiguousarray(cp.einsum("cbn,ntc->btc", partner, x)),
            lambda: (partner @ x.transpose(2, 0, 1)).transpose(1, 2, 0).copy(),
            lambda: partner @ turned,
        ]
    else:
        calls = [
            lambda: cp.einsum("itc,jtc->cij", x, x.conj()),
            lambda: x.transpose(2, 0, 1) @ x.transpose(2, 1, 0).conj(),
            lambda: turned @ partner,
        ]
    finish = cp.cuda.Device().synchronize
    *ours, bare = (vectors * CHANNELS * calls_a_second(call, finish) for call in calls)
    return {"CuPy": max(ours), "cuBLAS, on samples in its own order": bare}


def measure(seconds: float, bandwidth: float) -> Iterator[Row]:
    def rows(name: str, rate: float, references: dict[str, float]) -> Iterator[Row]:
        return ((name, rate, value, label) for label, value in references.items())

    def ceiling(ports: int) -> dict[str, float]:
        return {"memory bandwidth": bandwidth / (SAMPLE_SIZE * ports)}

    for antennas in FEW, MANY:
        whole, alone = (
            our_rate(cuda.cross_correlator(antennas, CHANNELS, LENGTH), antennas, seconds, each)
            for each in (True, False)
        )
        yield from rows(
            f"{antennas} antennas, channelized and correlated", whole, ceiling(3 * antennas)
        )
        references = ceiling(antennas) | cupy_rates(antennas, forms_beams=False)
        if antennas == FEW:  # more would take all of Linux's segments of shared memory
            references["stock blocks"] = stock_correlator_rate(antennas, seconds)
        yield from rows(f"{antennas} antennas, correlated", alone, references)

    beams = cuda.beamformer(NOISE[: FEW * FEW * CHANNELS].reshape(FEW, FEW, CHANNELS))
    rate = our_rate(beams, FEW, seconds)
    references = ceiling(2 * FEW) | cupy_rates(FEW, forms_beams=True)
    references["stock block"] = stock_beamformer_rate(FEW, seconds)
    yield from rows(f"{FEW} beams from {FEW} antennas", rate, references)


print(json.dumps(list(measure(float(sys.argv[1]), float(sys.argv[2])))))
