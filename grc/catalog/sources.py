# SPDX-License-Identifier: GPL-3.0-or-later
"""Sources."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .common.block import Benchmark, Block, Form, stock
from .common.checks import Case, Refusal
from .common.companion import (
    ITEM_SIZE,
    ITEM_TYPE,
    SAMPLE_RATE,
    SHOW_PORTS,
    VLEN,
    Companion,
    Parameter,
    choice,
    count,
    hidden_message,
    port,
    yes_or_no,
)
from .common.values import random_values

WAVES = {
    "CONST": "Constant",
    "SIN": "Sine",
    "COS": "Cosine",
    "SQR": "Square",
    "TRI": "Triangle",
    "SAW": "Sawtooth",
}
NOISES = "Uniform", "Gaussian", "Laplacian", "Impulse"
AMPLITUDE = Parameter("amp", "Amplitude", "real", 1)
SEED = Parameter("seed", "Seed", "int", 0)
GENERATORS = "Waveform Generators"
NO_COMPLEX_LAPLACIAN = Refusal("type", lambda make: make(stock("analog").GR_LAPLACIAN, 1), "c")
GAUSSIAN_BENCHMARK = Benchmark("c", "analog.GR_GAUSSIAN, 1", "Gaussian")


def wave(name: str) -> Any:
    return getattr(stock("analog"), f"GR_{name}_WAVE")


def wave_cases(letter: str) -> Iterator[Case]:
    # The stock phase step is a float, so only a power of two leaves the edges where ours are.
    square = {"sampling_freq": 64, "waveform": wave("SQR"), "wave_freq": 1, "ampl": 100}
    if letter == "b":
        yield Case(square | {"offset": -20, "phase": 0.01}, ports=">8")
        return
    for name in WAVES:
        arguments = {
            "sampling_freq": 1024,
            "waveform": wave(name),
            "wave_freq": -32,
            "ampl": {"c": 2, "f": 2, "s": 3e4, "i": 1e6}[letter],
            "offset": 3 + 1j if letter == "c" else 3,
            "phase": 0.3,
        }
        yield Case(arguments, 4e-5)
    if letter == "i":
        yield Case(square | {"waveform": wave("CONST"), "ampl": 123_456_789})


def vector_cases(letter: str) -> Iterator[Case]:
    for repeat, vlen in (False, 1), (True, 3):
        data = random_values(letter, 111).tolist()
        yield Case({"data": data, "repeat": repeat, "vlen": vlen}, splits_multiples=True)


def noise_companion(label: str, last_parameters: list[Parameter]) -> Companion:
    kinds = {f"analog.GR_{each.upper()}": each for each in NOISES}
    parameters = [
        choice("noise_type", "Noise Type", "analog.GR_GAUSSIAN", kinds),
        AMPLITUDE,
        *last_parameters,
    ]
    return Companion(
        label,
        GENERATORS,
        parameters,
        ", ".join(f"${{{each.id}}}" for each in parameters),
        ["set_type(${noise_type})", "set_amplitude(${amp})"],
        imports="from gnuradio import analog",
    )


def bounds(least: str, beyond: str) -> list[Parameter]:
    return [
        Parameter(least, "Minimum", "int", 0),
        Parameter(beyond, "Maximum", "int", 2).checking(f"{beyond} > {least}"),
    ]


BLOCKS = [
    Block(
        name="null_source",
        is_light=True,
        ports=">b",
        signature="sizeof_stream_item",
        doc="Endless zeros.",
        companion=Companion(
            "Null Source",
            "Misc",
            [
                ITEM_TYPE,
                VLEN,
                count("num_outputs", "Num Outputs", 1, "part"),
                Parameter("bus_structure_source", "Bus Connections", "raw", "[[0,],]", "part"),
            ],
            ITEM_SIZE,
            outputs=[port(multiplicity="${ num_outputs }")],
        ),
        cases=None,
        example=lambda: [4],
        refusals=[Refusal("sizeof_stream_item", lambda make: make(0))],
    ),
    Block(
        name="sig_source_{}",
        types="c f i s b",
        ports=">{0}",
        signature="sampling_freq, waveform, wave_freq, ampl, offset={zero}, phase=0",
        methods=[
            method
            for name in ("sampling_freq", "waveform", "frequency", "amplitude", "offset", "phase")
            for method in (f"{name}()", f"set_{name}({name})")
        ],
        doc="offset + amplitude * a waveform such as analog.GR_COS_WAVE.\n\n"
        "The frequencies are in Hz and the phase in radians. It does not drift.",
        twin="analog",
        differences="The phase has 64 bits, and does not drift. Integers saturate.",
        companion=Companion(
            "Signal Source",
            GENERATORS,
            [
                SAMPLE_RATE,
                choice(
                    "waveform",
                    "Waveform",
                    "analog.GR_COS_WAVE",
                    {f"analog.GR_{name}_WAVE": label for name, label in WAVES.items()},
                ),
                Parameter("freq", "Frequency", "real", 1000),
                AMPLITUDE,
                Parameter("offset", "Offset", "${ type.const_type }", 0),
                Parameter("phase", "Initial Phase (Radians)", "real", 0),
                SHOW_PORTS,
            ],
            "${samp_rate}, ${waveform}, ${freq}, ${amp}, ${offset}, ${phase}",
            [
                "set_sampling_freq(${samp_rate})",
                "set_waveform(${waveform})",
                "set_frequency(${freq})",
                "set_amplitude(${amp})",
                "set_offset(${offset})",
                "set_phase(${phase})",
            ],
            message_inputs=[hidden_message("cmd")],
            imports="from gnuradio import analog",
        ),
        cases=wave_cases,
        refusals=[
            Refusal("sampling_freq", lambda make: make(np.nan, wave("SIN"), 1, 1)),
            Refusal("wave_freq", lambda make: make(1, wave("SIN"), np.nan, 1)),
            Refusal("waveform", lambda make: make(1, stock("analog").gr_waveform_t(7), 1, 1)),
            Refusal("phase", lambda make: make(1, wave("SIN"), 1, 1).set_phase(np.nan)),
        ],
        benchmarks=[
            Benchmark(each, "0, analog.GR_CONST_WAVE, 0, 0, 1", "a constant") for each in "cb"
        ],
    ),
    Block(
        name="noise_source_{}",
        types="c f i s",
        ports=">{0}",
        signature="type, ampl, seed=0",
        methods=["type()", "set_type(type)", "amplitude()", "set_amplitude(ampl)"],
        doc="Noise of a type such as analog.GR_GAUSSIAN.\n\n"
        "It is scaled as the stock block scales it. Complex noise is uniform or Gaussian.\n"
        "A seed gives the same stream on every run; 0 gives a new one each time.",
        twin="analog",
        differences="Other samples of the same distribution: value *n* is Philox4x32-10 of the "
        "seed and *n*, whatever the call sizes. Seed 0 gives a new stream each time. A type "
        "that complex noise lacks is refused at "
        "once.",
        companion=noise_companion("Noise Source", [SEED]),
        cases=None,
        example=lambda: [stock("analog").GR_UNIFORM, 1],
        refusals=[NO_COMPLEX_LAPLACIAN],
        benchmarks=[GAUSSIAN_BENCHMARK],
    ),
    Block(
        name="fastnoise_source_{}",
        types="c f i s",
        ports=">{0}",
        signature="type, ampl, seed=0, samples=16384",
        methods=[
            *("type()", "set_type(type)", "amplitude()", "set_amplitude(amplitude)"),
            *("sample()", "sample_unbiased()", "samples()"),
        ],
        doc="The stream of noise_source, which is as quick.",
        twin="analog",
        differences="Each value is new, so the tails are whole. The pool serves only `sample()`, "
        "`sample_unbiased()` and `samples()`. A complex `sample_unbiased()` keeps its imaginary "
        "part.",
        companion=noise_companion(
            "Fast Noise Source",
            [SEED.checking("seed >= 0"), count("samples", "Variate Pool Size", 8192)],
        ),
        cases=None,
        example=lambda: [stock("analog").GR_UNIFORM, 1],
        refusals=[
            NO_COMPLEX_LAPLACIAN,
            Refusal("samples", lambda make: make(stock("analog").GR_UNIFORM, 1, 0, 0)),
        ],
        benchmarks=[GAUSSIAN_BENCHMARK],
    ),
    Block(
        name="random_uniform_source_{}",
        types="i s b",
        ports=">{0}",
        signature="minimum, maximum, seed",
        doc="Random integers from the minimum up to the maximum, which is left out.\n\n"
        "A seed gives the same stream on every run.",
        twin="analog",
        differences="Other samples of the same distribution, whatever the call sizes.",
        companion=Companion(
            "Random Uniform Source",
            GENERATORS,
            [*bounds("minimum", "maximum"), SEED],
            "${minimum}, ${maximum}, ${seed}",
        ),
        cases=None,
        example=lambda: [0, 2, 1],
        refusals=[Refusal("maximum", lambda make: make(3, 3, 1))],
        benchmarks=[
            Benchmark("b", "0, 2, 1"),
            Benchmark("b", "0, 3, 1"),
            Benchmark("i", "0, 1000, 1"),
        ],
    ),
    Block(
        name="random_source_{}",
        types="i s b",
        ports=">{0}",
        form=Form.PRESET,
        doc="A vector_source of random integers, which NumPy draws once.\n\n"
        "They are from the minimum up to the maximum, which is left out.",
        twin="analog",
        companion=Companion(
            "Random Source",
            GENERATORS,
            [
                *bounds("min", "max"),
                Parameter("num_samps", "Num Samples", "int", 1000).checking("num_samps >= 0"),
                yes_or_no("repeat", "Repeat", True),
            ],
            "numpy.random.randint(${min}, ${max}, ${num_samps}).tolist(), ${repeat}",
            imports="import numpy",
            constructor="vector_source_${type.fcn}",
        ),
        cases=None,
    ),
    Block(
        name="const_source_{}",
        types="c f i s b",
        ports=">{0}",
        form=Form.PRESET,
        doc="A sig_source of one constant.",
        twin="analog",
        companion=Companion(
            "Constant Source",
            GENERATORS,
            [Parameter("const", "Constant", "${ type.const_type }", 0)],
            "0, analog.GR_CONST_WAVE, 0, 0, ${const}",
            ["set_offset(${const})"],
            imports="from gnuradio import analog",
            constructor="sig_source_${type.fcn}",
        ),
        cases=None,
    ),
    Block(
        name="vector_source_{}",
        is_light=True,
        types="c f i s b",
        ports=">{0}",
        signature="data, repeat=False, vlen=1, tags=[]",
        methods=["rewind()", "set_repeat(repeat)"],
        waiting_methods=["set_data(data, tags=[])"],
        doc="Plays a vector from GPU memory, once or for ever.",
        differences="Tag offsets count items, whatever `vlen`. Tags do not impose an output "
        "multiple.",
        companion=Companion(
            "Vector Source",
            "Misc",
            [
                # As a vector, Companion would put a range or a bytearray inside a list.
                Parameter("vector", "Vector", "raw", "(0, 0, 0)").checking(
                    "len(vector if hasattr(vector, '__len__') else [vector]) % max(vlen, 1) == 0"
                ),
                Parameter("tags", "Tags", "raw", "[]"),
                yes_or_no("repeat", "Repeat", True),
                VLEN,
            ],
            "numpy.ravel((${vector})), ${repeat}, ${vlen}, ${tags or []}",
            ["set_data(numpy.ravel((${vector})), ${tags or []})"],
            imports="import numpy",
        ),
        cases=vector_cases,
        refusals=[
            Refusal("data", lambda make: make([1, 2, 3], False, 2)),
            Refusal("vlen", lambda make: make([1], False, 0)),
        ],
    ),
]
