# SPDX-License-Identifier: GPL-3.0-or-later
"""Conversion between types."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block, light
from ..common.checks import Case, Refusal, Setter, with_and_without_vectors
from ..common.companion import PORT_TYPES, VLEN, Companion, Parameter, Port, port, yes_or_no
from ..common.values import KINDS, Array

CONVERTERS = "Type Converters"
SCALE = Parameter("scale", "Scale", "real", 1)
SCALE_FACTOR = Parameter("scale_factor", "Scale Factor", "real", 1.0)
RE_AND_IM = [port("float", label="re"), port("float", label="im", optional=True)]
MAG_AND_PHASE = [port("float", label="mag"), port("float", label="phase")]


def with_ties(scale: float) -> Callable[[Array], Array]:
    """Quarters, so that doubling them gives ties to round. Some are then out of range."""
    return lambda values: np.round(values * scale) / 4


def range_of(letter: str) -> float:
    return -float(np.iinfo(KINDS[letter]).min)


def plain(
    name: str,
    label: str,
    ports: str,
    doc: str,
    inputs: list[Port] | None = None,
    outputs: list[Port] | None = None,
    **case_options: Any,
) -> Block:
    """A converter whose only argument is vlen."""
    return Block(
        name=name,
        ports=ports,
        signature="vlen=1",
        doc=doc,
        companion=Companion(label, CONVERTERS, [VLEN], "${vlen}", inputs=inputs, outputs=outputs),
        cases=with_and_without_vectors(**case_options),
        refusals=[Refusal("vlen", lambda make: make(2**61))],
    )


def also_with(ports: str, block: Block) -> Block:
    """Runs the block's cases without its optional port too."""
    return replace(
        block,
        cases=lambda _: [
            Case({"vlen": vlen}, ports=each) for vlen in (1, 3) for each in (block.ports, ports)
        ],
    )


def scaling(name: str, label: str, ports: str, scale: float, **facts: Any) -> Block:
    return Block(
        name=name,
        ports=ports,
        signature="vlen=1, scale=1.0",
        methods=["scale()", "set_scale(scale)"],
        companion=Companion(
            label, CONVERTERS, [VLEN, SCALE], "${vlen}, ${scale}", ["set_scale(${scale})"]
        ),
        setters=[Setter([], "set_scale", [4], [1, 4])],
        refusals=[Refusal("scale", lambda make: make(1, np.nan))],
        benchmarks=[Benchmark("", f"1, {scale}")],
        **facts,
    )


def to_float(integer: str, letter: str) -> Block:
    return scaling(
        f"{integer}_to_float",
        f"{integer.title()} To Float",
        f"{letter}>f",
        3,
        doc="out = in / scale",
        cases=lambda _: [Case({"vlen": vlen, "scale": 3.0}, 2e-7) for vlen in (1, 3)],
    )


def from_float(integer: str, letter: str) -> Block:
    values = with_ties(range_of(letter))
    return scaling(
        f"float_to_{integer}",
        f"Float To {integer.title()}",
        f"f>{letter}",
        100,
        doc="out = in * scale, rounded to the nearest and saturated.",
        cases=lambda _: [Case({"vlen": vlen, "scale": 2.0}, values=values) for vlen in (1, 3)],
    )


def unsigned_cases(_: str) -> Iterator[Case]:
    yield Case({}, values=with_ties(800))
    yield Case(
        {"vlen": 3, "scale": 2.0, "bias": 128.0},
        formula=lambda x: np.clip(np.rint(2 * x + 128), 0, 255),
        twin=False,  # before 3.10.8 it takes no arguments
        values=with_ties(200),
    )


