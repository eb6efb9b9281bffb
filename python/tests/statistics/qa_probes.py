# SPDX-License-Identifier: GPL-3.0-or-later
"""The probes, during a run and after it."""

import time

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values
from gnuradio import blocks, cuda, gr
from streams import flow, wait_until


@pytest.mark.parametrize("letter", "bsifc")
def test_a_probe_holds_the_newest_item(letter):
    values = random_values(letter, 3003)
    one = getattr(cuda, f"probe_signal_{letter}")()
    three = getattr(cuda, f"probe_signal_v{letter}")(3)
    assert (one.level(), three.level()) == (0, [0, 0, 0])
    for probe in one, three:
        flow(probe, [values], "", pieces=[700])
    assert (one.level(), three.level()) == (values[-1], values[-3:].tolist())


def test_a_probe_read_while_running_gives_whole_items():
    probe = cuda.probe_signal_vi(5000)
    graph = gr.top_block()
    graph.connect(cuda.vector_source_i(np.repeat(range(1, 8), 5000), True, 5000), probe)
    graph.start()
    wait_until(lambda: probe.level()[0])
    levels = [set(probe.level()) for _ in range(30)]
    graph.stop()
    graph.wait()
    assert all(len(level) == 1 for level in levels)


def test_probe_rate_reports_what_passes_a_throttle():
    probe, log = cuda.probe_rate(4, 50, 0.25, "mine"), blocks.message_debug()
    graph = gr.top_block()
    graph.connect(cuda.null_source(4), cuda.throttle(4, 1e5), probe)
    graph.msg_connect(probe, "rate", log, "store")
    began = time.monotonic()
    graph.start()
    wait_until(lambda: log.num_messages() >= 2)
    graph.stop()
    graph.wait()
    assert 0 < probe.nitems_read(0) <= 1e5 * (time.monotonic() - began)
    first, second = (pmt.to_python(log.get_message(index)) for index in range(2))
    assert first == {"name": "mine", "rate_now": first["rate_now"], "rate_avg": first["rate_now"]}
    assert 0 < first["rate_now"] < 2e5
    assert second["rate_avg"] == pytest.approx(0.75 * first["rate_now"] + second["rate_now"] / 4)
    assert probe.rate() > 0
