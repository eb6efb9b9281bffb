# SPDX-License-Identifier: GPL-3.0-or-later
"""Fourier transforms."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from .common import formulas
from .common.block import Benchmark, Block, Form
from .common.checks import Case, Refusal, Setter
from .common.companion import SAMPLE_RATE, Companion, Parameter, count, port, yes_or_no
from .common.values import Array

FFT_SIZE = count("fft_size", "FFT Size", 1024)
WINDOW = Parameter("window", "Window", "real_vector", "window.blackmanharris(1024)").checking(
    "len(window) in (0, fft_size)"
)
SHIFT = yes_or_no("shift", "Shift", True)
DIRECTION = Parameter(
    "forward",
    "Forward/Reverse",
    "enum",
    True,
    options=["True", "False"],
    option_labels=["Forward", "Reverse"],
)


def power_of(decibels: Array) -> Array:
    return 10 ** (formulas.wide(decibels) / 10)


def fft_case(letter: str, size: int, forward: bool, windowed: bool, shift: bool) -> Case:
    window = list(np.hamming(size + 2)[2:]) if windowed else []
    return Case(
        {"fft_size": size, "forward": forward, "window": window, "shift": shift},
        1e-6,
        partial(formulas.transformed, size=size, forward=forward, window=window, shift=shift),
        name=f"fft_v{letter}c",
        ports=f"{letter}>c",
        # The stock block repeats a sample when it shifts an odd number of real ones.
        twin=not (letter == "f" and size % 2 and shift and not forward),
    )


def fft_cases(suffix: str) -> Iterator[Case]:
    for size in 15, 256:
        for forward in True, False:
            for windowed, shift in (False, False), (True, False), (True, True):
                yield fft_case(suffix[0], size, forward, windowed, shift)
    if suffix == "cc":
        for size in 1, 2, 1009, 4096:
            yield fft_case("c", size, True, False, False)
        for size in 64, 512, 1024, 2048, 4096, 8192, 16384:
            yield fft_case("c", size, size % 3 == 1, size != 1024, True)
        yield replace(fft_case("c", 2**16, True, True, True), is_extreme=True)


def power_spectrum_case(size: int, overlap: int, averages: int) -> Case:
    window = list(np.hamming(size)) if overlap or size == 4096 else []
    shift = size != 512
    stride = (size - overlap) * averages
    return Case(
        {
            "fft_size": size,
            "window": window,
            "overlap": overlap,
            "averages": averages,
            "shift": shift,
        },
        3e-6,
        lambda values: formulas.mean_power(values, size, window, overlap, averages, shift),
        name="power_spectrum",
        ports="c>f",
        twin=False,
        tags=lambda item: item // stride,
        stride=stride,
        splits_multiples=True,
        compared=power_of,
    )


def power_spectrum_cases(_: str) -> list[Case]:
    layouts = [(size, 0, 3) for size in (256, 512, 1024, 2048, 4096, 8192)]
    layouts += [(1, 0, 2), (15, 4, 1), (100, 50, 300), (256, 224, 700), (1024, 512, 1)]
    return [power_spectrum_case(*layout) for layout in layouts]


def log_power_cases(_: str) -> Iterator[Case]:
    pace = {"sample_rate": 3200, "fft_size": 16, "ref_scale": 2, "frame_rate": 100}
    yield Case(
        {**pace, "avg_alpha": 0.25, "average": True},
        1e-5,
        stride=32,
        compared=power_of,
    )


BLOCKS = [
    Block(
        name="fft_v{}",
        types="cc fc",
        signature="fft_size, forward, window, shift=False, nthreads=1",
        form=Form.BOUND_BY_HAND,
        doc="An unnormalised FFT of each vector, of any size.\n\n"
        "The window has a value for each bin, or is empty for none. Shift puts 0 Hz in the middle\n"
        "of the spectrum.",
        twin="fft",
        differences="The shifted inverse of an odd number of real values is right, where the "
        "stock one is not.",
        companion=Companion(
            "FFT",
            "Fourier Analysis",
            [
                FFT_SIZE,
                DIRECTION,
                WINDOW,
                SHIFT,
                Parameter("nthreads", "Num Threads", "int", 1, "all"),
            ],
            "${fft_size}, ${forward}, ${window or []}, ${shift}, ${nthreads}",
            ["set_window(${window or []})"],
            inputs=[port(vlen="${ fft_size }")],
            outputs=[port("complex", vlen="${ fft_size }")],
            imports="from gnuradio.fft import window",
        ),
        cases=fft_cases,
        setters=[
            Setter([4, True, []], "set_window", [[1, 2, 3, 4]], [4, True, [1, 2, 3, 4]], "cc")
        ],
        refusals=[
            Refusal("fft_size", lambda make: make(0, True, [])),
            Refusal("window", lambda make: make(8, True, [1] * 7)),
        ],
    ),
    Block(
        name="power_spectrum",
        ports="c>f",
        signature="fft_size, window=[], overlap=0, averages=1, shift=True",
        doc="Averaged power spectra of a complex stream, as vectors of floats.\n\n"
        "Each is the mean of `averages` frames that share `overlap` samples, in dBFS: a tone of\n"
        "amplitude 1 reads 0. Shift puts 0 Hz in the middle.",
        twin=None,
        companion=Companion(
            "Power Spectrum",
            "Fourier Analysis",
            [
                FFT_SIZE,
                WINDOW,
                Parameter(
                    "overlap", "Overlap (Samples)", "int", 0, check="0 <= overlap < fft_size"
                ),
                count("averages", "Averages", 1),
                SHIFT,
            ],
            "${fft_size}, ${window or []}, ${overlap}, ${averages}, ${shift}",
            outputs=[port("float", vlen="${ fft_size }")],
            imports="from gnuradio.fft import window",
        ),
        cases=power_spectrum_cases,
        refusals=[
            Refusal("window", lambda make: make(8, [0] * 8)),
            Refusal("overlap", lambda make: make(8, overlap=8)),
            Refusal("averages", lambda make: make(8, averages=0)),
        ],
    ),
    Block(
        name="logpwrfft_{}",
        types="c f",
        ports="{0}>f",
        form=Form.HIERARCHY,
        signature="sample_rate, fft_size, ref_scale, frame_rate, avg_alpha, average, win=None, "
        "shift=False",
        doc="Spectra in dB, of about frame_rate frames a second. The others are dropped.",
        twin="fft.logpwrfft",
        companion=Companion(
            "Log Power FFT",
            "Fourier Analysis",
            [
                replace(SAMPLE_RATE, id="sample_rate"),
                FFT_SIZE,
                Parameter("ref_scale", "Reference Scale", "real", 2, check="ref_scale > 0"),
                Parameter("frame_rate", "Frame Rate", "real", 30, check="frame_rate != 0"),
                Parameter("average", "Average", "bool", False),
                Parameter("avg_alpha", "Average Alpha", "real", 1.0, check="0 <= avg_alpha <= 1"),
                Parameter("shift", "FFT Shift", "bool", False),
            ],
            "${sample_rate}, ${fft_size}, ${ref_scale}, ${frame_rate}, ${avg_alpha}, "
            "bool(${average}), shift=bool(${shift})",
            [
                "set_sample_rate(${sample_rate})",
                "set_avg_alpha(${avg_alpha})",
                "set_average(bool(${average}))",
            ],
            outputs=[port("float", vlen="${ fft_size }")],
        ),
        cases=log_power_cases,
        refusals=[
            Refusal("ref_scale", lambda make: make(1e3, 16, 0, 30, 1, False)),
            Refusal("frame_rate", lambda make: make(1e3, 16, 2, 0, 1, False)),
        ],
        benchmarks=[Benchmark("c", "1e6, 1024, 2, 1e6, 0.1, True", "1024, every frame")],
    ),
]
