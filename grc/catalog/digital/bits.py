# SPDX-License-Identifier: GPL-3.0-or-later
"""Logic on bits, and their regrouping."""

from collections.abc import Iterator
from typing import Any

from ..common.block import Benchmark, Block, stock
from ..common.checks import Case, Refusal, Setter
from ..common.companion import (
    EACH_INPUT,
    NUM_INPUTS,
    Companion,
    Parameter,
    choice,
    count,
    port,
)
from ..common.values import random_values

INTEGERS = "ii ss bb"
BITS_OF = {"ii": 32, "ss": 16, "bb": 8}
BYTES = "Byte Operators"
ORDERS = {"gr.GR_MSB_FIRST": "MSB", "gr.GR_LSB_FIRST": "LSB"}
EACH_PORT = [port(multiplicity="${ num_ports }")]


def orders() -> tuple[Any, Any]:
    return stock("gr").GR_MSB_FIRST, stock("gr").GR_LSB_FIRST


def logical(stem: str, doc: str, inputs: int = 2) -> Block:
    def cases(suffix: str) -> list[Case]:
        wide = Case({"vlen": 3}, ports=f"{suffix[0] * (9 * inputs - 8)}>{suffix[0]}")
        return [Case({"vlen": 1}) if suffix == "bb" else wide]

    label, category = stem.title(), "Boolean Operators"
    return Block(
        name=stem + "_{}",
        types=INTEGERS,
        ports="{0}" * inputs + ">{0}",
        header=f"{stem}_blk",
        is_light=True,
        signature="vlen=1",
        doc=doc,
        companion=Companion(label, category, [NUM_INPUTS], inputs=EACH_INPUT)
        if inputs > 1
        else Companion(label, category),
        cases=cases,
        refusals=[Refusal("vlen", lambda make: make(0))],
        benchmarks=[Benchmark("bb")],
    )


def k_bits(stem: str, doc: str) -> Block:
    packs = stem == "pack"
    return Block(
        name=f"{stem}_k_bits_bb",
        ports="b>b",
        signature="k",
        doc=doc,
        differences="k is at most 32.",
        companion=Companion(
            f"{stem.title()} K Bits",
            BYTES,
            [Parameter("k", "K", "int", 8, check="1 <= k <= 32")],
            "${k}",
        ),
        cases=lambda _: [
            Case({"k": k}, stride=k if packs else 1 / k, multiple=1 if packs else k)
            for k in (3, 8, 11)
        ],
        refusals=[Refusal("k", lambda make: make(0))],
        benchmarks=[Benchmark(arguments="8"), Benchmark(arguments="2")],
    )


def chunking(stem: str, label: str, doc: str) -> Block:
    def cases(suffix: str) -> Iterator[Case]:
        (msb, lsb), full, letter = orders(), BITS_OF[suffix], suffix[0]
        shapes = {"bb": [(2, msb, 1), (3, lsb, 2)], "ss": [(5, msb, 1)], "ii": [(27, lsb, 1)]}
        for bits, order, ports in shapes[suffix]:
            taken, given = (full, bits) if stem.startswith("packed") else (bits, full)

            def nearest(item: int, taken: int = taken, given: int = given) -> int:
                return (2 * item * taken + given) // (2 * given)

            yield Case(
                {"bits_per_chunk": bits, "endianness": order},
                ports=f"{letter * ports}>{letter * ports}",
                stride=given / taken,
                tags=nearest if ports == 1 else False,
            )

    fits = "0 < bits_per_chunk <= {'ii': 32, 'ss': 16, 'bb': 8}[type.fcn]"
    return Block(
        name=stem + "_{}",
        types=INTEGERS,
        signature="bits_per_chunk, endianness",
        doc=doc,
        companion=Companion(
            label,
            BYTES,
            [
                Parameter("bits_per_chunk", "Bits per Chunk", "int", 2, check=fits),
                choice("endianness", "Endianness", "gr.GR_MSB_FIRST", ORDERS),
                count("num_ports", "Num Ports", 1, "part"),
            ],
            "${bits_per_chunk}, ${endianness}",
            inputs=EACH_PORT,
            outputs=EACH_PORT,
        ),
        cases=cases,
        refusals=[
            Refusal("bits_per_chunk", lambda make: make(0, orders()[0])),
            Refusal("bits_per_chunk", lambda make: make(9, orders()[0]), "bb"),
        ],
        benchmarks=[Benchmark(each, "2, gr.GR_MSB_FIRST", "2") for each in ("bb", "ii")],
    )


