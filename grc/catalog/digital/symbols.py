# SPDX-License-Identifier: GPL-3.0-or-later
"""From symbol values to points, and back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..common.block import Benchmark, Block, stock
from ..common.checks import Case, Refusal, Setter
from ..common.companion import Companion, Parameter, count, message, port
from ..common.values import Array, taps_of

CATEGORY = "Symbol Coding"
CONSTELLATION = Parameter(
    "constellation", "Constellation Object", "raw", "digital.constellation_qpsk()"
).checking("hasattr(constellation, 'points')")
READ_ONCE = "The constellation is read when it is given, so set it again after a change to it."
INTERPOLATION = "interpolation()", "set_interpolation(interpolation)"
QPSK = "digital.constellation_qpsk()"
ANY_QPSK = "digital.constellation_calcdist([1, 1j, -1, -1j], [], 4, 1)"


def scattered(symbols: int, dimensions: int = 1) -> Any:
    """A constellation of random points."""
    points = taps_of(symbols * dimensions, "c")
    return stock("digital").constellation_calcdist(points, [], 1, dimensions)


def tabled(constellation: Any) -> Any:
    constellation.gen_soft_dec_lut(4)
    return constellation


def below(bound: int) -> Callable[[Array], Array]:
    return lambda values: values % bound


def in_eighths(values: Array) -> Array:
    """Many then lie on a boundary between decisions, and none within a rounding error of one."""
    return np.round(values * 8) / 8


def chunk_cases(suffix: str) -> Iterator[Case]:
    table = taps_of(12, suffix[1])
    if suffix in ("bc", "bf", "sc", "if"):
        yield Case({"symbol_table": table}, values=below(12))
    if suffix in ("bc", "sf", "ic"):
        yield Case(
            {"symbol_table": table, "D": 3},
            ports=f"{suffix[0] * 2}>{suffix[1] * 2}" if suffix == "sf" else "",
            values=below(4),
            stride=1 / 3,
            multiple=3,
        )


def encoder_cases(_: str) -> Iterator[Case]:
    yield Case({"constellation": stock("digital").constellation_8psk()}, values=below(8))
    yield Case({"constellation": scattered(5, 2)}, values=below(5), stride=1 / 2, multiple=2)


def decoder_cases(_: str) -> Iterator[Case]:
    digital = stock("digital")
    yield Case({"constellation": digital.constellation_8psk()}, values=in_eighths)
    yield Case({"constellation": digital.psk_constellation(8)}, values=in_eighths)
    yield Case({"constellation": digital.qam_constellation(64)})
    yield Case({"constellation": scattered(7)})
    yield Case({"constellation": scattered(5, 3)}, stride=3)


def soft_cases(_: str) -> Iterator[Case]:
    digital = stock("digital")
    yield Case({"constellation": digital.constellation_dqpsk()}, 1e-5, stride=1 / 2, multiple=2)
    yield Case({"constellation": tabled(digital.constellation_8psk())}, stride=1 / 3, multiple=3)


def constellation_companion(label: str) -> Companion:
    return Companion(
        f"Constellation {label}",
        CATEGORY,
        [CONSTELLATION],
        "${constellation}",
        ["set_constellation(${constellation})"],
        imports="from gnuradio import digital",
    )


NO_CONSTELLATION = Refusal("constellation", lambda make: make(None))

BLOCKS = [
    Block(
        name="chunks_to_symbols_{}",
        types="ic if sc sf bc bf",
        signature="symbol_table, D=1",
        methods=["D()", "symbol_table()"],
        waiting_methods=["set_symbol_table(symbol_table)"],
        doc="Gives, for each value n, the D entries of the table from n * D on.\n\n"
        "A message or a tag 'set_symbol_table' replaces the table.",
        twin="digital",
        differences="A value beyond the table gives zeros. A tag's table holds on all ports from "
        "its item on.",
        companion=Companion(
            "Chunks to Symbols",
            CATEGORY,
            [
                Parameter(
                    "in_type",
                    "Input Type",
                    "enum",
                    hide="part",
                    options=["int", "short", "byte"],
                    option_attributes={"fcn": ["i", "s", "b"]},
                ),
                Parameter(
                    "out_type",
                    "Output Type",
                    "enum",
                    hide="part",
                    options=["complex", "float"],
                    option_attributes={
                        "fcn": ["c", "f"],
                        "table": ["complex_vector", "float_vector"],
                    },
                ),
                Parameter("symbol_table", "Symbol Table", "${ out_type.table }", "[]"),
                count("dimension", "Dimension", 2),
                count("num_ports", "Num Ports", 1, "part"),
            ],
            "${symbol_table or []}, ${dimension}",
            ["set_symbol_table(${symbol_table or []})"],
            inputs=[port("${ in_type }", multiplicity="${ num_ports }")],
            outputs=[port("${ out_type }", multiplicity="${ num_ports }")],
            message_inputs=[message("set_symbol_table")],
            constructor="chunks_to_symbols_${in_type.fcn}${out_type.fcn}",
        ),
        cases=chunk_cases,
        setters=[Setter([[1, 2]], "set_symbol_table", [range(256)], [range(256)], "bf")],
        refusals=[Refusal("D", lambda make: make([1], 0))],
        benchmarks=[
            Benchmark("bc", "[1, 1j, -1, -1j]", values_below=4),
            Benchmark("bf", "[-1, 1]", values_below=2),
            Benchmark("bc", "[1, 1j, -1, -1j], 2", values_below=2),
        ],
    ),
    Block(
        name="binary_slicer_fb",
        is_light=True,
        ports="f>b",
        doc="1 for an input of 0 or more, and else 0.",
        twin="digital",
        companion=Companion("Binary Slicer", CATEGORY),
        cases=lambda _: [Case({}, values=in_eighths)],
        benchmarks=[Benchmark()],
    ),
    Block(
        name="constellation_encoder_bc",
        ports="b>c",
        signature="constellation",
        methods=INTERPOLATION,
        waiting_methods=["set_constellation(constellation)"],
        doc="Gives the constellation's points for each symbol value.",
        twin="digital",
        differences=f"A value that the constellation lacks gives zeros. {READ_ONCE}",
        companion=constellation_companion("Encoder"),
        cases=encoder_cases,
        refusals=[NO_CONSTELLATION],
        benchmarks=[Benchmark("", QPSK, "QPSK", values_below=4)],
    ),
    Block(
        name="constellation_decoder_cb",
        ports="c>b",
        signature="constellation",
        waiting_methods=["set_constellation(constellation)"],
        doc="Gives the symbol value that the constellation decides on.",
        twin="digital",
        differences="With a `constellation_psk`, a sample within 10⁻⁶ radians of a boundary may "
        f"fall on its other side. A class of your own in C++ is refused. {READ_ONCE}",
        companion=constellation_companion("Decoder"),
        cases=decoder_cases,
        refusals=[NO_CONSTELLATION],
        benchmarks=[
            Benchmark("", QPSK, "QPSK"),
            Benchmark("", ANY_QPSK, "4 points, by distance"),
            Benchmark("", "digital.psk_constellation(8)", "8 sectors"),
            Benchmark("", "digital.qam_constellation(64)", "64 rectangles"),
        ],
    ),
    Block(
        name="constellation_soft_decoder_cf",
        ports="c>f",
        signature="constellation, npwr=-1",
        methods=INTERPOLATION,
        waiting_methods=["set_constellation(constellation)", "set_npwr(npwr)"],
        doc="Gives each bit's log-likelihood ratio, from the constellation's table if it has one.",
        twin="digital",
        differences="It follows the installed GNU Radio, whose formula changed in 3.10.8. It has "
        "`npwr` before that too, for a constellation with no table. An `npwr` of 0 or less "
        f"changes nothing. More than one dimension is refused. {READ_ONCE}",
        companion=replace(
            constellation_companion("Soft Decoder"),
            parameters=[CONSTELLATION, Parameter("npwr", "Noise Power", "float", -1)],
            arguments="${constellation}, ${npwr}",
            callbacks=["set_npwr(${npwr})", "set_constellation(${constellation})"],
        ),
        cases=soft_cases,
        refusals=[
            NO_CONSTELLATION,
            Refusal("constellation", lambda make: make(scattered(4, 2))),
            Refusal("npwr", lambda make: make(scattered(4), np.nan)),
        ],
        benchmarks=[
            Benchmark("", QPSK, "QPSK"),
            Benchmark("", "digital.constellation_16qam()", "16-QAM"),
        ],
    ),
]
