# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the rates of a family's blocks and of their stock twins.

grc/generate/benchmarks.py gives ROWS and SIGNALS, which gr_cuda_bench puts before this text.
"""

import json
import math
import sys
import time
from importlib import import_module
from typing import Any

import numpy as np
from gnuradio import blocks, cuda, gr

ROWS: list[dict[str, Any]]
SIGNALS: str
MODULES = "analog", "blocks", "channels", "cuda", "digital", "fec", "fft", "filter", "gr"
SCOPE = {"np": np, "math": math} | {name: import_module(f"gnuradio.{name}") for name in MODULES}
VALUE_BYTES = {"b": 1, "8": 1, "s": 2, "i": 4, "f": 4, "c": 8}
PATTERN_BYTES = 1 << 20


def pattern(letter: str, row: dict[str, Any]) -> bytes:
    random, size = np.random.default_rng(0), VALUE_BYTES[letter]
    if row["signal"]:
        scope = {"count": PATTERN_BYTES // size}
        exec(SIGNALS, scope)  # noqa: F821
        return bytes(eval(row["signal"], scope))
    if letter in "fc":
        return bytes(random.uniform(-1, 1, PATTERN_BYTES // 4).astype(np.float32))
    values = random.integers(row["values_below"] or 256**size, size=PATTERN_BYTES // size)
    return bytes(values.astype(f"u{size}"))


def rates(row: dict[str, Any], on_device: bool, seconds: float) -> tuple[float, float]:
    """The samples a second on the busiest port, and the bytes a second on all.

    The work that is queued but unfinished is bounded, and alike at both readings.
    """
    block, graph = eval(row["ours" if on_device else "stock"], SCOPE), gr.top_block()
    inputs, outputs = row["ports"].split(">")
    in_sizes = [block.input_signature().sizeof_stream_item(n) for n in range(len(inputs))]
    out_sizes = [block.output_signature().sizeof_stream_item(n) for n in range(len(outputs))]
    make = cuda.cuda_python._resident_source
    sources: list[tuple[Any, int]] = []
    for port, (letter, size) in enumerate(zip(inputs, in_sizes, strict=True)):
        if sources and row["has_one_source"]:
            sources.append((sources[0][0], port))
        else:
            sources.append((make(on_device, size, pattern(letter, row)), 0))
    sinks = [(cuda if on_device else blocks).null_sink(size) for size in out_sizes]
    for port, source in enumerate(sources):
        graph.connect(source, (block, port))
    for port, sink in enumerate(sinks):
        graph.connect((block, port), sink)

    def reading() -> tuple[Any, float]:
        items = [source.nitems_written(port) for source, port in sources]
        items += [sink.nitems_read(0) for sink in sinks]
        return np.multiply(items, in_sizes + out_sizes, dtype=float), time.perf_counter()

    def wait_for_more_than(moved: float) -> None:
        deadline = time.monotonic() + 30
        while reading()[0][-1] <= moved and time.monotonic() < deadline:
            time.sleep(0.001)

    graph.start()
    wait_for_more_than(0)
    # A loop's calls are slow, so they take longer to grow.
    time.sleep(seconds * (4 if on_device and row["family"] == "loops" else 1 / 4))
    before, start = reading()
    time.sleep(seconds)
    wait_for_more_than(before[-1])
    after, end = reading()
    graph.stop()
    graph.wait()
    cuda.check_errors()
    moved = (after - before) / (end - start)
    return max(moved / [VALUE_BYTES[letter] for letter in inputs + outputs]), sum(moved)


def measure(family: str, seconds: float) -> list[tuple[str, float, float, float]]:
    """A stock rate of 0 stands for no twin. One that this GNU Radio lacks counts as none."""

    def stock_rate(row: dict[str, Any]) -> float:
        module, _, name = row["stock"].partition("(")[0].rpartition(".")
        is_there = module and hasattr(import_module(f"gnuradio.{module}"), name)
        return rates(row, False, seconds / 4)[0] if is_there else 0

    rows = [row for row in ROWS if row["family"] == family]  # noqa: F821
    return [(row["label"], *rates(row, True, seconds), stock_rate(row)) for row in rows]


print(json.dumps(measure(sys.argv[1], float(sys.argv[2]))))