def repack_cases(_: str) -> Iterator[Case]:
    msb, lsb = orders()
    plain = {"tsb_tag_key": "", "align_output": False}
    yield Case({"k": 1, "l": 8, **plain, "endianness": lsb}, stride=8)
    yield Case(
        {"k": 8, "l": 3, **plain, "endianness": msb},
        stride=3 / 8,
        tags=lambda item: (16 * item + 3) // 6,
    )


BLOCKS = [
    logical("not", "out = ~in", inputs=1),
    logical("and", "out = in0 & in1 & ..."),
    logical("or", "Sets each bit that is set in any input."),
    logical("xor", "out = in0 ^ in1 ^ ..."),
    Block(
        name="map_bb",
        is_light=True,
        ports="b>b",
        signature="map",
        methods=["map()"],
        waiting_methods=["set_map(map)"],
        doc="out = map[in]\n\nA value past the end of the map stays as it is.",
        twin="digital",
        companion=Companion(
            "Map",
            "Symbol Coding",
            [Parameter("map", "Map", "int_vector", "[0, 1]")],
            "${map or []}",
            ["set_map(${map or []})"],
        ),
        cases=lambda _: [Case({"map": random_values("s", size).tolist()}) for size in (100, 300)],
        setters=[Setter([[7] * 200], "set_map", [[3, 2, 1]], [[3, 2, 1]])],
        benchmarks=[Benchmark(arguments="list(range(256))[::-1]", label="256 values")],
    ),
    k_bits("unpack", "Gives the low k bits of each byte, one to a byte, the highest first."),
    k_bits("pack", "Packs the lowest bits of k bytes into one, the first highest."),
    chunking(
        "packed_to_unpacked",
        "Packed to Unpacked",
        "Cuts the bits of each input into chunks, one to an item.",
    ),
    chunking(
        "unpacked_to_packed",
        "Unpacked to Packed",
        "Fills items with the low bits of each input's items.",
    ),
    Block(
        name="repack_bits_bb",
        ports="b>b",
        signature="k, l=8, tsb_tag_key='', align_output=False, endianness=gr.GR_LSB_FIRST",
        methods=["set_k_and_l(k, l)"],
        doc="Regroups bytes of k bits into bytes of l bits.\n\n"
        "With a length tag's key it does each packet by itself. It fills the last byte with "
        "zeros or, if it aligns the output, drops the bits that are left over.",
        differences="Packets may have any length. Each begins at its own first bit, and its tags "
        "stay within it. A new k and l wait until an input and an output end together.",
        companion=Companion(
            "Repack Bits",
            BYTES,
            [
                Parameter("k", "Bits per input byte", "int", 1, check="1 <= k <= 8"),
                Parameter("l", "Bits per output byte", "int", 8, check="1 <= l <= 8"),
                Parameter("len_tag_key", "Length Tag Key", "string", '""', "part"),
                Parameter(
                    "align_output",
                    "Packet Alignment",
                    "enum",
                    False,
                    "part",
                    options=["True", "False"],
                    option_labels=["Output", "Input"],
                ),
                Parameter(
                    "endianness",
                    "Endianness",
                    "enum",
                    "gr.GR_LSB_FIRST",
                    "part",
                    options=list(ORDERS),
                    option_labels=list(ORDERS.values()),
                ),
            ],
            "${k}, ${l}, ${len_tag_key}, ${align_output}, ${endianness}",
            ["set_k_and_l(${k}, ${l})"],
        ),
        cases=repack_cases,
        setters=[Setter([8, 8], "set_k_and_l", [3, 3], [3, 3])],
        refusals=[
            Refusal("k", lambda make: make(9)),
            Refusal("l", lambda make: make(1).set_k_and_l(1, 0)),
        ],
        benchmarks=[Benchmark(arguments=each) for each in ("8, 2", "1, 8", "8, 6")],
    ),
]
