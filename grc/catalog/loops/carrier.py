# SPDX-License-Identifier: GPL-3.0-or-later
"""Loops that find a carrier's phase or frequency."""

from collections.abc import Sequence

from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter, Port, message, port, yes_or_no
from ..common.signals import received

SYNCHRONIZERS = "Synchronizers"
BANDWIDTH = Parameter("w", "Loop Bandwidth", "real", 0.0628, check="w >= 0")
SETTINGS = [
    *("set_loop_bandwidth(bw)", "set_damping_factor(df)", "set_alpha(alpha)", "set_beta(beta)"),
    *("set_max_freq(freq)", "set_min_freq(freq)", "update_gains()", "get_loop_bandwidth()"),
    *("get_damping_factor()", "get_alpha()", "get_beta()", "get_max_freq()", "get_min_freq()"),
]
STATE = [
    *("get_frequency()", "get_phase()", "set_frequency(freq)", "set_phase(phase)"),
    *("advance_loop(error)", "phase_wrap()", "frequency_limit()"),
]
WRAPPING = "Its phase wraps at ±π, not ±2π."


def with_sides(first: Port, *labels: str) -> list[Port]:
    return [first, *(port("float", label=label, optional=True) for label in labels)]


def pll(
    name: str,
    label: str,
    doc: str,
    methods: Sequence[str] = (),
    waiting_methods: Sequence[str] = (),
    benchmarks: Sequence[Benchmark] = (),
) -> Block:
    return Block(
        name=name,
        ports=f"c>{name[-1]}",
        header="pll",
        signature="loop_bw, max_freq, min_freq, channels=1",
        methods=[*SETTINGS, *methods],
        waiting_methods=[*STATE, *waiting_methods],
        doc=doc,
        twin="analog",
        differences=WRAPPING,
        companion=Companion(
            label,
            SYNCHRONIZERS,
            [
                BANDWIDTH,
                Parameter("min_freq", "Min Phase/sample", "real", -1),
                Parameter("max_freq", "Max Phase/sample", "real", 1),
                CHANNELS,
            ],
            "${w}, ${max_freq}, ${min_freq}, ${channels}",
            ["set_loop_bandwidth(${w})", "set_max_freq(${max_freq})", "set_min_freq(${min_freq})"],
        ),
        cases=lambda _: [
            Case(
                {"loop_bw": 0.1, "max_freq": 0.25, "min_freq": -0.1},
                1e-3,
                values=lambda x: received(len(x), 1, frequency=0.2),
            )
        ],
        refusals=[Refusal("loop_bw", lambda make: make(-1, 1, -1))],
        benchmarks=benchmarks,
    )


BLOCKS = [
    Block(
        name="costas_loop_cc",
        ports="c>c",
        signature="loop_bw, order, use_snr=False, channels=1",
        methods=SETTINGS,
        waiting_methods=[*STATE, "error()"],
        doc="Takes the carrier off PSK of 2, 4 or 8 points. A phase_est tag sets its phase.",
        twin="digital",
        differences=f"{WRAPPING} Any other order is refused.",
        companion=Companion(
            "Costas Loop",
            SYNCHRONIZERS,
            [
                BANDWIDTH,
                Parameter("order", "Order", "int", 4, check="order in (2, 4, 8)"),
                yes_or_no("use_snr", "Use SNR", hide="part"),
                CHANNELS,
            ],
            "${w}, ${order}, ${use_snr}, ${channels}",
            ["set_loop_bandwidth(${w})"],
            outputs=with_sides(port("complex"), "frequency", "phase", "error"),
            message_inputs=[message("noise")],
        ),
        cases=lambda _: [
            Case(
                {"loop_bw": 0.06, "order": 4},
                1e-3,
                values=lambda x: received(len(x), frequency=0.02, es_n0_db=20),
            )
        ],
        refusals=[Refusal("order", lambda make: make(0.1, 3))],
        benchmarks=[
            Benchmark("", "0.01, 4", signal="received(count, frequency=0.01)"),
            Benchmark("", "0.01, 4", "noise alone"),
        ],
    ),
    pll(
        "pll_carriertracking_cc",
        "PLL Carrier Tracking",
        "Locks to a tone, and moves it to 0 Hz.",
        ["squelch_enable(enabled)", "set_lock_threshold(threshold)"],
        ["lock_detector()"],
        [
            Benchmark("", "0.01, 1, -1", signal="received(count, 1, frequency=0.01)"),
            Benchmark("", "0.01, 1, -1", "noise alone"),
        ],
    ),
    pll("pll_refout_cc", "PLL Carrier Regeneration", "Locks to a tone, and gives a clean copy."),
    pll("pll_freqdet_cf", "PLL Frequency Detector", "Locks to a tone, and gives its frequency."),
    Block(
        name="fll_band_edge_cc",
        ports="c>c",
        signature="samps_per_sym, rolloff, filter_size, bandwidth, channels=1",
        methods=[*SETTINGS, "samples_per_symbol()", "rolloff()", "filter_size()", "print_taps()"],
        waiting_methods=[
            *STATE,
            *("set_samples_per_symbol(sps)", "set_rolloff(rolloff)"),
            "set_filter_size(filter_size)",
        ],
        doc="Centres a pulse-shaped signal by the power at its band's edges.",
        twin="digital",
        differences=f"{WRAPPING} `filter_size` is at most 512. Each optional output works alone.",
        companion=Companion(
            "FLL Band-Edge",
            SYNCHRONIZERS,
            [
                Parameter("type", "Type", "enum", hide="all", options=["cc"]),
                Parameter(
                    "samps_per_sym", "Samples Per Symbol", "real", 4, check="samps_per_sym > 0"
                ),
                Parameter("rolloff", "Rolloff Factor", "real", 0.35, check="0 <= rolloff <= 1"),
                Parameter("filter_size", "Filter Size", "int", 44, check="0 < filter_size <= 512"),
                BANDWIDTH,
                CHANNELS,
            ],
            "${samps_per_sym}, ${rolloff}, ${filter_size}, ${w}, ${channels}",
            ["set_loop_bandwidth(${w})"],
            inputs=[port("complex")],
            outputs=with_sides(port("complex"), "freq", "phase", "error"),
        ),
        cases=lambda _: [
            Case(
                {"samps_per_sym": 2, "rolloff": 0.35, "filter_size": 11, "bandwidth": 0.1},
                1e-5,
                values=lambda x: received(len(x), 4, 2, 0.1, matched=False),
                compared=abs,
            )
        ],
        refusals=[Refusal("filter_size", lambda make: make(4, 0.35, 513, 0.01))],
        benchmarks=[
            Benchmark("", "4, 0.35, 44, 0.01", signal="received(count, 4, 4, 0.01, matched=False)"),
            Benchmark("", "4, 0.35, 44, 0.01", "noise alone"),
        ],
    ),
]
