# SPDX-License-Identifier: GPL-3.0-or-later
"""Companion's filters that are a FIR filter with taps from firdes."""

from collections.abc import Sequence

from ..common.block import Block, Form
from ..common.companion import CHANNELS, PORT_TYPES, SAMPLE_RATE, Companion, Parameter, count, port
from .fir import BETA, DECIMATION, EACH_CHANNEL, FIRDES, THREADS, WINDOW, WINDOWS

INTERPOLATES = "str(type).startswith('interp')"
RATES = [
    count("decim", "Decimation", 1, f"${{ 'all' if {INTERPOLATES} else 'none' }}"),
    count("interp", "Interpolation", 1, f"${{ 'none' if {INTERPOLATES} else 'all' }}"),
]
GAIN_AND_RATE = [Parameter("gain", "Gain", "real", 1), SAMPLE_RATE.checking("samp_rate > 0")]
TRANSITION = [
    Parameter("width", "Transition Width", "real", "samp_rate/20", check="width > 0"),
    WINDOW,
    BETA,
]
ONE_EDGE = [
    Parameter("cutoff_freq", "Cutoff Freq", "real", "samp_rate/4").checking(
        "0 < cutoff_freq <= samp_rate / 2"
    ),
    *TRANSITION,
]
TWO_EDGES = [
    Parameter("low_cutoff_freq", "Low Cutoff Freq", "real", "samp_rate/8").checking(
        "low_cutoff_freq > 0 or str(type).endswith('cc') and low_cutoff_freq >= -samp_rate / 2"
    ),
    Parameter("high_cutoff_freq", "High Cutoff Freq", "real", "samp_rate/4").checking(
        "low_cutoff_freq <= high_cutoff_freq <= samp_rate / 2"
    ),
    *TRANSITION,
]
PULSE = [
    Parameter("sym_rate", "Symbol Rate", "real", "samp_rate/4", check="sym_rate > 0"),
    Parameter("alpha", "Alpha", "real", 0.35, check="alpha > 0"),
    count("ntaps", "Num Taps", 45),
]


def type_parameter(design: str, options: Sequence[str]) -> Parameter:
    """Each option ends in a filter's suffix."""
    inputs, outputs = ([PORT_TYPES[each[letter]] for each in options] for letter in (-3, -2))
    labels = [
        f"{source.title()} to {result.title()} ({'Complex' if each[-1] == 'c' else 'Real'} Taps"
        f"{', Interpolating' if each.startswith('interp') else ''})"
        for each, source, result in zip(options, inputs, outputs, strict=True)
    ]
    designs = [
        f"complex_{design}" if design.startswith("band") and each[-1] == "c" else design
        for each in options
    ]
    return Parameter(
        "type",
        "Type",
        "enum",
        hide="part",
        options=options,
        option_labels=labels,
        option_attributes={"input": inputs, "output": outputs, "fcn": designs},
    )


def designed(label: str, design: str, shape: Sequence[Parameter], fft_name: str = "") -> Block:
    """firdes.`design` takes a gain, a rate and the `shape`."""
    given = [*GAIN_AND_RATE, *shape]
    taps = f"firdes.${{type.fcn}}({', '.join(f'${{{each.id}}}' for each in given)})"
    if fft_name:
        name, constructor, options = fft_name, "fft_filter_${type}", ["ccc", "ccf", "fff"]
        parameters = [DECIMATION, *given, THREADS]
        arguments = f"${{decim}}, {taps}, ${{nthreads}}"
    else:
        suffixes = ["ccf", "fff", "ccc", "fcc"] if shape is TWO_EDGES else ["ccf", "fff"]
        name, constructor = f"{design}_filter", "${type}"
        options = [f"{kind}fir_filter_{each}" for each in suffixes for kind in ("", "interp_")]
        parameters = [*RATES, *given]
        arguments = f"${{interp if {INTERPOLATES} else decim}}, {taps}"
    return Block(
        name=name,
        form=Form.PRESET,
        doc=f"A FIR filter with the taps of firdes.{design}().\n\n"
        "Rates and frequencies are in hertz."
        + (" Beta is the Kaiser window's." if BETA in shape else "")
        + EACH_CHANNEL,
        twin="filter",
        differences="Its defaults make a short filter at any sample rate.",
        companion=Companion(
            f"{label} Filter",
            "Filters",
            [type_parameter(design, options), *parameters, CHANNELS],
            f"{arguments}, ${{channels}}",
            [f"set_taps({taps})", *(["set_nthreads(${nthreads})"] if fft_name else [])],
            inputs=[port("${ type.input }")],
            outputs=[port("${ type.output }")],
            imports=f"{FIRDES}\n{WINDOWS}",
            twin_id=f"filter_{name}" if fft_name else name,
            constructor=constructor,
        ),
        cases=None,
    )


BLOCKS = [
    designed("Low Pass", "low_pass", ONE_EDGE),
    designed("High Pass", "high_pass", ONE_EDGE),
    designed("Band Pass", "band_pass", TWO_EDGES),
    designed("Band Reject", "band_reject", TWO_EDGES),
    designed("Root Raised Cosine", "root_raised_cosine", PULSE),
    designed("FFT Low Pass", "low_pass", ONE_EDGE, "fft_low_pass_filter"),
    designed("FFT Root Raised Cosine", "root_raised_cosine", PULSE, "fft_rrc_filter"),
]
