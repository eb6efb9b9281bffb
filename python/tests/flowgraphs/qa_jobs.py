# SPDX-License-Identifier: GPL-3.0-or-later
"""The receivers in examples/, run as a user runs them."""

import importlib.util
import re
import sys

import numpy as np
import pytest


@pytest.fixture
def example(run, examples):
    def run_example(name, *arguments):
        return run(
            sys.executable, examples / name, *map(str, arguments), GR_CONF_LOG_LOG_LEVEL="off"
        )

    return run_example


def fields_of(output):
    return {name: float(value) for name, value in re.findall(r"(\w+)=(\S+)", output)}


def test_the_fm_band(example, tmp_path):
    time = np.arange(2_400_000) / 20e6
    stations = {3: (600e3, 1e3), 93: (-1.4e6, 2e3)}
    signal = 100 * np.random.default_rng(1).standard_normal(2 * len(time)).view(complex)
    for carrier, tone in stations.values():
        swing = 50e3 / tone * np.sin(2 * np.pi * tone * time)
        signal += 8000 * np.exp(1j * (2 * np.pi * carrier * time + swing))
    signal.view(float).round().astype(np.int16).tofile(tmp_path / "band.cs16")
    example("fm_band.py", "band.cs16", "audio.f32")

    audio = np.fromfile(tmp_path / "audio.f32", np.float32).reshape(-1, 100)
    assert 5700 < len(audio) <= 5760
    amplitudes = np.abs(np.fft.rfft(audio[-4800:], axis=0))[10:] / 2400  # from 100 Hz, by 10
    purity = amplitudes.max(axis=0) ** 2 / (amplitudes**2).sum(axis=0)
    assert np.flatnonzero(purity > 0.5).tolist() == list(stations)
    for channel, (_, tone) in stations.items():
        assert purity[channel] > 0.9999
        assert 100 + 10 * amplitudes[:, channel].argmax() == tone
        deemphasis = 1 / np.hypot(1, 2 * np.pi * tone * 75e-6)
        assert amplitudes[:, channel].max() == pytest.approx(50 / 75 * deemphasis, rel=0.01)


@pytest.mark.parametrize("delay", [0, 7])
def test_the_correlator(example, delay):
    phases = np.array(example("correlator.py", delay).split()[-4096:], float)
    errors = np.angle(np.exp(1j * (phases - 2 * np.pi * np.arange(4096) * delay / 4096)))
    assert np.abs(errors).max() < 0.005


@pytest.mark.parametrize(("seed", "sources"), [(1, [6, -4, -9, 11]), (2, [0, 0, 5, 3])])
def test_the_fx_correlator(example, seed, sources):
    output = example("fx_correlator.py", "--seed", seed, "--sources", *sources)
    planted, measured, bright, faint = (line.split()[1:] for line in output.splitlines()[-4:])
    assert measured == planted
    assert len(set(planted)) > 5
    assert [int(each) for each in bright[:2] + faint[:2]] == sources
    assert float(faint[2]) / float(bright[2]) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("angles", [(10, 16), (-31, -40)])
def test_direction_finding(example, angles):
    lines = example("direction_finding.py", "--angles", *angles).splitlines()[-2:]
    for line, (angle, tone) in zip(
        lines, sorted(zip(angles, (0.11, 0.13), strict=True)), strict=True
    ):
        found = fields_of(line)
        assert (found["angle"], found["tone"]) == (pytest.approx(angle, abs=0.2), tone)
        assert found["rejection_db"] > 30


@pytest.mark.parametrize(("cell", "doppler"), [(60, 23), (7, -40)])
def test_passive_radar(example, displays, cell, doppler, tmp_path):
    options = "--range", cell, "--doppler", doppler, "--maps", 3, "--png", "map.png"
    found = fields_of(example("passive_radar.py", *options))
    assert found == {"range": cell, "doppler": doppler, "level_db": pytest.approx(28.5, abs=2)}
    assert (tmp_path / "map.png").stat().st_size > 10_000


def test_gps_acquisition(example, recording):
    path = recording("GPS_L1_CA_ID_1_Fs_4Msps_2ms.dat")
    found = fields_of(example("gps_acquisition.py", path))
    assert abs(found["delay"] - 524) <= 2
    assert found["doppler"] == 1700
    assert (
        found["contrast"]
        > 5 * fields_of(example("gps_acquisition.py", path, "--prn", 2))["contrast"]
    )


@pytest.mark.parametrize(("delay", "doppler"), [(1234, -17), (3000, 63)])
def test_pulse_doppler_radar(example, delay, doppler):
    output = example("pulse_doppler.py", "--range", delay, "--doppler", doppler)
    assert fields_of(output) == {"range": delay, "doppler": doppler}


@pytest.mark.parametrize("kind", ["noise", "tone", "bpsk"])
def test_classifying_frames(example, kind):
    if not importlib.util.find_spec("torch"):
        pytest.skip("it needs PyTorch")
    assert fields_of(example("classify_frames.py", kind))[kind] > 0.95


def test_two_processes(example):
    pytest.importorskip("gnuradio.zeromq")
    assert fields_of(example("two_processes.py")) == {"tone": 2.125e6}
