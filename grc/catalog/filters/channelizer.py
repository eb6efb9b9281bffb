# SPDX-License-Identifier: GPL-3.0-or-later
"""The polyphase channelizers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..common import formulas
from ..common.block import Benchmark, Block, Form, stock
from ..common.checks import Case, Refusal, Setter
from ..common.companion import Companion, Parameter, count, port
from ..common.values import taps_of
from .fir import FIRDES, SAMPLE_DELAY


def stock_channelizer(channels: int, *arguments: object) -> Any:
    """The stock block, with its outputs joined into a vector."""
    bank = stock("filter.pfb").channelizer_ccf(channels, *arguments)
    join = stock("blocks").streams_to_vector(8, channels)
    whole = stock("gr").hier_block2("bank", bank.input_signature(), join.output_signature())
    whole.connect(whole, bank)
    for channel in range(channels):
        whole.connect((bank, channel), (join, channel))
    whole.connect(join, whole)
    whole.parts = bank, join
    return whole


def channelizer_case(channels: int, hop: int, length: int) -> Case:
    taps = taps_of(length)
    return Case(
        {"numchans": channels, "taps": taps, "oversample_rate": channels / hop},
        2e-6,
        partial(formulas.channelized, taps=taps, channels=channels, hop=hop),
        name="channelizer_ccf",
        ports="c>c",
        twin=channels < 10 and partial(stock_channelizer, channels, taps, channels / hop),
        twin_ends_elsewhere=True,
        tags=lambda item: (2 * item + hop) // (2 * hop),
        stride=hop,
    )


def cases(_: str) -> Iterator[Case]:
    shapes = (1, 1, 9), (5, 5, 33), (6, 3, 100), (6, 4, 70), (7, 1, 5), (64, 64, 1024)
    one_pass = (32, 32, 20), (128, 128, 2500), (256, 256, 1000)
    for channels, hop, length in *shapes, *one_pass, (64, 32, 300), (100, 50, 2090), (30, 29, 200):
        yield channelizer_case(channels, hop, length)
    yield channelizer_case(1024, hop=1024, length=9000)
    yield replace(channelizer_case(4096, hop=4096, length=8192), is_extreme=True)


ONE_PORT = Companion(
    "Polyphase Channelizer",
    "Channelizers",
    [
        Parameter("nchans", "Channels", "int", 4, check="1 <= osr <= nchans"),
        Parameter("taps", "Taps", "real_vector", "[]"),
        Parameter("osr", "Oversampling Ratio", "real", 1.0).checking(
            "abs(nchans / osr - round(nchans / osr)) < 1e-5"
        ),
        Parameter("atten", "Attenuation", "real", 100),
        SAMPLE_DELAY,
        Parameter("ch_map", "Channel Map", "int_vector", "[]").checking(
            "len(ch_map) <= nchans and min([0, *ch_map]) >= 0 and max([0, *ch_map]) < nchans"
        ),
    ],
    "${nchans}, ${taps or []}, ${osr}, ${atten}",
    ["set_taps(${taps or []})", "set_channel_map(${ch_map or []})"],
    calls_after_make=[
        "set_channel_map(${ch_map or []})",
        "declare_sample_delay(${samp_delay})",
    ],
    outputs=[port("complex", vlen="${ nchans }")],
    imports=FIRDES,
)

BLOCKS = [
    Block(
        name="channelizer_ccf",
        ports="c>c",
        signature="numchans, taps=None, oversample_rate=1.0, atten=100",
        form=Form.BOUND_BY_HAND,
        doc="A polyphase channelizer, whose output is a vector of all channels.\n\n"
        "Of n channels, channel k is k / n of the input's rate above the centre. The taps are a\n"
        "low-pass at that rate; with none it designs them, for the attenuation in dB. The\n"
        "oversampling rate is n / i, for a whole i.",
        twin="filter.pfb",
        replaces_twin=False,
        differences="It is `pfb.channelizer_ccf` with one output. A short channel map leaves the "
        "later channels in place. In C++, or with one channel, it needs taps. A tag goes to the "
        "nearest vector.",
        companion=ONE_PORT,
        cases=cases,
        setters=[Setter([4, taps_of(40), 4], "set_taps", [taps_of(9)], [4, taps_of(9), 4])],
        refusals=[
            Refusal("numchans", lambda make: make(0)),
            Refusal("taps", lambda make: make(1)),
            Refusal("numchans", lambda make: make.create_taps(1)),
            Refusal("oversample_rate", lambda make: make(5, [1], 2)),
            Refusal("oversample_rate", lambda make: make(4, [1], 0.5)),
            Refusal("a channel in newmap", lambda make: make(4, [1]).set_channel_map([4])),
        ],
        benchmarks=[
            Benchmark("", "100, np.hanning(2091), 2", "100 channels, 2091 taps, oversampled twice"),
            Benchmark("", "1024, np.hanning(16384)", "1024 channels, 16384 taps"),
        ],
    ),
    Block(
        name="channelizer_streams_ccf",
        ports="c>c",
        signature="numchans, taps=None, oversample_rate=1, atten=100",
        form=Form.HIERARCHY,
        doc="channelizer_ccf, with a port for each channel.",
        twin="filter.pfb",
        twin_name="channelizer_ccf",
        differences="It is `pfb.channelizer_ccf`, with the other differences of the row above.",
        companion=replace(
            ONE_PORT,
            label="Polyphase Channelizer to Streams",
            parameters=[
                *ONE_PORT.parameters,
                Parameter("bus_structure_source", "Bus Connections", "raw", "[[0,],]", "part"),
            ],
            outputs=[port("complex", multiplicity="${ nchans }")],
            id="pfb_channelizer_ccf",
        ),
        cases=lambda _: [
            Case({"numchans": 2, "taps": taps_of(9)}, 2e-6, ports="c>cc", stride=2),
        ],
    ),
    Block(
        name="channelizer_hier_ccf",
        ports="c>c",
        signature="n_chans, n_filterbanks=1, taps=None, outchans=None, atten=100, bw=1.0, tb=0.2, "
        "ripple=0.1",
        form=Form.HIERARCHY,
        doc="A polyphase channelizer with a port for each channel, or for each of outchans.\n\n"
        "With no taps it designs them: it passes bw channel widths, with that ripple, and stops\n"
        "from bw + tb on. The ripple and the attenuation are in dB.",
        twin="filter.pfb",
        differences="`n_filterbanks` has no effect, so a tag comes out once, and not once for each "
        "bank. It has the `set_taps()` that Companion calls. `channelizer_ccf` is quicker.",
        companion=Companion(
            "Hierarchical Polyphase Channelizer",
            "Channelizers",
            [
                Parameter("nchans", "Number of Channels", "int", 3, "part", "nchans > 0"),
                count("n_filterbanks", "Number of Filterbanks", 4, "all"),
                Parameter("taps", "Taps", "raw", "None"),
                Parameter("outchans", "Output Channels", "raw", "None"),
                Parameter("atten", "Attenuation", "real", 100, check="atten > 0"),
                Parameter(
                    "bw",
                    "Fraction of Channel to Keep",
                    "real",
                    1.0,
                    check="bw > 0 and (taps is not None or bw + tb < nchans / 2)",
                ),
                Parameter("tb", "Transition Band", "real", 0.2, check="tb > 0"),
                Parameter("ripple", "Passband Ripple in dB", "real", 0.1, check="ripple > 0"),
            ],
            "${nchans}, ${n_filterbanks}, ${taps or None}, ${outchans or None}, ${atten}, ${bw}, "
            "${tb}, ${ripple}",
            ["set_taps(${taps or None})"],
            outputs=[port("complex", multiplicity="${ len(outchans) if outchans else nchans }")],
            imports=FIRDES,
            id="pfb_channelizer_hier_ccf",
        ),
        cases=lambda _: [
            Case(
                {"n_chans": 2, "n_filterbanks": 1, "taps": taps_of(9)}, 2e-6, ports="c>cc", stride=2
            )
        ],
        refusals=[
            Refusal("n_chans", lambda make: make(0)),
            Refusal("outchans", lambda make: make(4, outchans=[4])),
            Refusal("tb", lambda make: make(4, tb=0)),
            Refusal("bw", lambda make: make(2)),
            Refusal("bw", lambda make: make(8, bw=1e-3)),
            Refusal("bw", lambda make: make(8, bw=0.01, tb=2)),
            Refusal("the number of taps", lambda make: make(4, taps=[])),
        ],
        benchmarks=[Benchmark("", "16, 1, np.hanning(256)", "16, 256 taps", "c>" + "c" * 16)],
    ),
]
