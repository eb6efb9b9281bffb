# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_spectrum, on the recordings that people have."""

import json
import os
import signal
import subprocess
import wave

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("displays")

TONE = np.exp(0.25j * np.pi * np.arange(40_000)).view(float)  # at an eighth of the rate
BYTES = {
    "cf32": TONE.astype(np.float32).tobytes(),
    "cs16": np.round(TONE * 32767).astype(np.int16).tobytes(),
    "cs8": np.round(TONE * 127).astype(np.int8).tobytes(),
    "cu8": np.round(TONE * 127.5 + 127.5).astype(np.uint8).tobytes(),
}
TO_CSV = ("--headless", "--csv", "out.csv")


@pytest.fixture
def expect_tone(tmp_path):
    def check(frequency):
        header, *lines = (tmp_path / "out.csv").read_text().splitlines()
        table = np.loadtxt(lines, delimiter=",")
        assert (header, len(table)) == ("frequency_hz,mean_dbfs,peak_dbfs", 4096)
        assert table[table[:, 1].argmax()] == pytest.approx([frequency, 0, 0], abs=0.1)

    return check


def write_wav(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 48_000, 0, "NONE", ""))
        file.writeframes(BYTES["cs16"])


def write_sigmf(folder, data_format="cs16", later=(), **changes):
    fields = {"core:datatype": "ci16_le", "core:sample_rate": 8e6}
    fields |= {f"core:{name}": value for name, value in changes.items()}
    captures = [{"core:sample_start": 0, "core:frequency": 915e6}, *later]
    (folder / "a.sigmf-meta").write_text(json.dumps({"global": fields, "captures": captures}))
    (folder / "a.sigmf-data").write_bytes(BYTES[data_format])


@pytest.mark.parametrize(
    ("name", "kind", "rate"),
    [
        ("a.cf32", "cf32", "2M"),
        ("a.CFile", "cf32", "2e6"),
        ("a.fc32", "cf32", "2000000"),
        ("a.CS16", "cs16", "2000k"),
        ("a.sc16", "cs16", "2 MHz"),
        ("a.cs8", "cs8", "0.002G"),
        ("two words.é.cu8", "cu8", "2M"),
    ],
)
def test_a_full_scale_tone_reads_0_in_each_format(run, tmp_path, expect_tone, name, kind, rate):
    (tmp_path / name).write_bytes(BYTES[kind])
    output = run("gr_cuda_spectrum", name, "--rate", rate, "--center", "-1M", *TO_CSV)
    assert "warning" not in output
    expect_tone(-750e3)


@pytest.mark.parametrize("name", ["a.sigmf-meta", "a.sigmf-data"])
def test_sigmf_gives_the_rate_and_centre(run, tmp_path, expect_tone, name):
    write_sigmf(tmp_path, later=[{"core:sample_start": 9000, "core:frequency": 1e6}])
    assert "changes frequency" in run("gr_cuda_spectrum", name, *TO_CSV)
    expect_tone(916e6)
    write_sigmf(tmp_path, "cu8", datatype="cu8")
    run("gr_cuda_spectrum", name, "--center", "0", *TO_CSV)
    expect_tone(1e6)


def test_a_name_gives_the_axis_unless_an_argument_does(run, tmp_path, expect_tone):
    (tmp_path / "g001_433.92M_250k.cu8").write_bytes(BYTES["cu8"])
    run("gr_cuda_spectrum", "g001_433.92M_250k.cu8", *TO_CSV)
    expect_tone(433.92e6 + 250e3 / 8)
    run("gr_cuda_spectrum", "g001_433.92M_250k.cu8", "--rate", "8k", "--center", "0", *TO_CSV)
    expect_tone(1000)


def test_a_wav_file(run, tmp_path, expect_tone):
    write_wav(tmp_path / "a.WAV")
    assert "warning" not in run("gr_cuda_spectrum", "a.WAV", *TO_CSV)
    expect_tone(6000)
    (tmp_path / "cut.wav").write_bytes((tmp_path / "a.WAV").read_bytes()[:-1])
    assert "torn last sample" in run("gr_cuda_spectrum", "cut.wav", "--center", "2k", *TO_CSV)
    expect_tone(8000)
    run("sh", "-c", f"cat a.WAV | gr_cuda_spectrum - --format wav --center 1k {' '.join(TO_CSV)}")
    expect_tone(7000)


