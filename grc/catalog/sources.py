# SPDX-License-Identifier: GPL-3.0-or-later
"""Sources."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .common.block import Block, stock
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


BLOCKS = [
    Block(
        name="null_source",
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
            "Waveform Generators",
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
        "seed and *n*, whatever the call sizes. A type that complex noise lacks is refused at "
        "once.",
        companion=Companion(
            "Noise Source",
            "Waveform Generators",
            [
                choice(
                    "noise_type",
                    "Noise Type",
                    "analog.GR_GAUSSIAN",
                    {f"analog.GR_{label.upper()}": label for label in NOISES},
                ),
                AMPLITUDE,
                Parameter("seed", "Seed", "int", 0),
            ],
            "${noise_type}, ${amp}, ${seed}",
            ["set_type(${noise_type})", "set_amplitude(${amp})"],
            imports="from gnuradio import analog",
        ),
        cases=None,
        example=lambda: [stock("analog").GR_UNIFORM, 1],
        refusals=[Refusal("type", lambda make: make(stock("analog").GR_LAPLACIAN, 1), "c")],
    ),
    Block(
        name="vector_source_{}",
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
                Parameter("vector", "Vector", "${ type.vec_type }", "(0, 0, 0)").checking(
                    "len(vector) % max(vlen, 1) == 0"
                ),
                Parameter("tags", "Tags", "raw", "[]"),
                yes_or_no("repeat", "Repeat", True),
                VLEN,
            ],
            "${vector or []}, ${repeat}, ${vlen}, ${tags or []}",
            ["set_data(${vector or []}, ${tags or []})"],
        ),
        cases=vector_cases,
        refusals=[
            Refusal("data", lambda make: make([1, 2, 3], False, 2)),
            Refusal("vlen", lambda make: make([1], False, 0)),
        ],
    ),
]
