# SPDX-License-Identifier: GPL-3.0-or-later
"""Loops that find a symbol clock."""

from collections.abc import Sequence
from typing import Any

from ..common.block import Benchmark, Block, stock
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, Companion, Parameter, count, port
from ..common.signals import like, received
from .carrier import SYNCHRONIZERS, with_sides

DETECTORS = {
    "MUELLER_AND_MULLER": "Mueller and Müller",
    "MOD_MUELLER_AND_MULLER": "Modified Mueller and Müller",
    "ZERO_CROSSING": "Zero Crossing",
    "GARDNER": "Gardner",
    "EARLY_LATE": "Early-Late",
    "DANDREA_AND_MENGALI_GEN_MSK": "D'Andrea and Mengali Gen MSK",
    "MENGALI_AND_DANDREA_GMSK": "Mengali and D'Andrea GMSK",
    "SIGNAL_TIMES_SLOPE_ML": "Signal Times Slope",
    "SIGNUM_TIMES_SLOPE_ML": "Sign Times Slope",
}
INTERPOLATORS = {
    "MMSE_8TAP": "MMSE, 8 tap FIR",
    "PFB_NO_MF": "Polyphase Filterbank, MMSE",
    "PFB_MF": "Polyphase Filterbank, MF",
}
ENDING = "A finite stream may end a few symbols sooner or later."
LOCKED = "received(count, 4, 4)"
PULSE = "filter.firdes.root_raised_cosine(32, 32 * 4, 1, 0.35, 32 * 44)"


def menu(id: str, label: str, prefix: str, labels: dict[str, str]) -> Parameter:
    options = [f"digital.{prefix}_{name}" for name in labels]
    return Parameter(id, label, "enum", options=options, option_labels=list(labels.values()))


def real(id: str, label: str, default: object, condition: str = ">= 0") -> Parameter:
    return Parameter(id, label, "real", default, check=f"{id} {condition}")


def types(suffixes: Sequence[str]) -> Parameter:
    kinds: dict[str, Any] = {"option_attributes": {"kind": ["complex", "float"]}}
    menu: dict[str, Any] = {"options": suffixes, "option_labels": ["Complex", "Float"]}
    return Parameter("type", "Type", "enum", hide="part", **menu, **kinds)


def clock_case(arguments: dict[str, Any], tolerance: float, sps: float = 4) -> Case:
    """The tolerance is about one step of the interpolator. Tags have tests of their own."""
    return Case(
        arguments,
        tolerance,
        twin_ends_elsewhere=True,
        tags=False,
        stride=sps,
        lead=60,
        values=lambda x: like(x, received(len(x), 4, sps * 1.0005, es_n0_db=25)),
    )


def matched_filter() -> list[float]:
    return list(stock("filter").firdes.root_raised_cosine(32, 32 * 4, 1, 0.35, 32 * 20))


def pfb_clock_sync(
    suffix: str, bandwidth: str, companion: Companion | None, benchmarks: Sequence[Benchmark] = ()
) -> Block:
    """The stock types have different names for the bandwidth."""
    return Block(
        name=f"pfb_clock_sync_{suffix}",
        ports=f"{suffix[0]}>{suffix[0]}",
        header="pfb_clock_sync",
        signature=f"sps, {bandwidth}, taps, filter_size=32, init_phase=0.0, "
        "max_rate_deviation=1.5, osps=1, channels=1",
        methods=[
            *("taps()", "diff_taps()", "channel_taps(channel)", "diff_channel_taps(channel)"),
            *("taps_as_string()", "diff_taps_as_string()", "update_gains()", "loop_bandwidth()"),
            *("damping_factor()", "alpha()", "beta()", "set_loop_bandwidth(bw)"),
            *("set_damping_factor(df)", "set_alpha(alpha)", "set_beta(beta)"),
            "set_max_rate_deviation(m)",
        ],
        waiting_methods=["update_taps(taps)", "clock_rate()", "rate()", "error()", "phase()"],
        doc="A matched filter, of which it picks the phase that meets the symbols.",
        twin="digital",
        differences="It goes on nearer to a finite stream's end. Its optional outputs work singly "
        "too, and have a value for every item.",
        companion=companion,
        cases=None,
        example=lambda: [4, 0.06, matched_filter()],
        refusals=[Refusal("taps", lambda make: make(4, 0.06, []))],
        benchmarks=benchmarks,
    )