def to_interleaved(integer: str, letter: str) -> Block:
    def cases(_: str) -> Iterator[Case]:
        for pairs, items in (False, 2), (True, 1):
            arguments = {"vector": pairs, "scale_factor": 2.0}
            values = with_ties(range_of(letter))
            yield Case(arguments, values=values, stride=1 / items, multiple=items)

    as_pairs = yes_or_no("vector_output", "Vector Output", option_attributes={"vlen": [1, 2]})
    return Block(
        name=f"complex_to_interleaved_{integer}",
        ports=f"c>{letter}",
        signature="vector=False, scale_factor=1.0",
        methods=["set_scale_factor(new_value)"],
        doc="I and Q in turn, times the scale factor, rounded to the nearest and saturated.",
        companion=Companion(
            f"Complex To I{integer.title()}",
            CONVERTERS,
            [SCALE_FACTOR, as_pairs],
            "${vector_output}, ${scale_factor}",
            ["set_scale_factor(${scale_factor})"],
            outputs=[port(PORT_TYPES[letter], vlen="${ vector_output.vlen }")],
        ),
        cases=cases,
        setters=[Setter([True], "set_scale_factor", [99], [True, 99])],
        benchmarks=[Benchmark("", "True, 127")],
    )


AS_PAIRS = yes_or_no("vector_input", "Vector Input", option_attributes={"vlen": [1, 2]})


def from_interleaved_bytes(
    integer: str, label: str, letter: str, formula: Callable[[Array], Array] | None, **facts: Any
) -> Block:
    def cases(_: str) -> Iterator[Case]:
        for pairs, items in (False, 2), (True, 1):
            arguments = {"vector_input": pairs, "scale_factor": 127.5}
            yield Case(arguments, 2e-7, formula, twin=formula is None, stride=items)

    return Block(
        name=f"interleaved_{integer}_to_complex",
        ports=f"{letter}>c",
        signature="vector_input=False, scale_factor=1.0",
        methods=["set_scale_factor(new_value)"],
        companion=Companion(
            label,
            CONVERTERS,
            [SCALE_FACTOR, AS_PAIRS],
            "${vector_input}, ${scale_factor}",
            ["set_scale_factor(${scale_factor})"],
            inputs=[port("byte", vlen="${ vector_input.vlen }")],
        ),
        cases=cases,
        setters=[Setter([True], "set_scale_factor", [4], [True, 4])],
        refusals=[
            Refusal("scale_factor", lambda make: make(False, np.nan)),
            Refusal("scale_factor", lambda make: make().set_scale_factor(np.nan)),
        ],
        benchmarks=[Benchmark("", "True, 127")],
        **facts,
    )


