# SPDX-License-Identifier: GPL-3.0-or-later
"""examples/link_simulation.py, run as a user runs it."""

import math
import re
import sys

import pytest
from gnuradio import cuda


@pytest.fixture
def simulation(run, examples):
    def lines_and_fields(*arguments):
        lines = run(sys.executable, examples / "link_simulation.py", *arguments).splitlines()
        found = [re.findall(r"(\w+)=(\S+)", line) for line in lines]
        return lines, [{name: float(value) for name, value in each} for each in found if each]

    return lines_and_fields


def test_the_error_rate_follows_theory(simulation):
    lines, points = simulation()
    assert [point["dB"] for point in points] == list(range(13 if cuda.backend() == "cuda" else 8))
    deviations = []
    for point in points:
        rate = math.erfc(math.sqrt(10 ** (point["dB"] / 10))) / 2
        expected = rate * point["bits"]
        assert expected >= 400
        assert point["low"] < point["errors"] / point["bits"] < point["high"]
        deviations.append((point["errors"] - expected) / math.sqrt(expected * (1 - rate)))
    # Each bound is that of a 99.9% interval. The second finds a small bias.
    assert max(map(abs, deviations)) < 3.3
    assert abs(sum(deviations)) < 3.3 * math.sqrt(len(deviations))
    assert sum(line.count("o") for line in lines if " | " in line) == len(points)


def test_it_races_the_stock_blocks(simulation):
    _, (ours, *stock) = simulation("--race", "0.1")
    assert ours.keys() == {"bits_a_second"}
    assert [stock[0]["links"], stock[-1]["links"]] == [1, stock[0]["cores"]]
