# SPDX-License-Identifier: GPL-3.0-or-later
"""Six flowgraphs that know nothing of gr-cuda. It prints one's name and its samples a second.

gr_cuda_bench runs this text, after timing.py, in python3 and in gr_cuda_run.
"""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from gnuradio import analog, blocks, channels, digital, fft, filter, gr
from gnuradio.filter import firdes, pfb

if TYPE_CHECKING:
    from timing import items_a_second

SAMPLE = gr.sizeof_gr_complex
Measured = tuple[str, Any, float]  # a name, a sink, and the samples for each of its items


def noise() -> Any:
    return analog.noise_source_c(analog.GR_GAUSSIAN, 1, 1)


def from_file(size: int = SAMPLE) -> Any:
    """GNU Radio's quickest way from the operating system's memory."""
    return blocks.file_descriptor_source(size, os.open("/dev/zero", os.O_RDONLY))


def to_file(size: int) -> Any:
    return blocks.file_sink(size, "/dev/null")


def link_simulation(graph: Any) -> Measured:
    qpsk = digital.constellation_qpsk().base()
    pulse = firdes.root_raised_cosine(2, 4, 1, 0.35, 45)
    graph.connect(
        analog.random_uniform_source_b(0, 4, 1),
        digital.chunks_to_symbols_bc(qpsk.points()),
        filter.interp_fir_filter_ccf(4, pulse),
        channels.channel_model(0.1, 1e-4, 1.0001, [1, 0.1j]),
        filter.fir_filter_ccf(4, pulse),
        digital.constellation_decoder_cb(qpsk),
        sink := blocks.null_sink(1),
    )
    return "A QPSK link simulation", sink, 4


def fading(graph: Any) -> Measured:
    graph.connect(
        noise(),
        channels.fading_model(8, 1e-4, False, 4, 1),
        pfb.arb_resampler_ccf(0.777),
        blocks.rms_cf(1e-3),
        blocks.keep_one_in_n(4, 1000),
        sink := to_file(4),
    )
    return "Fading, a resampler and a level", sink, 1000 / 0.777


def fm_band(graph: Any) -> Measured:
    count = 16
    bank = pfb.channelizer_ccf(count, firdes.low_pass(1, count, 0.4, 0.1))
    graph.connect(noise(), bank)
    for channel in range(count):
        graph.connect((bank, channel), analog.wfm_rcv(240e3, 5), sink := to_file(4))
    return f"{count} FM receivers behind a channelizer", sink, 5 * count


def spectrum(graph: Any) -> Measured:
    size = 4096
    graph.connect(
        from_file(),
        blocks.stream_to_vector(SAMPLE, size),
        fft.fft_vcc(size, True, fft.window.hann(size), True),
        blocks.complex_to_mag_squared(size),
        blocks.integrate_ff(16, size),
        sink := to_file(4 * size),
    )
    return "A file's spectrum (light)", sink, 16 * size


def short_filter(graph: Any) -> Measured:
    graph.connect(from_file(), filter.fir_filter_ccf(8, np.hanning(9)), sink := to_file(SAMPLE))
    return "A file through 9 taps (light)", sink, 8


def conversion(graph: Any) -> Measured:
    graph.connect(
        from_file(2),
        blocks.interleaved_short_to_complex(),
        blocks.multiply_const_cc(0.5),
        sink := to_file(SAMPLE),
    )
    return "A file's type and gain (light)", sink, 1


def measure(index: int, seconds: float) -> tuple[str, float]:
    graph = gr.top_block()
    build = [link_simulation, fading, fm_band, spectrum, short_filter, conversion][index]
    name, sink, samples = build(graph)
    return name, items_a_second(graph, sink, seconds, seconds) * samples


print(json.dumps(measure(int(sys.argv[1]), float(sys.argv[2]))))
