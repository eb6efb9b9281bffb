# SPDX-License-Identifier: GPL-3.0-or-later
"""The polyphase synthesizer."""

from collections.abc import Iterator
from dataclasses import replace

from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal, Setter
from ..common.companion import Companion, Parameter, count, port
from ..common.values import taps_of
from .fir import FIRDES, SAMPLE_DELAY


def synthesizer_case(channels: int, inputs: int, length: int, twox: bool = False) -> Case:
    return Case(
        {"numchans": channels, "taps": taps_of(length), "twox": twox},
        2e-6,
        ports="c" * inputs + ">c",
        stride=1 / channels,
        multiple=channels,
    )


def cases(_: str) -> Iterator[Case]:
    yield synthesizer_case(6, 3, 100, twox=True)
    yield synthesizer_case(7, 2, 30)  # 7 is no radix, so it takes three passes
    rare = (1, 1, 5), (64, 64, 1024), (100, 3, 2000, True), (14, 5, 300, True), (300, 3, 700)
    yield from (replace(synthesizer_case(*shape), is_extreme=True) for shape in rare)


BLOCKS = [
    Block(
        name="pfb_synthesizer_ccf",
        ports="c>c",
        signature="numchans, taps, twox=False",
        methods=[
            "taps()",
            "print_taps()",
            "channel_map()",
            "set_channel_map(map)",
            "interpolation()",
            "set_interpolation(interpolation)",
        ],
        waiting_methods=["set_taps(taps)"],
        doc="A polyphase synthesizer, which joins up to numchans streams into one.\n\n"
        "Of n channels, channel k is k / n of the output's rate above the centre. With twox there\n"
        "are 2 n, half as far apart. The taps are a low-pass at the output's rate. The channel\n"
        "map gives each input's channel.",
        twin="filter",
        differences="New taps and a new channel map act on the inputs' past too; the stock block "
        "forgets it, or leaves it in the old channels. An input beyond a short map keeps its own "
        "channel, if that is free.",
        companion=Companion(
            "Polyphase Synthesizer",
            "Channelizers",
            [
                count("numchans", "Channels", 2),
                count("connections", "Connections", 2, "part").checking(
                    "1 <= connections <= numchans"
                ),
                Parameter("taps", "Taps", "real_vector", "[1]", check="len(taps) > 0"),
                Parameter("twox", "2x Sample Rate", "bool", False).checking(
                    "twox is not None and not (twox and numchans % 2)"
                ),
                SAMPLE_DELAY,
                Parameter("ch_map", "Channel Map", "int_vector", "[]").checking(
                    "min([0, *ch_map]) >= 0 and max([0, *ch_map]) < numchans * (2 if twox else 1)"
                ),
                Parameter("bus_structure_sink", "Bus Connections", "raw", "[[0,],]", "part"),
            ],
            "${numchans}, ${taps}, ${twox}",
            ["set_taps(${taps})", "set_channel_map(${ch_map or []})"],
            calls_after_make=[
                "set_channel_map(${ch_map or []})",
                "declare_sample_delay(${samp_delay})",
            ],
            inputs=[port("complex", multiplicity="${ connections }")],
            imports=FIRDES,
        ),
        cases=cases,
        setters=[Setter([1, taps_of(40)], "set_taps", [taps_of(9)], [1, taps_of(9)])],
        refusals=[
            Refusal("numchans", lambda make: make(0, [1])),
            Refusal("numchans", lambda make: make(3, [1], True)),
            Refusal("the number of taps", lambda make: make(2, [])),
            Refusal("interpolation", lambda make: make(2, [1]).set_interpolation(3)),
            Refusal("a channel in map", lambda make: make(2, [1], True).set_channel_map([4])),
        ],
        benchmarks=[
            Benchmark(
                arguments=f"{n}, np.hanning({16 * n}){more}",
                label=f"{n}, {16 * n} taps{more}, "
                + ("one source" if has_one_source else "a source each"),
                ports="c" * n + ">c",
                has_one_source=has_one_source,
            )
            for n, more, has_one_source in (
                (64, "", True),
                (64, "", False),
                (64, ", twox=True", True),
                (8, "", False),
            )
        ],
    ),
]
