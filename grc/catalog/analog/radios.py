# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole transmitters and receivers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..common.block import Benchmark, Block, Form
from ..common.checks import Case, Refusal
from ..common.companion import CHANNELS, SAMPLE_RATE, Companion, Parameter, count
from .modulators import STOCK_DRIFT, steps_of

TAU = Parameter("tau", "Tau", "real", "75e-6", check="tau > 0")
HIGH_CORNER = Parameter("fh", "Preemphasis High Corner Freq", "real", -1.0)
RATES = [
    count("audio_rate", "Audio Rate", 48000),
    count("quad_rate", "Quadrature Rate", 192000).checking(
        "quad_rate > 0 and audio_rate > 0 and quad_rate % audio_rate == 0"
    ),
]
AUDIO_AND_QUAD = {"audio_rate": 48000, "quad_rate": 192000}
UNEVEN_RATES = Refusal("quad_rate", lambda make: make(48000, 100000))


def deviation(default: str) -> Parameter:
    return Parameter("max_dev", "Max Deviation", "real", default, check="max_dev != 0")


def radio(
    name: str,
    label: str,
    parameters: Sequence[Parameter],
    case: Case,
    callbacks: Sequence[str] = (),
    **rest: Any,
) -> Block:
    """Companion has the constructor's arguments in their order, and then `channels`."""
    shown = [*parameters, CHANNELS]
    arguments = ", ".join(f"${{{each.id}}}" for each in shown)
    return Block(
        name=name,
        form=Form.HIERARCHY,
        twin="analog",
        companion=Companion(label, "Modulators", shown, arguments, callbacks),
        cases=lambda _: [case],
        benchmarks=[Benchmark("", ", ".join(map(str, case.arguments.values())))],
        **rest,
    )


def transmitted(arguments: dict[str, Any]) -> Case:
    return Case(
        arguments,
        STOCK_DRIFT,
        stride=1 / 4,
        multiple=4,
        values=lambda audio: audio / 8,
        compared=steps_of,
    )


BLOCKS = [
    radio(
        "fm_preemph",
        "FM Preemphasis",
        [
            SAMPLE_RATE.checking("samp_rate > 0"),
            TAU,
            replace(HIGH_CORNER, label="High Corner Freq"),
        ],
        Case({"fs": 192e3, "tau": 50e-6, "fh": 20e3}, 2e-7),
        ports="f>f",
        signature="fs, tau=75e-6, fh=-1.0, channels=1",
        doc="FM pre-emphasis, which levels off at fh, or else near half the sample rate.",
        refusals=[Refusal("tau", lambda make: make(48e3, 0)), Refusal("fs", lambda make: make(0))],
    ),
    radio(
        "wfm_tx",
        "WBFM Transmit",
        [*RATES, TAU, deviation("75e3"), HIGH_CORNER],
        transmitted(AUDIO_AND_QUAD),
        ports="f>c",
        signature="audio_rate, quad_rate, tau=75e-6, max_dev=75e3, fh=-1.0, channels=1",
        doc="A broadcast FM transmitter, of audio from -1 to 1.",
        refusals=[UNEVEN_RATES, Refusal("audio_rate", lambda make: make(0, 1))],
    ),
    radio(
        "wfm_rcv",
        "WBFM Receive",
        [
            Parameter("quad_rate", "Quadrature Rate", "real", 192000, check="quad_rate > 0"),
            count("audio_decimation", "Audio Decimation", 4),
        ],
        Case({"quad_rate": 192e3, "audio_decimation": 4}, 1e-5, stride=4, lead=320),
        ports="c>f",
        signature="quad_rate, audio_decimation, channels=1",
        doc="A broadcast FM receiver, in mono.",
        refusals=[Refusal("audio_decimation", lambda make: make(192e3, 2.5))],
    ),
    radio(
        "nbfm_tx",
        "NBFM Transmit",
        [*RATES, TAU, deviation("5e3"), HIGH_CORNER],
        transmitted(AUDIO_AND_QUAD),
        ["set_max_deviation(${max_dev})"],
        ports="f>c",
        signature="audio_rate, quad_rate, tau=75e-6, max_dev=5e3, fh=-1.0, channels=1",
        doc="A narrowband FM transmitter, of audio from -1 to 1.",
        refusals=[UNEVEN_RATES, Refusal("quad_rate", lambda make: make(4000, 8000))],
    ),
    radio(
        "nbfm_rx",
        "NBFM Receive",
        [*RATES, TAU, deviation("5e3")],
        Case({"audio_rate": 8000, "quad_rate": 16000}, 1e-5, stride=2, lead=80),
        ["set_max_deviation(${max_dev})"],
        ports="c>f",
        signature="audio_rate, quad_rate, tau=75e-6, max_dev=5e3, channels=1",
        doc="A narrowband FM receiver.",
        refusals=[UNEVEN_RATES, Refusal("max_dev", lambda make: make(8000, 16000, max_dev=0))],
    ),
    radio(
        "am_demod_cf",
        "AM Demod",
        [
            Parameter("chan_rate", "Channel Rate", "real", 48000, check="chan_rate > 0"),
            count("audio_decim", "Audio Decimation", 1),
            Parameter("audio_pass", "Audio Pass", "real", 5000, check="audio_pass > 0"),
            Parameter("audio_stop", "Audio Stop", "real", 5500).checking(
                "audio_pass < audio_stop <= chan_rate / 2"
            ),
        ],
        Case(
            {"channel_rate": 48e3, "audio_decim": 3, "audio_pass": 5e3, "audio_stop": 9e3},
            2e-6,
            stride=3,
            lead=40,
        ),
        ports="c>f",
        signature="channel_rate, audio_decim, audio_pass, audio_stop, channels=1",
        doc="An AM receiver, for a carrier of amplitude 1.",
        refusals=[
            Refusal("audio_pass", lambda make: make(48e3, 1, 5e3, 4e3)),
            Refusal("audio_pass", lambda make: make(32e3, 2, 1, 6e3)),
        ],
    ),
]
