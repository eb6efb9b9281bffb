# SPDX-License-Identifier: GPL-3.0-or-later
"""Modulators' phases over long streams, and radios on many channels."""

import math
from fractions import Fraction

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import analog, cuda, gr
from streams import Collector, assert_close, in_line, through

PI = Fraction("3.14159265358979323846264338327950288419716939937510")


@pytest.mark.parametrize("name", ["frequency_modulator_fc", "vco_c"])
def test_the_phase_does_not_drift(name):
    count = 10**10 if cuda.backend() == "cuda" else 10**7
    period = np.abs(random_values("f", 100_000))
    if name == "vco_c":
        block, radians, skipped = cuda.vco_c(3e6, 1e6, 1), Fraction(1, 3), count
    else:
        block, radians, skipped = cuda.frequency_modulator_fc(0.75), Fraction(3, 4), count - 1
    last, graph = Collector(8), gr.top_block()
    source = cuda.vector_source_f(period.tolist(), True)
    graph.connect(source, cuda.head(4, skipped + 1), block, cuda.skiphead(8, skipped), last)
    graph.run()
    phase = radians * sum(map(Fraction, period.tolist())) * (count // len(period)) % (2 * PI)
    assert last.values("c") == pytest.approx([np.exp(1j * float(phase))], abs=1e-6)


def test_a_new_sensitivity_and_a_bad_sample_keep_the_phase():
    block = cuda.frequency_modulator_fc(0.5)
    changes = [(3, 3, lambda: block.set_sensitivity(2))]
    output = through(block, np.float32([1, np.nan, 1, np.inf, 1]), changes=changes)
    assert_close(output, np.exp(1j * np.array([0.5, 0.5, 1, 1, 3])), 1e-6)
    assert block.sensitivity() == 2


def test_the_phase_modulator_tells_its_last_phase():
    for module in analog, cuda:
        block = module.phase_modulator_fc(3)
        assert block.phase() == 0
        through(block, np.float32([1, 5, 2]))
        block.set_sensitivity(4)
        assert (block.phase(), block.sensitivity()) == (6, 4)
        block.set_phase(1)
        assert block.phase() == 1


@pytest.mark.parametrize(
    ("name", "arguments", "ports"),
    [
        ("wfm_tx", [48_000, 96_000], "fc"),
        ("nbfm_tx", [16_000, 16_000], "fc"),
        ("wfm_rcv", [96_000, 2], "cf"),
        ("nbfm_rx", [8000, 16_000], "cf"),
        ("am_demod_cf", [48e3, 2, 5e3, 9e3], "cf"),
    ],
)
def test_each_channel_of_a_radio_is_a_radio_of_its_own(name, arguments, ports):
    make, values = getattr(cuda, name), random_values(ports[0], 3 * 400).reshape(-1, 3) / 8
    together = through(make(*arguments, channels=3), values, ports[1]).reshape(-1, 3)
    assert_close(together[:, 2], through(make(*arguments), values[:, 2], ports[1]), 1e-5)


def test_a_narrowband_link_follows_its_deviations():
    audio = np.sin(2 * math.pi * np.arange(4000) / 16).astype("f")
    heard = []
    for module in analog, cuda:
        sender, receiver = module.nbfm_tx(16_000, 64_000), module.nbfm_rx(16_000, 64_000)
        sender.set_max_deviation(2e3)
        receiver.set_max_deviation(4e3)
        heard.append(through(in_line(sender, receiver), audio, "f"))
    assert_close(*heard, 1e-4)
    assert np.abs(heard[1][1000:]).max() == pytest.approx(0.5, rel=0.05)
