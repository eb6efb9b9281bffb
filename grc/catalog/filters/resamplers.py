# SPDX-License-Identifier: GPL-3.0-or-later
"""Resamplers for any ratio."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block, Form
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter, count, message, port
from ..common.values import Array, taps_of
from .fir import EACH_CHANNEL, FIRDES, SAMPLE_DELAY, TAPS

DEFAULT_TAPS = "filter.pfb.arb_resampler_ccf.create_taps(0.777)"
FOLLOWING_TAGS = "A tag stays with its sample for any length of stream, and through a new rate. "


def blended(values: Array, rate: float, taps: Array, filters: int, channels: int = 1) -> Array:
    """An output waits for the whole items up to the next one."""
    items = formulas.frames_of(values, channels)
    step, first = float(np.float32(filters) / np.float32(rate)), len(taps) // 2 % filters
    end = (len(items) - max(1, step // filters) + 1) * filters
    places = first + step * np.arange(max(0, np.ceil((end - first) / step)))
    newest, row = np.divmod(places.astype(int), filters)
    spare = -len(taps) % filters
    heights = np.pad(formulas.wide(taps), (0, spare))
    slopes = np.pad(np.diff(formulas.wide(taps)), (0, spare + 1))
    length = len(heights) // filters
    padded = np.pad(items, ((length, 0), (0, 0)))
    result = np.zeros((len(places), channels), np.result_type(items, heights))
    for age in range(length):
        weights = heights[row + age * filters] + places % 1 * slopes[row + age * filters]
        result += weights[:, None] * padded[newest + length - age]
    return result.ravel()


def bank_case(kinds: str, rate: float, length: int, filters: int = 32, channels: int = 1) -> Case:
    taps = taps_of(length, kinds[2])
    arguments = {"rate": rate, "taps": taps, "filter_size": filters}
    return Case(
        arguments | ({"channels": channels} if channels > 1 else {}),
        2e-6,
        partial(blended, rate=rate, taps=taps, filters=filters, channels=channels),
        name=f"pfb_arb_resampler_{kinds}",
        ports=f"{kinds[0]}>{kinds[1]}",
        # At a low rate the stock block reads and consumes past its input, when that runs low.
        twin=channels == 1 and rate > 0.5,
        twin_ends_elsewhere=True,
        stride=1 / rate,
    )


def bank_cases(kinds: str) -> Iterator[Case]:
    shapes = {"ccf": (0.777, 300, 32), "fff": (2.713, 70, 12), "ccc": (1.0, 99, 32)}
    rate, length, filters = shapes[kinds]
    yield bank_case(kinds, rate, length, filters)
    if kinds == "ccf":
        yield bank_case(kinds, 0.0613, 200, filters=7)
    if kinds == "fff":
        yield bank_case(kinds, 0.43, 100, channels=3)


def mmse_cases(kinds: str) -> Iterator[Case]:
    for phase, ratio in {"cc": [(0.3, 1.2837)], "ff": [(1.0, 0.371), (0.0, 9.5)]}[kinds]:
        arguments = {"phase_shift": phase, "resamp_ratio": ratio}
        yield Case(arguments, 1e-6, twin_ends_elsewhere=True, stride=ratio, lead=8)


BLOCKS = [
    Block(
        name="pfb_arb_resampler_{}",
        types="ccf fff ccc",
        signature="rate, taps, filter_size=32, channels=1",
        methods=[
            "taps()",
            "print_taps()",
            "taps_per_filter()",
            "set_rate(rate)",
            "interpolation_rate()",
            "decimation_rate()",
            "fractional_rate()",
            "phase()",
            "set_phase(ph)",
            "group_delay()",
            "phase_offset(freq, fs)",
        ],
        waiting_methods=["set_taps(taps)"],
        doc="Multiplies the rate by any factor, with a bank of filters.\n\n"
        "The taps are a low-pass at filter_size times the input's rate." + EACH_CHANNEL,
        twin="filter",
        differences=FOLLOWING_TAGS + "Midway between two outputs, it may take the other. "
        "It has no output multiple, so it gives the end of a stream "
        "too. Its phase is exact at rates above `filter_size`, where the stock block's drifts. "
        "`group_delay()` and `phase_offset()` follow the setters.",
        companion=None,
        cases=bank_cases,
        refusals=[
            Refusal("rate", lambda make: make(0, [1])),
            Refusal("rate", lambda make: make(1, [1]).set_rate(np.nan)),
            Refusal("the number of taps", lambda make: make(1, [])),
            Refusal("filter_size", lambda make: make(1, [1], 0)),
            Refusal("channels", lambda make: make(1, [1], channels=0)),
            Refusal("ph", lambda make: make(1, [1]).set_phase(7)),
        ],
        benchmarks=[
            Benchmark(suffix, f"0.777, {DEFAULT_TAPS}", "0.777, default taps")
            for suffix in ("ccf", "fff")
        ],
    ),
    Block(
        name="arb_resampler_{}",
        types="ccf fff ccc",
        signature="rate, taps=None, flt_size=32, atten=100, channels=1",
        form=Form.HIERARCHY,
        doc="Multiplies the rate by any factor. With no taps it designs them.\n\n"
        "The taps are a low-pass at the number of filters times the input's rate. The attenuation\n"
        "is in dB." + EACH_CHANNEL,
        twin="filter.pfb",
        differences="Those of `pfb_arb_resampler_xxx`, which it holds as `pfb`.",
        companion=Companion(
            "Polyphase Arbitrary Resampler",
            "Resamplers",
            [
                Parameter("rrate", "Resampling Rate", "real", 0.5, check="rrate > 0"),
                replace(TAPS, default="[]", check=""),
                count("nfilts", "Number of Filters", 32),
                Parameter("atten", "Stop-band Attenuation", "real", 100, check="atten > 0"),
                SAMPLE_DELAY,
                CHANNELS,
            ],
            "${rrate}, ${taps or []}, ${nfilts}, ${atten}, ${channels}",
            ["set_taps(${taps or []})", "set_rate(${rrate})"],
            calls_after_make=["declare_sample_delay(${samp_delay})"],
            imports=FIRDES,
            id="pfb_arb_resampler_xxx",
        ),
        cases=lambda kinds: [
            Case(
                {"rate": 0.9137, "taps": taps_of(50, kinds[2]), "flt_size": 8},
                2e-6,
                twin_ends_elsewhere=True,
                stride=1 / 0.9137,
            )
        ],
        refusals=[
            Refusal("rate", lambda make: make(-1)),
            Refusal("flt_size", lambda make: make(1, [1], 0)),
            Refusal("flt_size", lambda make: make(1, None, 1)),
            Refusal("atten", lambda make: make(1, atten=0)),
            Refusal("this rate, flt_size and atten", lambda make: make(1e-6)),
        ],
        benchmarks=[Benchmark("ccf", "0.1"), Benchmark("ccf", "2.5")],
    ),
    Block(
        name="mmse_resampler_{}",
        types="cc ff",
        signature="phase_shift, resamp_ratio, channels=1",
        methods=["mu()", "resamp_ratio()"],
        waiting_methods=["set_mu(mu)", "set_resamp_ratio(resamp_ratio)"],
        doc="Divides the rate by any ratio, with an interpolator of 8 taps.\n\n"
        "An optional second input gives the ratio at each item. The host follows that input,\n"
        "which is far slower. A dict on msg_in sets resamp_ratio or mu." + EACH_CHANNEL,
        twin="filter",
        differences=FOLLOWING_TAGS + "A ratio is from 2⁻¹⁶ to 2²⁸; on the second input, any other "
        "value leaves the last in force. A stream ends where the stock block's does in calls of "
        "one item.",
        companion=Companion(
            "Fractional Resampler",
            "Resamplers",
            [
                Parameter("phase_shift", "Phase Shift", "real", 0, check="0 <= phase_shift <= 1"),
                Parameter("resamp_ratio", "Resampling Ratio", "real", 1, check="resamp_ratio > 0"),
                CHANNELS,
            ],
            "${phase_shift}, ${resamp_ratio}, ${channels}",
            ["set_resamp_ratio(${resamp_ratio})"],
            inputs=[port(), port("float", label="rate", optional=True, vlen=1)],
            message_inputs=[message("msg_in")],
        ),
        cases=mmse_cases,
        refusals=[
            Refusal("phase_shift", lambda make: make(1.5, 1)),
            Refusal("resamp_ratio", lambda make: make(0, 0)),
            Refusal("resamp_ratio", lambda make: make(0, 1).set_resamp_ratio(np.inf)),
            Refusal("mu", lambda make: make(0, 1).set_mu(-1)),
            Refusal("channels", lambda make: make(0, 1, 0)),
        ],
        benchmarks=[Benchmark("cc", "0, 1.0001"), Benchmark("cc", "0, 1.287")],
    ),
]
