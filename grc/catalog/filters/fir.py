# SPDX-License-Identifier: GPL-3.0-or-later
"""FIR filters and resamplers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block
from ..common.checks import STEEP_RATE, Case, Refusal, Setter
from ..common.companion import (
    CHANNELS,
    SAMPLE_RATE,
    Companion,
    Parameter,
    choice,
    count,
    message,
    port,
)
from ..common.values import taps_of

FIRDES = "from gnuradio.filter import firdes"
DECIMATION = count("decim", "Decimation", 1)
INTERPOLATION = count("interp", "Interpolation", 1)
TAPS = Parameter("taps", "Taps", "${ type.taps }", "[1]", check="len(taps) > 0")
SAMPLE_DELAY = Parameter("samp_delay", "Sample Delay", "int", 0, "part", "samp_delay >= 0")
THREADS = Parameter("nthreads", "Num Threads", "int", 1, "all")
EACH_CHANNEL = "\n\nWith several channels, each index of the vector is filtered alone."
TO_SHORTS = "`fsf` rounds to the nearest short and saturates; the stock block wraps."
WINDOW = choice(
    "win",
    "Window",
    "window.WIN_HAMMING",
    {
        f"window.WIN_{name.upper()}": name
        for name in ("Hamming", "Hann", "Blackman", "Rectangular", "Kaiser")
    },
)
BETA = Parameter("beta", "Beta", "real", 6.76, "part", "beta >= 0")
WINDOWS = "from gnuradio.fft import window"
TAPS_REFUSALS = [
    Refusal("the number of taps", lambda make: make(1, [])),
    Refusal("the number of taps", lambda make: make(1, [1]).set_taps([])),
]


def fir_block(
    rate: str, methods: Sequence[str] = (), types: str = "ccc ccf fcc fff fsf scc", **facts: Any
) -> Block:
    """A filter whose first arguments are a `rate`, which may change, and its taps."""
    refusals = [
        *TAPS_REFUSALS,
        Refusal(rate, lambda make: make(0, [1])),
        Refusal(rate, lambda make: getattr(make(1, [1]), f"set_{rate}")(0)),
        Refusal("channels", lambda make: make(1, [1], channels=0)),
    ]
    return Block(
        types=types,
        methods=["taps()", f"{rate}()", *methods],
        waiting_methods=["set_taps(taps)", f"set_{rate}({rate})"],
        twin="filter",
        refusals=refusals,
        **facts,
    )


def fir_companion(label: str, rate: Parameter, *more: Parameter) -> Companion:
    given = [rate, TAPS, *more, CHANNELS]
    return Companion(
        label,
        "Filters",
        [rate, TAPS, SAMPLE_DELAY, *more, CHANNELS],
        ", ".join(f"${{{each.id}}}" for each in given),
        ["set_taps(${taps})"],
        calls_after_make=["declare_sample_delay(${samp_delay})"],
        imports=FIRDES,
    )


def fir_case(
    name: str,
    kinds: str,
    length: int,
    interpolation: int = 1,
    decimation: int = 1,
    channels: int = 1,
) -> Case:
    taps = taps_of(length, kinds[2])
    if kinds == "fsf":  # stock blocks differ in how they round, so the sums are whole
        taps = np.rint(np.multiply(taps, 3)).tolist()
    rates = {"interpolation": interpolation, "decimation": decimation}
    shape: dict[str, Any] = {**rates, "channels": channels}
    resamples = name == "rational_resampler"
    own_rate = "interpolation" if name == "interp_fir_filter" else "decimation"
    arguments = {**(rates if resamples else {own_rate: rates[own_rate]}), "taps": taps}
    case = Case(
        arguments | ({"channels": channels} if channels > 1 else {}),
        3e-6,
        partial(formulas.resampled, taps=taps, **shape, on_zeros=not resamples),
        name=f"{name}_{kinds}",
        ports=f"{kinds[0]}>{kinds[1]}",
        twin=channels == 1,
        twin_ends_elsewhere=name in ("fft_filter", "rational_resampler"),
        tags=lambda item: (2 * item * interpolation + decimation) // (2 * decimation),
        stride=decimation / interpolation,
        lead=length // interpolation if resamples else 0,
    )
    return replace(case, values=lambda x: np.rint(9 * x)) if kinds == "fsf" else case


def decimator_cases(kinds: str) -> Iterator[Case]:
    case = partial(fir_case, "fir_filter", kinds)
    if kinds in ("fcc", "fsf", "scc"):  # one for each way to read and write
        yield {"fcc": case(9), "fsf": case(700), "scc": case(241, decimation=10)}[kinds]
        rare = case(31), case(700, decimation=2), case(3, decimation=300), case(9, channels=2)
        yield from (replace(each, is_extreme=True) for each in rare)
        return
    shapes = (1, 1), (31, 1), (241, 10), (700, 1), (2000, 1), (4096, 3), (9000, 1)
    yield from (case(length, decimation=decimation) for length, decimation in shapes)
    yield case(1500, decimation=2, channels=3)
    if kinds == "ccf":
        yield case(900, decimation=37)
        yield case(3, decimation=300)
        yield replace(case(300, decimation=STEEP_RATE), is_extreme=True)
    if kinds == "fff":
        yield replace(case(5, channels=10_007), is_extreme=True)


def interpolator_cases(kinds: str) -> Iterator[Case]:
    case = partial(fir_case, "interp_fir_filter", kinds)
    yield case(50, interpolation=4)
    if kinds in ("ccc", "ccf", "fff"):
        yield case(50, interpolation=3, channels=5)
    if kinds == "fff":
        yield replace(case(3000, 1000), multiple=1000, is_extreme=True)


def resampler_cases(kinds: str) -> Iterator[Case]:
    case = partial(fir_case, "rational_resampler", kinds)
    yield case(241, 3, 5)
    if kinds != "fcc":
        yield case(100, 4, 3, channels=33)
        yield case(1000, 40, 133)
    if kinds == "ccf":
        yield case(2000, 11, 18)
        yield replace(case(900, 3, 1000), is_extreme=True)
    if kinds == "fff":
        yield case(90, 6, 4)
        # At this ratio the stock block reads past its input, whenever that runs low.
        yield replace(case(3000, 1000, 3), twin=False, multiple=999, is_extreme=True)


def translating_case(kinds: str, length: int, decimation: int) -> Case:
    taps = taps_of(length, kinds[2])
    return Case(
        {"decimation": decimation, "taps": taps, "center_freq": 1234.5, "sampling_freq": 48e3},
        3e-6,
        partial(formulas.translated, taps=taps, decimation=decimation, turns=1234.5 / 48e3),
        name=f"freq_xlating_fir_filter_{kinds}",
        ports=f"{kinds[0]}>c",
        twin_tolerance=1e-3,
        stride=decimation,
    )


def translating_cases(kinds: str) -> list[Case]:
    more = {"ccf": [(1000, 2), (500, 200)], "scf": [(600, 1)]}
    return [translating_case(kinds, *shape) for shape in [(241, 10), *more.get(kinds, [])]]


BLOCKS = [
    fir_block(
        "decimation",
        name="fir_filter_{}",
        header="fir_filter_blk",
        signature="decimation, taps, channels=1",
        doc="A decimating FIR filter, in direct or FFT form, whichever is quicker." + EACH_CHANNEL,
        companion=fir_companion("Decimating FIR Filter", DECIMATION),
        differences=TO_SHORTS,
        cases=decimator_cases,
        benchmarks=[
            Benchmark(kinds, f"1, np.hanning(128) * {gain}", "128 taps")
            for kinds, gain in (("fcc", "1j"), ("fsf", "9"), ("scc", "1j"))
        ],
        setters=[Setter([1, taps_of(300)], "set_taps", [taps_of(7)], [1, taps_of(7)], "ccf")],
    ),
    fir_block(
        "decimation",
        name="fft_filter_{}",
        types="ccc ccf fff",
        signature="decimation, taps, nthreads=1, channels=1",
        methods=["nthreads()", "set_nthreads(n)"],
        doc="The same filter as the decimating FIR filter." + EACH_CHANNEL,
        differences="It gives the end of a stream too.",
        companion=fir_companion("FFT Filter", DECIMATION, THREADS),
        cases=lambda kinds: [
            fir_case("fft_filter", kinds, 128),
            fir_case("fft_filter", kinds, 20, decimation=3, channels=2),
        ],
        setters=[Setter([1, taps_of(9)], "set_taps", [taps_of(8)], [1, taps_of(8)], "fff")],
    ),
    fir_block(
        "interpolation",
        name="interp_fir_filter_{}",
        signature="interpolation, taps, channels=1",
        doc="A FIR filter that raises the rate by a whole factor." + EACH_CHANNEL,
        companion=fir_companion("Interpolating FIR Filter", INTERPOLATION),
        differences=TO_SHORTS,
        cases=interpolator_cases,
        benchmarks=[Benchmark("ccf", "4, np.hanning(45)", "4, 45 taps")],
    ),
    Block(
        name="hilbert_fc",
        ports="f>c",
        signature="ntaps, window=fft.window.WIN_HAMMING, param=6.76, channels=1",
        doc="The analytic signal: the input, ntaps / 2 items late, and its Hilbert transform.\n\n"
        "An even number of taps is raised by one." + EACH_CHANNEL,
        twin="filter",
        differences="The real part passes through the filter too, so the FFT form rounds it. "
        "Taps that would be NaN are refused.",
        companion=Companion(
            "Hilbert",
            "Filters",
            [
                Parameter("num_taps", "Num Taps", "int", 65, check="num_taps > 1"),
                replace(
                    WINDOW,
                    hide="part",
                    options=[*WINDOW.options, "window.WIN_BLACKMAN_hARRIS"],
                    option_labels=[*WINDOW.option_labels, "Blackman-Harris"],
                ),
                BETA,
                CHANNELS,
            ],
            "${num_taps}, ${win}, ${beta}, ${channels}",
            imports=WINDOWS,
        ),
        cases=lambda _: [Case({"ntaps": ntaps}, 2e-6, lead=ntaps) for ntaps in (10, 65)],
        refusals=[
            Refusal("ntaps", lambda make: make(1)),
            Refusal("channels", lambda make: make(65, channels=0)),
        ],
        benchmarks=[Benchmark(arguments="65")],
    ),
    Block(
        name="rational_resampler_{}",
        types="ccc ccf fcc fff",
        signature="interpolation, decimation, taps=[], fractional_bw=0.0, channels=1",
        methods=["taps()", "interpolation()", "decimation()"],
        waiting_methods=["set_taps(taps)"],
        doc="Changes the rate by interpolation / decimation.\n\n"
        "With no taps it designs them, to pass the fractional bandwidth of the lower rate (below\n"
        "0.5; 0 means 0.4)." + EACH_CHANNEL,
        twin="filter",
        differences="As in the stock block, the first output waits for a window of real items. A "
        "stream ends where the stock block's does in calls of one item; in larger calls the stock "
        "block may add a few, by chance. When it interpolates by more than 2, the last outputs "
        "reach one item past the stream, which counts as 0.",
        companion=Companion(
            "Rational Resampler",
            "Resamplers",
            [
                INTERPOLATION,
                DECIMATION,
                replace(TAPS, default="[]", check=""),
                Parameter("fbw", "Fractional BW", "real", 0, check="fbw < 0.5"),
                CHANNELS,
            ],
            "${interp}, ${decim}, ${taps or []}, ${fbw}, ${channels}",
            ["set_taps(${taps or []})"],
            imports=FIRDES,
        ),
        cases=resampler_cases,
        refusals=[
            Refusal("interpolation", lambda make: make(0, 1)),
            Refusal("fractional_bw", lambda make: make(1, 2, [], 0.5)),
            Refusal("this interpolation, decimation", lambda make: make(1, 2**23)),
        ],
    ),
    Block(
        name="freq_xlating_fir_filter_{}",
        types="ccc ccf fcc fcf scc scf",
        signature="decimation, taps, center_freq, sampling_freq",
        methods=["taps()", "decimation()", "center_freq()", "set_center_freq(center_freq)"],
        waiting_methods=["set_taps(taps)", "set_decimation(decimation)"],
        doc="Moves the centre frequency to 0 Hz, filters and decimates.\n\n"
        "The taps are a low-pass at the input's rate. Retuning keeps the phase.",
        twin="filter",
        differences="The phase has 64 bits, and does not drift.",
        companion=Companion(
            "Frequency Xlating FIR Filter",
            "Channelizers",
            [
                DECIMATION,
                TAPS,
                Parameter("center_freq", "Center Frequency", "real", 0),
                SAMPLE_RATE,
            ],
            "${decim}, ${taps}, ${center_freq}, ${samp_rate}",
            ["set_taps(${taps})", "set_center_freq(${center_freq})"],
            outputs=[port("complex")],
            message_inputs=[message("freq")],
            imports=FIRDES,
        ),
        cases=translating_cases,
        refusals=[
            Refusal("sampling_freq", lambda make: make(1, [1], 0, np.nan)),
            Refusal("center_freq", lambda make: make(1, [1], np.nan, 1)),
        ],
    ),
]
