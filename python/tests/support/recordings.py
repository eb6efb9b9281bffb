# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes recordings as other programs do, and plays them."""

import json
import struct

import numpy as np
from gnuradio import cuda, gr
from streams import Collector

CODES = np.random.default_rng(0).integers(-32768, 32768, 2 * 5000).astype("<i2")
SAMPLES = (CODES / np.float32(32768)).view("F")


def played(source, first=None):
    """A Collector for each channel."""
    graph, sinks = gr.top_block(), [Collector(8) for _ in range(source.channels())]
    for port, sink in enumerate(sinks):
        graph.connect((source, port), *([cuda.head(8, first)] if first else []), sink)
    graph.run()
    cuda.check_errors()
    return sinks


def samples_of(path, *arguments, **options):
    return played(cuda.recording_source(path, *arguments, **options))[0].values("c")


def tags_of(sink, key):
    return {offset: value for offset, name, value in sink.tags if name == key}


def chunk(name, body, size=None):
    return (
        name + struct.pack("<I", len(body) if size is None else size) + body + bytes(len(body) % 2)
    )


def fmt(channels=2, bits=16, coding=1, extra=b""):
    frame = channels * bits // 8
    fields = struct.pack("<HHIIHH", coding, channels, 48_000, 48_000 * frame, frame, bits)
    return chunk(b"fmt ", fields + extra)


def wav(*chunks, size=None, form=b"RIFF"):
    body = b"WAVE" + b"".join(chunks)
    return form + struct.pack("<I", len(body) if size is None else size) + body


def sigmf(datatype="ci16_le", captures=(), annotations=(), **fields):
    def core(entry):
        return {f"core:{name}": value for name, value in entry.items()}

    return json.dumps(
        {
            "global": core({"datatype": datatype, "version": "1.2.0"} | fields),
            "captures": [core(each) for each in captures],
            "annotations": [core(each) for each in annotations],
        }
    )


def write_sigmf(folder, data, *arguments, **fields):
    (folder / "a.sigmf-meta").write_text(sigmf(*arguments, **fields))
    (folder / "a.sigmf-data").write_bytes(bytes(data))
    return folder / "a.sigmf-meta"


def damaged(whole, random):
    """With a few bytes changed, put in or taken out, and perhaps cut short."""
    result = bytearray(whole)
    for _ in range(random.integers(1, 5)):
        place, odd = random.integers(len(result)), [b"\0", b"\xff" * 4, b"-1", b"e99", b"[", b""]
        other = odd[random.integers(len(odd))] if random.random() < 0.5 else random.bytes(1)
        result[place : place + (len(other) if random.random() < 0.7 else 1)] = other
    return bytes(result[: random.integers(len(result))] if random.random() < 0.1 else result)
