# SPDX-License-Identifier: GPL-3.0-or-later
"""Times flowgraphs and calls. gr_cuda_bench puts this text before a script."""

import time
from collections.abc import Callable
from typing import Any


def items_a_second(graph: Any, sink: Any, warm_up: float, seconds: float) -> float:
    """Runs it, and counts from one arrival at `sink` to another, so that no call counts in part."""

    def at_next_items() -> tuple[int, float]:
        known, deadline = sink.nitems_read(0), time.monotonic() + 30
        while sink.nitems_read(0) == known and time.monotonic() < deadline:
            time.sleep(0.0005)
        return sink.nitems_read(0), time.perf_counter()

    graph.start()
    time.sleep(warm_up)
    first, start = at_next_items()
    time.sleep(seconds)
    last, end = at_next_items()
    graph.stop()
    graph.wait()
    return (last - first) / (end - start)


def calls_a_second(call: Callable[[], object], finish: Callable[[], object]) -> float:
    """Of a `call` that only queues its work, after a first that may compile it."""
    rounds = 10
    call()
    finish()
    start = time.perf_counter()
    for _ in range(rounds):
        call()
    finish()
    return rounds / (time.perf_counter() - start)
