# SPDX-License-Identifier: GPL-3.0-or-later
"""The .grc files in examples/, compiled by grcc and run."""

import json
import sys

import numpy as np
import pytest

pytest.importorskip("gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion")

QT = """
import time
from PyQt5 import Qt
application = Qt.QApplication([])
def until(condition):
    while not condition():
        application.processEvents()
        time.sleep(0.01)
"""


@pytest.fixture
def example(run, examples, companion_home):
    """Compiles an example, and runs a script in which `make()` makes its flowgraph."""

    def run_script(name, script, status=0):
        run("grcc", "-o", ".", examples / f"{name}.grc")
        script = f"from {name} import {name} as make\nfrom gnuradio import cuda\n{script}"
        script += "\ncuda.check_errors()"
        return run(sys.executable, "-c", script, status=status, QT_QPA_PLATFORM="offscreen")

    return run_script


def last_line(output):
    return json.loads(output.splitlines()[-1])


def test_each_has_a_test(examples):
    assert all(f"test_{path.stem}" in globals() for path in examples.glob("*.grc"))


def test_monte_carlo_pi(example, displays):
    script = "graph = make(points=10**6); graph.run(); print(graph.display.estimate())"
    assert last_line(example("monte_carlo_pi", script)) == pytest.approx(np.pi, abs=0.008)


def test_spectrum_slider(example, displays):
    script = """
graph = make()
graph.start()
def level_at(frequency):
    return graph.display.max_hold()[round(2048 + frequency / 2e6 * 4096)]
until(lambda: graph.display.samples() and level_at(250e3) > -21)
print(level_at(-500e3))
graph._freq_win.d_widget.counter.setValue(-500e3)
until(lambda: level_at(-500e3) > -21)
graph.stop()
graph.wait()
"""
    assert last_line(example("spectrum_slider", QT + script)) < -50


def test_bpsk_constellation(example, displays):
    script = """
import time
import numpy as np
from gnuradio import blocks
graph, kept = make(), blocks.vector_sink_c()
graph.connect(graph.carrier, kept)
graph.start()
while not graph.display.samples() or kept.nitems_read(0) < 30_000:
    time.sleep(0.01)
graph.stop()
graph.wait()
points = np.array(kept.data()[20_000:30_000])
print(np.abs(points - np.sign(points.real)).mean())
"""
    assert last_line(example("bpsk_constellation", script)) < 0.25


def test_mixed_fan_out(example):
    script = """
graph = make()
graph.start()
graph.set_cutoff(200e3)
until(lambda: graph.scope.nitems_read(0) > 200_000 and graph.plot.nitems_read(0) > 3)
graph.stop()
graph.wait()
print(sum(tap**2 for tap in graph.low_pass.taps()))
"""
    assert last_line(example("mixed_fan_out", QT + script)) == pytest.approx(0.4, abs=0.01)


def test_fm_band(example, run, examples, tmp_path):
    np.random.default_rng(1).integers(-9000, 9000, 1_000_000, np.int16).tofile(
        tmp_path / "band.cs16"
    )
    example("fm_band", "make().run()")
    run(sys.executable, examples / "fm_band.py", "band.cs16", "scripted.f32")
    audio, scripted = (np.fromfile(tmp_path / name, "f4") for name in ("audio.f32", "scripted.f32"))
    assert len(audio) > 100_000
    assert np.median(abs(audio - scripted)) < 1e-5 * scripted.std()


def test_cupy_block(example, tmp_path):
    example("cupy_block", "graph = make(); graph.set_level(1); graph.run()")
    magnitudes = np.fromfile(tmp_path / "magnitudes.f32", "f4")
    assert len(magnitudes) == 10**6
    assert magnitudes.max() == pytest.approx(1)
    assert np.mean(magnitudes > 0.9999) == pytest.approx(np.exp(-1), abs=0.005)


def test_expression(example, tmp_path):
    example("expression", "graph = make(); graph.set_floor(50); graph.run()")
    power = 10 ** (np.fromfile(tmp_path / "decibels.f32", "f4") / 10)
    assert power.mean() == pytest.approx(150, rel=0.01)
