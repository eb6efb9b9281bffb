# SPDX-License-Identifier: GPL-3.0-or-later
"""Arithmetic on each value."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..common import formulas
from ..common.block import Benchmark, Block, light
from ..common.checks import (
    LONG_VECTOR,
    Case,
    Refusal,
    Setter,
    rounding_of,
    with_and_without_vectors,
)
from ..common.companion import (
    EACH_INPUT,
    MATH,
    NUM_INPUTS,
    VLEN,
    Companion,
    Parameter,
    count,
    message,
    port,
    yes_or_no,
)
from ..common.values import Array, random_values

CONSTANTS = {"bb": 200, "ss": -3, "ii": 70001, "ff": 0.3, "cc": 0.3 - 2j}


def not_small(values: Array) -> Array:
    return values + (np.abs(values.astype(complex)) < 2).astype(values.dtype) * 5


def across_inputs(
    stem: str,
    label: str,
    least: int = 1,
    values: Callable[[Array], Array] = lambda x: x,
    more_cases: dict[str, Case] | None = None,
    **facts: Any,
) -> Block:
    def cases(suffix: str) -> Iterator[Case]:
        for vlen, inputs in (1, 2), (3, 3):
            ports = f"{suffix[0] * inputs}>{suffix[0]}"
            yield Case({"vlen": vlen}, rounding_of(suffix), ports=ports, values=values)
        if more_cases and suffix in more_cases:
            yield more_cases[suffix]

    inputs = NUM_INPUTS.checking(f"num_inputs > {least - 1}")
    return Block(
        name=stem + "_{}",
        types="cc ff ii ss",
        ports="{0}{0}>{0}",
        signature="vlen=1",
        companion=Companion(label, MATH, [inputs, VLEN], "${vlen}", inputs=EACH_INPUT),
        cases=cases,
        **facts,
    )


def with_constant(signature: str = "k", **facts: Any) -> Block:
    return Block(signature=signature, methods=["k()"], waiting_methods=["set_k(k)"], **facts)


def constant_or_vector(stem: str, label: str, default: int, doc: str) -> Companion:
    """Makes the block for one constant if vlen is 1, as the stock file does."""
    kind = "${ type.const_type if vlen == 1 else type.vec_type }"
    const = Parameter("const", "Constant", kind, default, check="vlen == 1 or vlen == len(const)")
    return Companion(
        label,
        MATH,
        [const, VLEN],
        "${const}",
        ["set_k(${const})"],
        doc=doc,
        constructor=stem + "_${'v' * (context.get('vlen')() > 1)}${type.fcn}",
    )


def vector_cases(suffix: str) -> Iterator[Case]:
    k = [1, 200, 3] if suffix == "bb" else random_values(suffix[0], 5).tolist()
    yield Case({"k": k}, rounding_of(suffix))


def gain_cases(suffix: str) -> Iterator[Case]:
    for vlen in 1, 3:
        yield Case({"k": CONSTANTS[suffix], "vlen": vlen}, rounding_of(suffix))
    if suffix == "ff":
        yield Case({"k": 3, "vlen": LONG_VECTOR}, is_extreme=True)


def logarithm_cases(_: str) -> Iterator[Case]:
    def exact(x: Array) -> Array:
        return 10 * np.log10(np.maximum(formulas.wide(x), 2.0**-126)) + 3

    for vlen in 1, 3:
        yield Case({"n": 10, "vlen": vlen, "k": 3}, 3e-7, exact, twin_tolerance=1e-5, values=np.abs)


def rotator_cases(_: str) -> Iterator[Case]:
    def exact(z: Array) -> Array:
        return z * np.exp(-0.7j * np.arange(len(z)))

    yield Case({"phase_inc": -0.7}, 5e-7, exact, twin_tolerance=1e-3)


BLOCKS = [
    across_inputs(
        "add",
        "Add",
        header="add_blk",
        alias="add_v{}",
        doc="out = in0 + in1 + ...",
        more_cases={"ii": Case({}, ports="i" * 200 + ">i", is_extreme=True)},
        benchmarks=[Benchmark("ff")],
    ),
    across_inputs(
        "sub",
        "Subtract",
        doc="out = in0 - in1 - ...",
        more_cases={"ff": Case({}, ports="f>f"), "ii": Case({}, ports="i" * 17 + ">i")},
    ),
    across_inputs("multiply", "Multiply", alias="multiply_v{}", doc="out = in0 * in1 * ..."),
    across_inputs(
        "divide",
        "Divide",
        least=2,
        values=not_small,
        doc="out = in0 / in1 / ...",
        differences="An integer divided by 0 gives 0.",
    ),
    with_constant(
        name="add_const_{}",
        types="cc ff ii ss bb",
        doc="out = in + k",
        companion=None,
        cases=lambda suffix: [Case({"k": CONSTANTS[suffix]}, rounding_of(suffix))],
        setters=[Setter([1], "set_k", [5], [5], "ss")],
        benchmarks=[Benchmark("cc", "0.6 + 0.8j")],
    ),
    with_constant(
        name="add_const_v{}",
        types="cc ff ii ss bb",
        doc="out[i] = in[i] + k[i]",
        differences="The vector's length cannot change.",
        companion=constant_or_vector(
            "add_const", "Add Const", 0, "Adds a constant, or to vectors a vector of constants."
        ),
        cases=vector_cases,
        setters=[Setter([[1, 2]], "set_k", [[3, 4]], [[3, 4]], "ff")],
        refusals=[Refusal("the length of k", lambda make: make([]))],
        benchmarks=[Benchmark("ff", "[0.6] * 4096")],
    ),
    with_constant(
        name="multiply_const_{}",
        types="cc ff ii ss",
        signature="k, vlen=1",
        doc="out = in * k",
        companion=Companion(
            "Multiply Const",
            MATH,
            [Parameter("const", "Constant", "${ type.const_type }", 1), VLEN],
            "${const}, ${vlen}",
            ["set_k(${const})"],
            doc="Multiplies every value by a constant.",
        ),
        cases=gain_cases,
        setters=[Setter([1], "set_k", [2j], [2j], "cc")],
        refusals=[Refusal("vlen", lambda make: make(1, 0))],
        benchmarks=[Benchmark("cc", "0.6 + 0.8j")],
    ),
    with_constant(
        name="multiply_const_v{}",
        types="cc ff ii ss",
        doc="out[i] = in[i] * k[i]",
        differences="The vector's length cannot change.",
        companion=constant_or_vector(
            "multiply_const",
            "Multiply Const Vector",
            1,
            "Multiplies by a constant, or vectors by a vector of constants.",
        ),
        cases=vector_cases,
        refusals=[Refusal("the length of k", lambda make: make([1, 2]).set_k([1]))],
        benchmarks=[Benchmark("cc", "[0.6 + 0.8j] * 4096")],
    ),
    Block(
        name="abs_{}",
        types="ii ss ff",
        header="abs_blk",
        signature="vlen=1",
        doc="out = abs(in)",
        companion=Companion("Abs", MATH, [VLEN], "${vlen}"),
        cases=with_and_without_vectors(),
    ),
    Block(
        name="mute_{}",
        types="cc ff ii ss",
        signature="mute=False",
        methods=["mute()", "set_mute(mute=False)"],
        doc="Gives zeros while muted, and else its input.",
        companion=Companion(
            "Mute",
            "Level Controllers",
            [Parameter("mute", "Mute", "raw", False, options=["True", "False"])],
            "bool(${mute})",
            ["set_mute(bool(${mute}))"],
            message_inputs=[message("set_mute")],
        ),
        cases=lambda _: [Case({"mute": mute}) for mute in (False, True)],
        setters=[Setter([], "set_mute", [True], [True], "cc")],
    ),
    Block(
        name="conjugate_cc",
        ports="c>c",
        doc="out = conj(in)",
        companion=Companion("Complex Conjugate", MATH),
        cases=lambda _: [Case({})],
    ),
    Block(
        name="multiply_conjugate_cc",
        ports="cc>c",
        signature="vlen=1",
        doc="out = in0 * conj(in1)",
        companion=Companion("Multiply Conjugate", MATH, [VLEN], "${vlen}"),
        cases=with_and_without_vectors(tolerance=3e-7),
    ),
    Block(
        name="nlog10_ff",
        ports="f>f",
        signature="n=1.0, vlen=1, k=0.0",
        doc="out = n * log10(in) + k. Zero and below give a finite floor.",
        companion=Companion(
            "Log10",
            MATH,
            [Parameter("n", "n", "real", 1), Parameter("k", "k", "real", 0), VLEN],
            "${n}, ${vlen}, ${k}",
        ),
        cases=logarithm_cases,
        benchmarks=[Benchmark("", "10")],
    ),
    Block(
        name="exponentiate_const_cci",
        ports="c>c",
        signature="exponent, vlen=1",
        methods=["set_exponent(exponent)"],
        doc="out = in ** exponent, on each pair of ports. An exponent below 1 counts as 1.",
        companion=Companion(
            "Exponentiate Const Int",
            MATH,
            [count("num_ports", "Num Ports", 1, "part"), VLEN, count("exponent", "Exponent", 1)],
            "${exponent}, ${vlen}",
            ["set_exponent(int(${exponent}))"],
            inputs=[port("complex", multiplicity="${ num_ports }")],
            outputs=[port("complex", multiplicity="${ num_ports }")],
        ),
        cases=lambda _: [
            Case({"exponent": 0}),
            Case({"exponent": 4, "vlen": 3}, 1e-6),
            Case({"exponent": 11}, 2e-6, ports="cc>cc"),
        ],
        setters=[Setter([2], "set_exponent", [3], [3])],
        refusals=[Refusal("vlen", lambda make: make(2, 0))],
        benchmarks=[Benchmark("", "4")],
    ),
    Block(
        name="rotator_cc",
        ports="c>c",
        signature="phase_inc=0.0, tag_inc_updates=False",
        methods=["set_phase_inc(phase_inc)"],
        doc="Multiplies by a tone, whose phase increment is in radians a sample.",
        differences="The phase has 64 bits, and does not drift.",
        companion=Companion(
            "Rotator",
            MATH,
            [
                Parameter("phase_inc", "Phase Increment", "real", 0.0),
                yes_or_no("tag_inc_update", "Tag Increment Updates", hide="part"),
            ],
            "${phase_inc}, ${tag_inc_update}",
            ["set_phase_inc(${phase_inc})"],
            message_inputs=[message("cmd")],
        ),
        cases=rotator_cases,
        refusals=[Refusal("phase_inc", lambda make: make(np.nan))],
        benchmarks=[Benchmark("", "0.1")],
    ),
]
BLOCKS = light(BLOCKS, but="divide nlog10_ff exponentiate_const_cci rotator_cc")
