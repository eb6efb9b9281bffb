# SPDX-License-Identifier: GPL-3.0-or-later
"""Differential codes and scramblers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..common.block import Benchmark, Block, stock
from ..common.checks import Case, Refusal
from ..common.companion import Companion, Parameter
from ..common.values import Array

CODING = Parameter(
    "coding",
    "Coding",
    "enum",
    "digital.DIFF_DIFFERENTIAL",
    options=["digital.DIFF_DIFFERENTIAL", "digital.DIFF_NRZI"],
    option_labels=["Differential", "NRZI"],
    option_attributes={"hide_modulus": ["none", "all"]},
)
MODULUS = Parameter(
    "modulus",
    "Modulus",
    "int",
    2,
    "${ coding.hide_modulus }",
    check="coding.hide_modulus == 'all' or 1 <= modulus <= 256",
)
REGISTER = [
    Parameter("mask", "Mask", "hex", "0x8A"),
    Parameter("seed", "Seed", "hex", "0x7F"),
    Parameter("len", "Length", "int", 7, check="0 <= len <= 63"),
]
USUAL = {"mask": 0x8A, "seed": 0x7F, "len": 7}
LONGEST = {"mask": 0xD800_0000_0400_0001, "seed": 0x8123_4567_89AB_CDEF, "len": 63}
OVERHANGING = {"mask": 0x4_0021, "seed": 0xF0F0_1234_5678_9ABC, "len": 16}


def differences(values: Array, modulus: int) -> Array:
    return np.diff(values.astype(int), prepend=0) % modulus


def differential(stem: str, keyword: str, doc: str, differs: str = "") -> Block:
    def cases(_: str) -> Iterator[Case]:
        yield Case({"modulus": 4})
        yield Case({"modulus": 2, keyword: stock("digital").DIFF_NRZI})
        yield Case({"modulus": 256})
        if stem == "encoder":
            yield Case({"modulus": 7})
        else:
            yield Case({"modulus": 7}, formula=partial(differences, modulus=7), twin=False)

    return Block(
        name=f"diff_{stem}_bb",
        ports="b>b",
        signature=f"modulus, {keyword}=digital.DIFF_DIFFERENTIAL",
        doc=f"{doc}\n\nNRZI has a modulus of 2, and inverts the result.",
        twin="digital",
        differences=f"The modulus is at most 256. {differs}",
        companion=Companion(
            f"Differential {stem.title()}",
            "Symbol Coding",
            [CODING, MODULUS],
            "${2 if coding.hide_modulus == 'all' else modulus}, ${coding}",
            imports="from gnuradio import digital",
        ),
        cases=cases,
        refusals=[
            Refusal("modulus", lambda make: make(0)),
            Refusal("modulus", lambda make: make(4, stock("digital").DIFF_NRZI)),
        ],
        benchmarks=[Benchmark(arguments="4", values_below=4)],
    )


def self_synchronising(stem: str, doc: str) -> Block:
    return Block(
        name=f"{stem}_bb",
        ports="b>b",
        signature="mask, seed, len",
        doc=doc,
        twin="digital",
        companion=Companion(stem.title(), "Coding", REGISTER, "${mask}, ${seed}, ${len}"),
        cases=lambda _: [Case(each) for each in (USUAL, LONGEST, OVERHANGING)],
        refusals=[Refusal("len", lambda make: make(1, 1, 64))],
        benchmarks=[Benchmark(arguments="0x21, 0, 16", values_below=2)],
    )


BLOCKS = [
    differential("encoder", "coding", "out[n] = (in[n] + out[n-1]) mod modulus"),
    differential(
        "decoder",
        "nrzi",
        "out[n] = (in[n] - in[n-1]) mod modulus",
        "It undoes the encoder for any modulus, and the stock block only for a power of 2.",
    ),
    self_synchronising("scrambler", "Scrambles bits through a feedback shift register."),
    self_synchronising("descrambler", "Undoes the scrambler, whose output lags by len + 1 bits."),
    Block(
        name="additive_scrambler_bb",
        ports="b>b",
        signature="mask, seed, len, count=0, bits_per_byte=1, reset_tag_key=''",
        methods=["mask()", "seed()", "len()", "count()", "bits_per_byte()"],
        doc="Adds a shift register's sequence to the low bits of each byte.\n\n"
        "It starts afresh at each tag with the reset key or, without a key, after each count of "
        "bytes. A count of 0 is never.",
        twin="digital",
        companion=Companion(
            "Additive Scrambler",
            "Coding",
            [
                *REGISTER,
                Parameter("count", "Count", "int", 0, check="count >= -1"),
                Parameter("bits_per_byte", "Bits per byte", "int", 1).checking(
                    "1 <= bits_per_byte <= 8"
                ),
                Parameter("reset_tag_key", "Reset tag key", "string", '""'),
            ],
            "${mask}, ${seed}, ${len}, ${count}, ${bits_per_byte}, ${reset_tag_key}",
        ),
        cases=lambda _: [
            Case(USUAL),
            Case({**LONGEST, "count": 5, "bits_per_byte": 8}),
            Case({**OVERHANGING, "count": 0, "bits_per_byte": 3, "reset_tag_key": "at"}),
        ],
        refusals=[
            Refusal("count", lambda make: make(1, 1, 7, -2)),
            Refusal("bits_per_byte", lambda make: make(1, 1, 7, 0, 9)),
        ],
        benchmarks=[
            Benchmark(arguments="0x8A, 0x7F, 7"),
            Benchmark(arguments="0xA9, 0xFF, 7, 1115, 8"),
            Benchmark(arguments="0x9, 1, 30"),
        ],
    ),
]
