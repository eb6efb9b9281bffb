# SPDX-License-Identifier: GPL-3.0-or-later
"""Tones whose frequency or phase follows a signal."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal, Setter
from ..common.companion import CHANNELS, SAMPLE_RATE, Companion, Parameter
from ..common.values import Array

SENSITIVITY = Parameter("sensitivity", "Sensitivity", "real", 1)
EXACT_PHASE = "The phase has 64 bits, and does not drift. A NaN or infinite sample counts as 0."
STOCK_DRIFT = 2e-4  # over a thousand samples, as it keeps the phase in a float


def steps_of(tone: Array) -> Array:
    """The stock modulator's phase drifts, so over a long stream it judges only these."""
    return np.r_[tone[:1], tone[1:] * tone[:-1].conj()]


def phases(values: Array, radians: float, channels: int) -> Array:
    return radians * formulas.frames_of(values, channels).cumsum(axis=0)


def frequency_cases(_: str) -> Iterator[Case]:
    def exact(values: Array, radians: float, channels: int) -> Array:
        return np.exp(1j * phases(values, radians, channels)).ravel()

    for sensitivity, channels in (0.75, 1), (-11.5, 3), (2**-10, 40):
        arguments = {"sensitivity": sensitivity} | ({"channels": channels} if channels > 1 else {})
        formula = partial(exact, radians=sensitivity, channels=channels)
        yield Case(arguments, 1e-6, formula, twin=channels == 1, twin_tolerance=STOCK_DRIFT)


def vco_cases(suffix: str) -> Iterator[Case]:
    def exact(values: Array, channels: int) -> Array:
        earlier = phases(values, 0.3, channels) - 0.3 * formulas.frames_of(values, channels)
        return (2 * np.exp(1j * earlier) if suffix == "c" else 2 * np.cos(earlier)).ravel()

    for more in [{}, {"channels": 2}][: 1 + (suffix == "c")]:
        arguments = {"sampling_rate": 1000, "sensitivity": 300, "amplitude": 2, **more}
        formula = partial(exact, channels=more.get("channels", 1))
        yield Case(arguments, 1e-6, formula, twin=not more, twin_tolerance=STOCK_DRIFT)


def vco(suffix: str, label: str, tone: str) -> Block:
    return Block(
        name=f"vco_{suffix}",
        ports=f"f>{suffix}",
        header="vco",
        signature="sampling_rate, sensitivity, amplitude, channels=1",
        doc=f"A {tone} of sensitivity times the input, in radians a second.",
        differences=EXACT_PHASE,
        companion=Companion(
            label,
            "Waveform Generators",
            [SAMPLE_RATE, SENSITIVITY, Parameter("amplitude", "Amplitude", "real", 1), CHANNELS],
            "${samp_rate}, ${sensitivity}, ${amplitude}, ${channels}",
        ),
        cases=lambda _: vco_cases(suffix),
        refusals=[Refusal("sensitivity", lambda make: make(1, np.nan, 1))],
        benchmarks=[Benchmark("", "1e6, 3e5, 1")],
    )


BLOCKS = [
    Block(
        name="frequency_modulator_fc",
        ports="f>c",
        signature="sensitivity, channels=1",
        methods=["sensitivity()", "set_sensitivity(sens)"],
        doc="A tone whose phase each sample advances by sensitivity times its value.\n\n"
        "The sensitivity is 2 * math.pi * deviation / sample rate.",
        twin="analog",
        differences=EXACT_PHASE,
        companion=Companion(
            "Frequency Mod",
            "Modulators",
            [SENSITIVITY, CHANNELS],
            "${sensitivity}, ${channels}",
            ["set_sensitivity(${sensitivity})"],
            imports="import math",
        ),
        cases=frequency_cases,
        refusals=[
            Refusal("sensitivity", lambda make: make(np.nan)),
            Refusal("channels", lambda make: make(1, 0)),
        ],
        benchmarks=[Benchmark("", "0.3")],
    ),
    Block(
        name="phase_modulator_fc",
        ports="f>c",
        signature="sensitivity",
        methods=["sensitivity()", "set_sensitivity(s)", "set_phase(p)"],
        waiting_methods=["phase()"],
        doc="out = exp(1j * sensitivity * in)",
        twin="analog",
        differences="`phase()` waits for the work queued so far.",
        companion=Companion(
            "Phase Mod",
            "Modulators",
            [SENSITIVITY],
            "${sensitivity}",
            ["set_sensitivity(${sensitivity})"],
        ),
        cases=lambda _: [
            Case(
                {"sensitivity": 7.3},
                4e-7,
                lambda values: np.exp(7.3j * formulas.wide(values)),
                twin_tolerance=4e-6,
            )
        ],
        setters=[Setter([1], "set_sensitivity", [3], [3])],
        refusals=[Refusal("sensitivity", lambda make: make(np.nan))],
        benchmarks=[Benchmark("", "3")],
    ),
    vco("c", "VCO (complex)", "complex tone"),
    vco("f", "VCO", "cosine"),
]
