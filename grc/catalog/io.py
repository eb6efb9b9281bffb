# SPDX-License-Identifier: GPL-3.0-or-later
"""Recordings, and radios on the network."""

from .common.block import Block, Form
from .common.checks import Refusal
from .common.companion import Companion, Parameter, port, width, yes_or_no

FILES, NETWORK = "File Operators", "Networking Tools"
USUAL_FORMATS = ["cf32", "cs16", "cs8", "cu8"]
FORMAT = Parameter(
    "format",
    "Format",
    "string",
    "",
    options=["", *USUAL_FORMATS, "wav"],
    option_labels=["By the Name", *USUAL_FORMATS, "wav"],
)
FACTS = [
    Parameter("rate", "Sample Rate", "raw", "None", check="rate is None or rate >= 0"),
    Parameter("center", "Center Frequency", "raw", "None"),
]
FILE_ARGUMENTS = "${path}, ${format}, ${rate or None}, ${center or None}, "  # blank is None
NUM_CHANNELS = width("nchan", "Channels").checking("0 < nchan <= 256")
EACH_CHANNEL = [port("complex", multiplicity="${ nchan }")]

PLACE = [
    Parameter("address", "Address", "string", "127.0.0.1", check="len(address) > 0"),
    Parameter("port", "Port", "int", 4991, check="0 <= port < 65536"),
]
FILL_GAPS = yes_or_no("fill_gaps", "Fill Gaps")
COUNTS = ["port()", "received_packets()", "lost_packets()", "lost_samples()", "rejected_packets()"]
PLACE_REFUSALS = [
    Refusal("address", lambda make: make("", 0)),
    Refusal("address", lambda make: make("a name", 0)),
    Refusal("port", lambda make: make("127.0.0.1", 65536)),
]


def path(dtype: str) -> Parameter:
    return Parameter("path", "File", dtype, check="len(path) > 0")


BLOCKS = [
    Block(
        name="recording_source",
        ports=">c",
        form=Form.BOUND_BY_HAND,
        signature="path, format='', rate=None, center=None, start=0, length=0, repeat=False",
        doc="Plays raw IQ, SigMF or WAV, from a file or a pipe, with a port for each channel.\n"
        "It tags the rate, centre and time. Those that are given win over the file's.",
        twin=None,
        companion=Companion(
            "Recording Source",
            FILES,
            [
                path("file_open"),
                FORMAT,
                *FACTS,
                Parameter("start", "Start", "int", 0, "part", "start >= 0"),
                Parameter("length", "Length", "int", 0, "part", "length >= 0"),
                yes_or_no("repeat", "Repeat"),
                NUM_CHANNELS,
            ],
            FILE_ARGUMENTS + "${start}, ${length}, ${repeat}",
            outputs=EACH_CHANNEL,
        ),
        cases=None,
    ),
    Block(
        name="recording_sink",
        ports="c>",
        form=Form.BOUND_BY_HAND,
        signature="path, format='', rate=None, center=None, channels=1",
        doc="Writes SigMF, WAV or raw IQ, as the path's extension says, and counts clipped samples."
        "\nWith no rate or centre it takes them from the tags rx_rate and rx_freq.",
        twin=None,
        companion=Companion(
            "Recording Sink",
            FILES,
            [path("file_save"), FORMAT, *FACTS, NUM_CHANNELS],
            FILE_ARGUMENTS + "${nchan}",
            inputs=EACH_CHANNEL,
        ),
        cases=None,
    ),
    Block(
        name="difi_source",
        ports=">c",
        signature="address, port, fill_gaps=False, stream_id=-1",
        methods=[*COUNTS, "sample_rate()", "center_freq()"],
        doc="Receives DIFI (VITA 49.2), and tags its rate, centre, time and lost samples.\n"
        "It listens on one address of this machine. A stream ID of -1 takes the first that comes.",
        twin=None,
        companion=Companion(
            "DIFI Source",
            NETWORK,
            [
                *PLACE,
                FILL_GAPS,
                Parameter("stream_id", "Stream ID", "int", -1, "part", "stream_id >= -1"),
            ],
            "${address}, ${port}, ${fill_gaps}, ${stream_id}",
            flags=["throttle"],
        ),
        cases=None,
        refusals=[
            *PLACE_REFUSALS,
            Refusal("stream_id", lambda make: make("127.0.0.1", 0, False, -2)),
        ],
    ),
    Block(
        name="udp_source",
        ports=">c",
        signature="address, port, format='cf32', header_type=0, payloadsize=0, fill_gaps=False",
        methods=COUNTS,
        doc="Receives raw IQ in UDP packets, and tags lost samples.\n"
        "It listens on one address of this machine. A packet size of 0 takes any.",
        twin=None,
        differences="It has the headers of `network.udp_source`, but other arguments.",
        companion=Companion(
            "UDP Source",
            NETWORK,
            [
                *PLACE,
                Parameter(
                    "format", "Format", "string", "cf32", None, "len(format) > 0", USUAL_FORMATS
                ),
                Parameter(
                    "header",
                    "Header",
                    "enum",
                    options=["0", "1", "2", "5"],
                    option_labels=["None", "Sequence Number", "Sequence Number and Size", "ATA"],
                ),
                Parameter("payloadsize", "Packet Size", "int", 0, "part", "payloadsize >= 0"),
                FILL_GAPS,
            ],
            "${address}, ${port}, ${format}, ${header}, ${payloadsize}, ${fill_gaps}",
            flags=["throttle"],
        ),
        cases=None,
        refusals=[
            *PLACE_REFUSALS,
            Refusal("format", lambda make: make("127.0.0.1", 0, "mp3")),
            Refusal("header_type", lambda make: make("127.0.0.1", 0, "cs16", 3)),
            Refusal("payloadsize", lambda make: make("127.0.0.1", 0, "cs16", 1, 8)),
        ],
    ),
]