def test_a_pipe_that_tears_its_samples(run, tmp_path, expect_tone):
    (tmp_path / "a").write_bytes(BYTES["cs16"] + b"\0\0\0")
    command = f"dd if=a bs=999 status=none | gr_cuda_spectrum - --format CS16 {' '.join(TO_CSV)}"
    output = run("sh", "-c", command)
    assert "torn last sample (3 of 4 bytes)" in output
    assert "give --rate" in output
    expect_tone(125e3)


def test_ctrl_c_ends_a_silent_pipe_and_keeps_what_came(tmp_path, expect_tone):
    command = ["gr_cuda_spectrum", "-", "--format", "cf32", "--rate", "8", *TO_CSV]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as app:
        app.stdin.write(BYTES["cf32"])
        app.stdin.flush()
        next(line for line in app.stderr if b"3.69e+04 samples" in line)
        app.send_signal(signal.SIGINT)
        assert app.wait(60) == 0
    expect_tone(1)


def test_a_real_recording_makes_a_picture(run, tmp_path, recording):
    options = ("--format", "cu8", "--rate", "2M", "--center", "1090M", "--png", "out.png")
    run("gr_cuda_spectrum", recording("modes1.bin"), *options, *TO_CSV)
    table = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    assert table[table[:, 1].argmax(), 0] == pytest.approx(1090e6, abs=100e3)
    assert (tmp_path / "out.png").stat().st_size > 200_000


def test_memory_does_not_grow_with_the_recording(tmp_path):
    def peak_kilobytes(mebibytes):
        with open(tmp_path / "a.cf32", "wb") as file:
            file.truncate(mebibytes << 20)
        app = subprocess.Popen(
            ["gr_cuda_spectrum", "a.cf32", "--rate", "1M", *TO_CSV], cwd=tmp_path
        )
        _, status, usage = os.wait4(app.pid, 0)
        app.returncode = status
        assert status == 0
        return usage.ru_maxrss

    assert peak_kilobytes(400) < peak_kilobytes(100) + 50_000


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ([], 2, "name a recording"),
        (["a.bin"], 2, "the format of a.bin is unknown"),
        (["-"], 2, "the format of - is unknown"),
        (["a.cf32", "--format", "mp3"], 2, "format 'mp3' is unknown"),
        (["a.cf32", "--center", "2m"], 2, "--center takes hertz"),
        (["a.cf32", "--rate", "0"], 2, "--rate must be above 0"),
        (["a.cf32", "--fft-size", "3"], 2, "--fft-size must be"),
        (["a.cf32", "--png", "a.cf32"], 2, "is the recording itself"),
        (["a.cf32", "--png", "no/a.png"], 1, "no/a.png"),
        (["absent.cf32"], 1, "No such file"),
        (["absent.wav"], 1, "No such file"),
        (["empty.cs8"], 1, "empty.cs8 is empty"),
        (["empty.cs8", "--format", "wav"], 1, "empty.cs8 is empty"),
        (["a.cf32", "--format", "wav"], 1, "no WAV file"),
        (["lone.sigmf-data"], 1, "lone.sigmf-meta"),
        (["torn.sigmf-meta"], 1, "torn.sigmf-meta is bad SigMF metadata"),
    ],
)
def test_a_refusal_is_one_line_with_the_cause(run, tmp_path, arguments, status, text):
    (tmp_path / "a.cf32").write_bytes(BYTES["cf32"])
    (tmp_path / "empty.cs8").touch()
    (tmp_path / "torn.sigmf-meta").write_text('{"global": {')
    (line,) = run("gr_cuda_spectrum", *arguments, *TO_CSV, status=status).splitlines()
    assert text in line
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    "change",
    [{"datatype": "cf16_le"}, {"sample_rate": "fast"}, {"sample_rate": -1}, {"num_channels": 0}],
)
def test_bad_metadata_is_named(run, tmp_path, change):
    write_sigmf(tmp_path, **change)
    (line,) = run("gr_cuda_spectrum", "a.sigmf-data", *TO_CSV, status=1).splitlines()
    assert f"core:{next(iter(change))}" in line


def test_a_recording_shorter_than_a_frame_or_with_nowhere_to_go(run, tmp_path):
    (tmp_path / "a.cf32").write_bytes(BYTES["cf32"][:800])
    assert "fewer samples than --fft-size" in run("gr_cuda_spectrum", "a.cf32", *TO_CSV, status=1)
    assert "give --png or --csv" in run("gr_cuda_spectrum", "a.cf32", status=2)
