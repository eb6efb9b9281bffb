# SPDX-License-Identifier: GPL-3.0-or-later
"""Sinks that keep a reading for the program."""

import numpy as np

from ..common.block import Block, light
from ..common.checks import Refusal
from ..common.companion import ITEM_SIZE, ITEM_TYPE, VLEN, Companion, Parameter, message

TOOLS = "Measurement Tools"
HOW_TO_READ = "\n\nIn Companion, read it with a Function Probe that calls level."
WAITS = "`level()` waits for the work queued so far."

BLOCKS = [
    Block(
        name="probe_signal_{}",
        types="c f i s b",
        ports="{0}>",
        waiting_methods=["level()"],
        doc="Keeps the newest value, for level()." + HOW_TO_READ,
        differences=WAITS,
        companion=Companion("Probe Signal", TOOLS),
        cases=None,
        example=lambda: [],
    ),
    Block(
        name="probe_signal_v{}",
        types="c f i s b",
        ports="{0}>",
        signature="size",
        waiting_methods=["level()"],
        doc="Keeps the newest vector, for level()." + HOW_TO_READ,
        differences=WAITS,
        companion=Companion("Probe Signal Vector", TOOLS, [VLEN], "${vlen}"),
        cases=None,
        example=lambda: [2],
        refusals=[Refusal("size", lambda make: make(0))],
    ),
    Block(
        name="probe_rate",
        ports="b>",
        signature="itemsize, update_rate_ms=500.0, alpha=0.0001, name=''",
        methods=["rate()", "set_alpha(alpha)", "set_name(name)"],
        doc="Measures the items a second, for rate() and the port 'rate'.\n\n"
        "It counts what the GPU has finished. Alpha is the weight of each new reading.",
        differences="It counts finished work.",
        companion=Companion(
            "Probe Rate",
            TOOLS,
            [
                ITEM_TYPE,
                VLEN,
                Parameter("mintime", "Min Update Time (ms)", "real", 500.0),
                Parameter("alpha", "Update Alpha", "real", 0.15),
                Parameter("name", "Name", "string", hide="part"),
            ],
            ITEM_SIZE + ", ${mintime}, ${alpha}, ${name}",
            ["set_alpha(${alpha})", "set_name(${name})"],
            message_outputs=[message("rate")],
        ),
        cases=None,
        example=lambda: [4],
        refusals=[Refusal("update_rate_ms", lambda make: make(4, np.nan))],
    ),
]
BLOCKS = light(BLOCKS)
