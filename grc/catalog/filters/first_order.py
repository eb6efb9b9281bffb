# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters and demodulators that look back by one item."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal, Setter
from ..common.companion import CHANNELS, SAMPLE_RATE, VLEN, Companion, Parameter
from .fir import EACH_CHANNEL

ONE_AND_MANY: list[dict[str, int]] = [{}, {"channels": 40}]
PRECISION = "The state is a pair of floats, of about 47 bits. A subnormal output is 0."


def smoothing_cases(suffix: str) -> Iterator[Case]:
    real_only = [(1e-5, 1), (1, 1), (0.01, 100)] * (suffix == "ff")
    for alpha, vlen in (0.1, 1), (0.01, 3), *real_only:
        exact = partial(formulas.one_pole, pole=1 - alpha, taps=[alpha], channels=vlen)
        yield Case({"alpha": alpha, "vlen": vlen}, 2e-7, exact, twin_tolerance=1e-5)


def deemphasis_cases(_: str) -> Iterator[Case]:
    for channels in ONE_AND_MANY:
        exact = partial(formulas.deemphasized, fs=48e3, tau=50e-6, **channels)
        yield Case({"fs": 48e3, "tau": 50e-6, **channels}, 2e-7, exact, twin=not channels)


def demodulator_cases(_: str) -> Iterator[Case]:
    for channels in ONE_AND_MANY:
        yield Case(
            {"gain": 2.0, **channels},
            4e-7,
            partial(formulas.demodulated, gain=2.0, **channels),
            twin=not channels,
            twin_tolerance=1e-5,
            period=4 * np.pi,
        )


BLOCKS = [
    Block(
        name="single_pole_iir_filter_{}",
        types="ff cc",
        signature="alpha, vlen=1",
        waiting_methods=["set_taps(alpha)"],
        doc="out[n] = (1 - alpha) * out[n - 1] + alpha * in[n], at each index of the vector.",
        twin="filter",
        differences=PRECISION,
        companion=Companion(
            "Single Pole IIR Filter",
            "Filters",
            [Parameter("alpha", "Alpha", "real", 1.0, check="0 <= alpha <= 1"), VLEN],
            "${alpha}, ${vlen}",
            ["set_taps(${alpha})"],
        ),
        cases=smoothing_cases,
        refusals=[Refusal("alpha", lambda make: make(1.5))],
        benchmarks=[Benchmark("ff", "0.01"), Benchmark("cc", "0.01")],
    ),
    Block(
        name="fm_deemph",
        ports="f>f",
        signature="fs, tau=75e-6, channels=1",
        doc="FM de-emphasis.\n\n"
        "Tau is 75e-6 s in the Americas and South Korea, and 50e-6 s elsewhere." + EACH_CHANNEL,
        twin="analog",
        differences=PRECISION + " An unstable filter is refused.",
        companion=Companion(
            "FM Deemphasis",
            "Modulators",
            [
                SAMPLE_RATE,
                Parameter("tau", "Tau", "real", "75e-6", check="samp_rate * tau * 3.1416 > 1"),
                CHANNELS,
            ],
            "${samp_rate}, ${tau}, ${channels}",
        ),
        cases=deemphasis_cases,
        refusals=[
            Refusal("tau", lambda make: make(48e3, 0)),
            Refusal("fs", lambda make: make(3000)),
        ],
    ),
    Block(
        name="quadrature_demod_cf",
        ports="c>f",
        signature="gain, channels=1",
        methods=["gain()", "set_gain(gain)"],
        doc="out[n] = gain * arg(in[n] * conj(in[n - 1]))\n\n"
        "For FM the gain is sample rate / (2 * math.pi * deviation).",
        twin="analog",
        companion=Companion(
            "Quadrature Demod",
            "Modulators",
            [Parameter("gain", "Gain", "real", 1), CHANNELS],
            "${gain}, ${channels}",
            ["set_gain(${gain})"],
            imports="import math",
        ),
        cases=demodulator_cases,
        setters=[Setter([1], "set_gain", [3], [3])],
        refusals=[Refusal("channels", lambda make: make(1, 0))],
    ),
]
