# SPDX-License-Identifier: GPL-3.0-or-later
"""A mixed graph with a display, for GR_CUDA_SOAK_SECONDS: exact data and flat memory."""

import os
import time
from pathlib import Path

import numpy as np
from gnuradio import blocks, cuda, gr
from streams import wait_until

SECONDS = float(os.environ.get("GR_CUDA_SOAK_SECONDS", "4"))
ON_GPU = cuda.backend() == "cuda"
PERIOD = 1_000_003
RAMP = np.arange(PERIOD, dtype=np.int32)


class Negate(cuda.sync_block):
    def work(self, inputs, outputs):
        outputs[0][:] = -inputs[0]
        return len(outputs[0])


class Checker(gr.sync_block):
    def __init__(self, period):
        super().__init__("checker", [np.int32], None)
        self.expected, self.wrong = np.tile(period, 2), 0

    def work(self, inputs, _outputs):
        seen, first = inputs[0][:PERIOD], self.nitems_read(0) % PERIOD
        self.wrong += np.count_nonzero(seen != self.expected[first : first + len(seen)])
        return len(seen)


def mebibytes_in_use(xp):
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
    # Only a soak that is asked for has the GPU to itself.
    alone = ON_GPU and "GR_CUDA_SOAK_SECONDS" in os.environ
    free, total = xp.cuda.runtime.memGetInfo() if alone else (0, 0)
    return np.array([resident, total - free]) / 2**20


def test_a_mixed_graph_with_a_display(displays, watchdog):
    watchdog(SECONDS + 120)
    source = blocks.vector_source_i(RAMP, repeat=True)
    tripled, negated = cuda.multiply_const_ii(3), Negate("negate", [np.int32], [np.int32])
    total = cuda.expression("in0 + in1", [np.int32] * 2, np.int32)
    checkers = {source: Checker(RAMP), tripled: Checker(3 * RAMP), total: Checker(-2 * RAMP)}
    display = cuda.spectrum_sink_c(1024, headless=True, width=640, height=360)
    graph = gr.top_block()
    graph.connect(source, tripled, negated, (total, 0))
    graph.connect(source, (total, 1))
    graph.connect(
        tripled,
        cuda.int_to_float(1, PERIOD),
        cuda.float_to_complex(),
        cuda.fir_filter_ccf(2, np.hanning(31)),
        display,
    )
    for block, checker in checkers.items():
        graph.connect(block, checker)

    graph.start()
    try:
        wait_until(lambda: display.frames_drawn() > 10 and checkers[total].nitems_read(0) > 2e7)
        time.sleep(min(SECONDS / 2, 15))
        before, items = mebibytes_in_use(negated.xp), checkers[total].nitems_read(0)
        time.sleep(SECONDS)
        growth = mebibytes_in_use(negated.xp) - before
        items = checkers[total].nitems_read(0) - items
    finally:
        graph.stop()
        graph.wait()
    print(
        f"\nSoaked {items} items and {display.frames_drawn()} frames in {SECONDS} s: "
        f"{growth[0]:+.1f} MiB on the host, {growth[1]:+.1f} MiB on the device"
    )
    assert items > PERIOD
    assert [checker.wrong for checker in checkers.values()] == [0, 0, 0]
    assert growth.max() < 16
