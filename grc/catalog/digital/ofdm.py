# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks for OFDM."""

from collections.abc import Iterator

from ..common.block import Benchmark, Block, Form
from ..common.checks import Case, Refusal
from ..common.companion import Companion, Parameter, count, port

PREFIXES = "(list(cp_len) if isinstance(cp_len, (list, tuple)) else [cp_len or 0])"


def prefixer_cases(_: str) -> Iterator[Case]:
    yield Case({"input_size": 8, "output_size": 11}, stride=1 / 11, tags=lambda item: 11 * item)
    yield Case(
        {"input_size": 8, "output_size": [8, 4, 5], "rolloff_len": 4},
        4e-7,
        stride=3 / 41,
        tags=lambda item: item // 3 * 41 + (0, 16, 28)[item % 3],
    )


BLOCKS = [
    Block(
        name="ofdm_cyclic_prefixer",
        ports="c>c",
        signature="input_size, output_size, rolloff_len=0, len_tag_key=''",
        form=Form.BOUND_BY_HAND,
        doc="Puts the end of each symbol before it.\n\n"
        "In place of the output size, a list gives the lengths of the prefixes, which repeat. "
        "With a rolloff, the symbols fade into each other, and a packet ends with a fade.",
        twin="digital",
        differences="Packets may have any length. Each tag comes out once, at the start of its "
        "symbol. A prefix is no longer than the symbol.",
        companion=Companion(
            "OFDM Cyclic Prefixer",
            "OFDM",
            [
                count("input_size", "FFT Length", 64),
                Parameter("cp_len", "CP Length(s)", "raw", 16).checking(
                    f"0 < max({PREFIXES}) <= input_size"
                ),
                Parameter(
                    "rolloff", "Rolloff", "int", 0, "${ 'none' if rolloff else 'part' }"
                ).checking(f"0 <= rolloff <= min({PREFIXES})"),
                Parameter("tagname", "Length Tag Key", "string", '"frame_len"'),
            ],
            "${input_size}, ${cp_len if isinstance(context.get('cp_len')(), (list, tuple)) "
            "else '[int(%s)]' % cp_len}, ${rolloff}, ${tagname}",
            inputs=[port("complex", vlen="${ input_size }")],
        ),
        cases=prefixer_cases,
        refusals=[
            Refusal("input_size", lambda make: make(0, 1)),
            Refusal("output_size", lambda make: make(64, 64)),
            Refusal("cp_lengths", lambda make: make(64, [16, -1])),
            Refusal("the length of cp_lengths", lambda make: make(64, [])),
            Refusal("rolloff_len", lambda make: make(64, [16, 8], 9)),
        ],
        benchmarks=[Benchmark(arguments="64, 80"), Benchmark(arguments="2048, [160, 144], 8")],
    ),
]