BLOCKS = [
    to_float("char", "8"),
    to_float("short", "s"),
    to_float("int", "i"),
    Block(
        name="uchar_to_float",
        ports="b>f",
        doc="Converts unsigned bytes.",
        companion=Companion("UChar To Float", CONVERTERS),
        cases=lambda _: [Case({})],
    ),
    from_float("char", "8"),
    from_float("short", "s"),
    from_float("int", "i"),
    Block(
        name="float_to_uchar",
        ports="f>b",
        signature="vlen=1, scale=1.0, bias=0.0",
        methods=["scale()", "set_scale(scale)", "bias()", "set_bias(bias)"],
        doc="out = in * scale + bias, rounded to the nearest and saturated.",
        differences="It has these arguments on every GNU Radio version.",
        companion=Companion(
            "Float To UChar",
            CONVERTERS,
            [VLEN, SCALE, Parameter("bias", "Bias", "real", 0)],
            "${vlen}, ${scale}, ${bias}",
            ["set_scale(${scale})", "set_bias(${bias})"],
        ),
        cases=unsigned_cases,
        setters=[Setter([], "set_bias", [9], [1, 1, 9])],
        refusals=[Refusal("bias", lambda make: make(1, 1, np.nan))],
    ),
    plain("char_to_short", "Char To Short", "8>s", "Multiplies by 256."),
    plain("short_to_char", "Short To Char", "s>8", "Keeps the high byte."),
    also_with(
        "f>c",
        plain("float_to_complex", "Float To Complex", "ff>c", "out = in0 + 1j * in1", RE_AND_IM),
    ),
    plain(
        "magphase_to_complex",
        "Mag Phase To Complex",
        "ff>c",
        "Joins a magnitude and an angle in radians.",
        MAG_AND_PHASE,
        tolerance=3e-7,
    ),
    also_with(
        "c>f",
        plain(
            "complex_to_float",
            "Complex To Float",
            "c>ff",
            "The real and imaginary parts.",
            outputs=RE_AND_IM,
        ),
    ),
    plain("complex_to_real", "Complex To Real", "c>f", "The real part."),
    plain("complex_to_imag", "Complex To Imag", "c>f", "The imaginary part."),
    plain("complex_to_mag", "Complex To Mag", "c>f", "The magnitude.", tolerance=2e-7),
    plain(
        "complex_to_mag_squared",
        "Complex to Mag^2",
        "c>f",
        "The squared magnitude.",
        tolerance=2e-7,
    ),
    plain(
        "complex_to_arg",
        "Complex To Arg",
        "c>f",
        "The angle, in radians.",
        formula=np.angle,
        tolerance=3e-7,
        twin_tolerance=1e-5,
    ),
    plain(
        "complex_to_magphase",
        "Complex To Mag Phase",
        "c>ff",
        "The magnitude, and the angle in radians.",
        outputs=MAG_AND_PHASE,
        formula=formulas.polar,
        tolerance=3e-7,
        twin_tolerance=1e-5,
    ),
    to_interleaved("char", "8"),
    to_interleaved("short", "s"),
    from_interleaved_bytes(
        "char",
        "IChar To Complex",
        "8",
        formula=None,
        doc="Signed I and Q bytes in turn, divided by the scale factor.",
    ),
    from_interleaved_bytes(
        "uchar",
        "IUChar To Complex",
        "b",
        formula=lambda x: ((formulas.frames_of(x, 2) - 127.5) / 127.5) @ [1, 1j],
        doc="Unsigned I and Q bytes, as an RTL-SDR gives, to (byte - 127.5) / scale factor.\n\n"
        "A scale factor of 127.5 gives values in [-1, 1].",
        twin=None,
    ),
    Block(
        name="interleaved_short_to_complex",
        ports="s>c",
        signature="vector_input=False, swap=False, scale_factor=1.0",
        methods=["set_scale_factor(new_value)", "set_swap(swap)"],
        doc="16-bit I and Q in turn, divided by the scale factor.",
        companion=Companion(
            "IShort To Complex",
            CONVERTERS,
            [SCALE_FACTOR, AS_PAIRS, yes_or_no("swap", "Swap", hide="part")],
            "${vector_input}, ${swap}, ${scale_factor}",
            ["set_scale_factor(${scale_factor})", "set_swap(${swap})"],
            inputs=[port("short", vlen="${ vector_input.vlen }")],
        ),
        cases=lambda _: [
            Case({"vector_input": pairs, "swap": pairs, "scale_factor": 3.0}, 2e-7, stride=items)
            for pairs, items in ((False, 2), (True, 1))
        ],
        setters=[Setter([True], "set_swap", [True], [True, True])],
        benchmarks=[Benchmark("", "True, False, 32767")],
    ),
    Block(
        name="swap_iq",
        ports="c>c",
        header="correctiq_swapiq",
        signature="datatype, datasize",
        doc="Exchanges I and Q, which mirrors the spectrum.",
        differences="A `datasize` that is not the `datatype`'s is refused.",
        companion=Companion(
            "Swap IQ",
            "IQ Correction",
            [
                Parameter(
                    "datatype",
                    "Input Type",
                    "enum",
                    hide="part",
                    options=["complex", "short", "byte"],
                    option_attributes={"arguments": ["1, 8", "2, 2", "3, 1"]},
                )
            ],
            "${datatype.arguments}",
            inputs=[port("${ datatype }")],
            outputs=[port("${ datatype }")],
            id="swapiq",
        ),
        cases=lambda _: [
            Case({"datatype": kind, "datasize": size}, ports=ports, multiple=min(kind, 2))
            for kind, size, ports in ((1, 8, "c>c"), (2, 2, "s>s"), (3, 1, "b>b"))
        ],
        refusals=[
            Refusal("datatype", lambda make: make(4, 8)),
            Refusal("datasize", lambda make: make(2, 4)),
        ],
        benchmarks=[Benchmark("", "1, 8")],
    ),
]
BLOCKS = light(BLOCKS, but="magphase_to_complex complex_to_arg complex_to_magphase")
