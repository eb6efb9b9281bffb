# SPDX-License-Identifier: GPL-3.0-or-later
"""From bytes to a baseband signal."""

from dataclasses import replace

from ..analog.modulators import steps_of
from ..common.block import Benchmark, Block, Form
from ..common.checks import Case, Refusal
from ..common.companion import Companion, Parameter, yes_or_no
from .symbols import CONSTELLATION, QPSK, scattered


def switch(id: str, label: str, default: bool, hide: str | None = "part") -> Parameter:
    """Unlike a plain menu, it takes an expression too."""
    return replace(yes_or_no(id, label, default, hide=hide), dtype="bool")


SAMPLES = Parameter("samples_per_symbol", "Samples/Symbol", "int", 2).checking(
    "2 <= samples_per_symbol <= 4096"
)
DEBUGGING = switch("verbose", "Verbose", False), switch("log", "Log", False)

BLOCKS = [
    Block(
        name="generic_mod",
        ports="b>c",
        signature="constellation, differential=False, samples_per_symbol=2, pre_diff_code=True, "
        "excess_bw=0.35, verbose=False, log=False, truncate=False",
        form=Form.HIERARCHY,
        doc="Packed bytes to a constellation's points, with root raised cosine pulses.",
        twin="digital",
        differences="Those of `pfb_arb_resampler_xxx`, which shapes the pulses.",
        companion=Companion(
            "Constellation Modulator",
            "Modulators",
            [
                CONSTELLATION,
                switch("differential", "Differential Encoding", True, None),
                SAMPLES,
                Parameter("excess_bw", "Excess BW", "real", 0.35).checking("excess_bw >= 0"),
                *DEBUGGING,
                switch("truncate", "Truncate Filter Transient", False),
            ],
            "${constellation}, ${differential or False}, ${samples_per_symbol}, True, "
            "${excess_bw}, ${verbose or False}, ${log or False}, ${truncate or False}",
            imports="from gnuradio import digital",
            id="constellation_modulator",
        ),
        cases=lambda _: [
            Case({"constellation": scattered(4)}, 1e-5, stride=1 / 8, twin_ends_elsewhere=True)
        ],
        refusals=[
            Refusal("constellation", lambda make: make(None)),
            Refusal("constellation", lambda make: make(scattered(512))),
            Refusal("samples_per_symbol", lambda make: make(scattered(4), samples_per_symbol=1)),
            Refusal("excess_bw", lambda make: make(scattered(4), excess_bw=-1)),
        ],
        benchmarks=[Benchmark("", f"{QPSK}, True, 4", "differential QPSK, 4 samples a symbol")],
    ),
    Block(
        name="gmsk_mod",
        ports="b>c",
        signature="samples_per_symbol=2, bt=0.35, verbose=False, log=False, do_unpack=True",
        form=Form.HIERARCHY,
        doc="Gaussian minimum shift keying, of packed bytes or else of one bit in each.",
        twin="digital",
        companion=Companion(
            "GMSK Mod",
            "Modulators",
            [
                SAMPLES,
                Parameter("bt", "BT", "real", 0.35).checking("bt > 0"),
                *DEBUGGING,
                switch("do_unpack", "Unpack", True),
            ],
            "${samples_per_symbol}, ${bt}, ${verbose or False}, ${log or False}, "
            "${do_unpack or False}",
        ),
        cases=lambda _: [Case({"samples_per_symbol": 4}, 1e-4, stride=1 / 32, compared=steps_of)],
        refusals=[
            Refusal("samples_per_symbol", lambda make: make(1)),
            Refusal("bt", lambda make: make(2, 0)),
        ],
        benchmarks=[Benchmark("", "4")],
    ),
]