BLOCKS = [
    Block(
        name="symbol_sync_{}",
        types="cc ff",
        signature="detector_type, sps, loop_bw, damping_factor=1.0, ted_gain=1.0, "
        "max_deviation=1.5, osps=1, slicer=None, interp_type=digital.IR_MMSE_8TAP, "
        "n_filters=128, taps=[], channels=1",
        methods=[
            *("loop_bandwidth()", "damping_factor()", "ted_gain()", "alpha()", "beta()", "sps()"),
            *("set_loop_bandwidth(omega_n_norm)", "set_damping_factor(zeta)"),
            *("set_ted_gain(ted_gain)", "set_alpha(alpha)", "set_beta(beta)"),
        ],
        waiting_methods=["set_sps(sps)"],
        doc="Finds a symbol clock, and samples by it. A time_est or clock_est tag sets it.",
        twin="digital",
        differences=f"{ENDING} The slicer takes the nearest point. No tag is repeated. "
        "A timing tag sets the clock exactly, where the stock block may be an item out.",
        companion=Companion(
            "Symbol Sync",
            SYNCHRONIZERS,
            [
                types(["cc", "ff"]),
                menu("ted_type", "Timing Error Detector", "TED", DETECTORS),
                Parameter(
                    "constellation",
                    "TED Slicer Constellation",
                    "raw",
                    "digital.constellation_bpsk().base()",
                    "part",
                    check="constellation is not None",
                ),
                real("sps", "Samples per Symbol", 4, "> 1"),
                real("ted_gain", "Expected TED Gain", 1.0, "> 0"),
                real("loop_bw", "Loop Bandwidth", 0.045),
                real("damping", "Damping Factor", 1.0),
                real("max_dev", "Maximum Deviation", 1.5),
                count("osps", "Output Samples/Symbol", 1),
                menu("resamp_type", "Interpolating Resampler", "IR", INTERPOLATORS),
                Parameter("nfilters", "Filterbank Arms", "int", 128, "part"),
                Parameter("pfb_mf_taps", "PFB MF Taps", "real_vector", [], "part"),
                CHANNELS,
            ],
            "${ted_type}, ${sps}, ${loop_bw}, ${damping}, ${ted_gain}, ${max_dev}, ${osps}, "
            "${constellation}, ${resamp_type}, ${nfilters}, ${pfb_mf_taps or []}, ${channels}",
            [
                *("set_loop_bandwidth(${loop_bw})", "set_damping_factor(${damping})"),
                *("set_ted_gain(${ted_gain})", "set_sps(${sps})"),
            ],
            inputs=[port("${ type.kind }")],
            outputs=with_sides(port("${ type.kind }"), "error", "T_inst", "T_avg"),
            imports="from gnuradio import digital\nfrom gnuradio import filter",
            constructor="symbol_sync_${type}",
        ),
        cases=None,
        example=lambda: [stock("digital").TED_GARDNER, 4, 0.05],
        refusals=[
            Refusal("sps", lambda make: make(stock("digital").TED_GARDNER, 1, 0.05)),
            Refusal("slicer", lambda make: make(stock("digital").TED_ZERO_CROSSING, 4, 0.05)),
        ],
        benchmarks=[
            Benchmark("cc", "digital.TED_GARDNER, 4, 0.01", signal=LOCKED),
            Benchmark("cc", "digital.TED_GARDNER, 4, 0.01", "noise alone"),
        ],
    ),
    pfb_clock_sync(
        "ccf",
        "loop_bw",
        Companion(
            "Polyphase Clock Sync",
            SYNCHRONIZERS,
            [
                types(["ccf", "fff"]),
                real("sps", "Samples/Symbol", 4, ">= 1"),
                real("loop_bw", "Loop Bandwidth", 0.0628),
                Parameter(
                    "taps",
                    "Taps",
                    "real_vector",
                    "firdes.root_raised_cosine(32, 32 * 4, 1, 0.35, 32 * 44)",
                    check="any(a != b for a, b in zip(taps, taps[2:]))",
                ),
                count("filter_size", "Filter Size", 32),
                Parameter("init_phase", "Initial Phase", "real", 16),
                real("max_dev", "Maximum Rate Deviation", 1.5),
                count("osps", "Output SPS", 1),
                CHANNELS,
            ],
            "${sps}, ${loop_bw}, ${taps}, ${filter_size}, ${init_phase}, ${max_dev}, ${osps}, "
            "${channels}",
            ["update_taps(${taps})", "set_loop_bandwidth(${loop_bw})"],
            inputs=[port("${ type.kind }")],
            outputs=with_sides(port("${ type.kind }"), "err", "rate", "phase"),
            imports="from gnuradio.filter import firdes",
            id="pfb_clock_sync_xxx",
            constructor="pfb_clock_sync_${type}",
        ),
        [
            Benchmark(
                "", f"4, 0.0628, {PULSE}", "44 taps", signal="received(count, 4, 4, matched=0)"
            )
        ],
    ),
    pfb_clock_sync("fff", "gain", None),
    Block(
        name="clock_recovery_mm_{}",
        types="cc ff",
        signature="omega, gain_omega, mu, gain_mu, omega_relative_limit, channels=1",
        methods=[
            *("gain_mu()", "gain_omega()", "set_gain_mu(gain_mu)", "set_gain_omega(gain_omega)"),
            "set_verbose(verbose)",
        ],
        waiting_methods=["mu()", "omega()", "set_mu(mu)", "set_omega(omega)"],
        doc="Mueller and Müller's symbol clock.",
        twin="digital",
        differences=f"{ENDING} Tags follow the clock itself. `set_verbose()` logs once a call.",
        companion=Companion(
            "Clock Recovery MM",
            "Deprecated",
            [
                real("omega", "Omega", 4, "> 0"),
                real("gain_omega", "Gain Omega", "0.25*0.175*0.175"),
                Parameter("mu", "Mu", "real", 0.5, check="0 <= mu <= 1"),
                real("gain_mu", "Gain Mu", 0.175),
                real("omega_relative_limit", "Omega Relative Limit", 0.005),
                CHANNELS,
            ],
            "${omega}, ${gain_omega}, ${mu}, ${gain_mu}, ${omega_relative_limit}, ${channels}",
            [
                *("set_omega(${omega})", "set_gain_omega(${gain_omega})"),
                *("set_mu(${mu})", "set_gain_mu(${gain_mu})"),
            ],
        ),
        cases=lambda _: [
            clock_case(
                {
                    "omega": 4,
                    "gain_omega": 0.005,
                    "mu": 0.5,
                    "gain_mu": 0.175,
                    "omega_relative_limit": 0.005,
                },
                0.01,
            )
        ],
        refusals=[Refusal("omega", lambda make: make(0, 0.1, 0.5, 0.1, 0.1))],
        benchmarks=[Benchmark("cc", "4, 0.0001, 0.5, 0.02, 0.005", signal=LOCKED)],
    ),
]
