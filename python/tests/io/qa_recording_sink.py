# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.recording_sink: what it writes, and what is left when it is cut off."""

import fcntl
import json
import os
import subprocess
import sys
import wave

import numpy as np
import pmt
import pytest
from gnuradio import blocks, cuda, gr
from numpy.testing import assert_array_equal
from recordings import CODES, SAMPLES, played, samples_of, tags_of, write_sigmf
from streams import tag_at, wait_until


def record(sink, *channels, tags=()):
    graph = gr.top_block()
    for port, samples in enumerate(channels):
        graph.connect(cuda.vector_source_c(samples, tags=tags), (sink, port))
    graph.run()
    cuda.check_errors()
    return sink


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("cs8", "i1"),
        ("cu8", "u1"),
        ("cs16", "<i2"),
        ("cu16_be", ">u2"),
        ("cf32", "<f4"),
        ("cf64_be", ">f8"),
    ],
)
def test_a_file_comes_back_as_it_was(tmp_path, name, dtype):
    count = 2 * 1_200_001  # several slots
    codes = np.random.default_rng(0).integers(-40_000, 40_000, count).astype(dtype)
    codes.tofile(tmp_path / "a")
    (tmp_path / "b").write_bytes(bytes(10 * count))
    graph, sink = gr.top_block(), cuda.recording_sink(tmp_path / "b", name)
    graph.connect(cuda.recording_source(tmp_path / "a", name), sink)
    graph.run()
    assert (sink.clipped(), sink.samples_written()) == (0, count // 2)
    assert_array_equal(np.fromfile(tmp_path / "b", dtype), codes)


@pytest.mark.parametrize(
    ("name", "dtype", "codes", "clipped"),
    [
        ("cs16", "<i2", [32767, -32768, 0, 32767, -32768, 1, 8192, -1], 3),
        ("cs32", "<i4", [2**31 - 1, -(2**31), 0, 2**31 - 1, -(2**31), 39322, 2**29, -39322], 3),
        ("cu8", "u1", [255, 0, 128, 255, 0, 128, 159, 127], 2),
    ],
)
def test_clipped_samples_are_counted(tmp_path, capfd, name, dtype, codes, clipped):
    values = np.float32([1, -1, np.nan, np.inf, -7, 0.6 / 32768, 0.25, -0.6 / 32768]).view("F")
    assert record(cuda.recording_sink(tmp_path / f"a.{name}"), values).clipped() == clipped
    assert np.fromfile(tmp_path / f"a.{name}", dtype).tolist() == codes
    assert f"{clipped} clipped samples" in capfd.readouterr().out


def test_other_programs_open_a_wav_file(tmp_path):
    tags = [tag_at(0, "rx_rate", 48e3), tag_at(0, "rx_freq", 7.1e6)]
    sink = cuda.recording_sink(path := tmp_path / "a.wav", channels=2)
    for _ in range(2):  # a second run goes on from the first
        record(sink, SAMPLES[::2], SAMPLES[1::2], tags=tags)
    with wave.open(str(path)) as file:
        assert file.getparams()[:4] == (4, 2, 48_000, 5000)
        assert file.readframes(10**6) == 2 * CODES.tobytes()
    assert cuda.recording_source(path).center_freq() == 7.1e6


def test_a_wav_file_past_4_gib_is_rf64(tmp_path):
    if cuda.backend() == "cpu" and not os.environ.get("GR_CUDA_LARGE_FILES"):
        pytest.skip("it writes 4 GiB: set GR_CUDA_LARGE_FILES")
    count, graph = 2**28 + 5, gr.top_block()
    sink = cuda.recording_sink(path := tmp_path / "a.wav", "cf64", 48e3)
    graph.connect(cuda.vector_source_c(SAMPLES, True), cuda.head(8, count), sink)
    graph.run()
    stock, source = blocks.wavfile_source(str(path)), cuda.recording_source(path)
    with path.open("rb") as file:
        path.unlink()
        assert file.read(4) == b"RF64"
    assert (stock.channels(), stock.sample_rate(), source.length()) == (2, 48_000, count)
    assert source.seek(3, os.SEEK_END)
    assert_array_equal(played(source)[0].values("c"), SAMPLES[(count - 3) % len(SAMPLES) :][:3])


def test_sigmf_keeps_the_rate_captures_and_annotations(tmp_path):
    captures = [
        {"sample_start": 0, "frequency": 1e9, "datetime": "2024-02-29T23:59:59.123456789012Z"},
        {"sample_start": 1000, "frequency": 2e9, "datetime": "2025-01-01T00:00:00.000000000000Z"},
    ]
    notes = [{"sample_start": 7, "label": 'a "b"\n\\', "sample_count": 2, "x": [{"y": 1.5}, True]}]
    path = write_sigmf(tmp_path, CODES, "ci16_le", captures, notes, sample_rate=1e6 / 3)
    graph = gr.top_block()
    graph.connect(
        cuda.recording_source(path), cuda.recording_sink(tmp_path / "b.sigmf-data", "cs16")
    )
    graph.run()
    given, written = (json.loads((tmp_path / f"{name}.sigmf-meta").read_text()) for name in "ab")
    assert given["global"].items() <= written.pop("global").items()
    assert written.items() <= given.items()
    assert (tmp_path / "b.sigmf-data").read_bytes() == CODES.tobytes()


def test_tags_that_cannot_be_kept_are_named(tmp_path, capfd):
    odd = gr.tag_utils.python_to_tag((3, pmt.intern("rx_time"), pmt.intern("noon")))
    tags = [tag_at(0, "rx_rate", 10.5), odd, tag_at(5, "rx_rate", 20), tag_at(9, "rx_freq", 1e6)]
    record(cuda.recording_sink(tmp_path / "a.wav"), SAMPLES, tags=tags)
    logged = capfd.readouterr().out
    for words in "rate rounded", "rx_time tag", "first rate", "first centre":
        assert words in logged
    record(cuda.recording_sink(tmp_path / "a.sigmf-meta", "", 5, 6), SAMPLES, tags=tags)
    (sink,) = played(cuda.recording_source(tmp_path / "a"))
    assert (tags_of(sink, "rx_rate"), tags_of(sink, "rx_freq")) == ({0: 5}, {0: 6})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.bin"], "format of .* is unknown"),
        (["a.cs16", "cf32"], "named as another"),
        (["a.wav", "cs8"], "in a WAV file"),
        (["a", "rf32_le"], "must be complex"),
        (["a.sigmf"], "not supported"),
        (["no/a.cs16"], "No such file"),
        (["a.cs16", "", -1], "rate"),
    ],
)
def test_a_refusal_leaves_no_file(tmp_path, arguments, cause):
    with pytest.raises((ValueError, RuntimeError), match=cause):
        cuda.recording_sink(tmp_path / arguments[0], *arguments[1:])
    assert not list(tmp_path.iterdir())


def test_a_wav_file_with_no_rate_is_not_begun(tmp_path):
    (tmp_path / "a.wav").write_text("older")
    with pytest.raises(RuntimeError, match="needs a rate"):
        record(cuda.recording_sink(tmp_path / "a.wav"), SAMPLES)
    assert (tmp_path / "a.wav").read_text() == "older"


def test_a_file_is_kept_if_no_sample_comes_or_it_is_the_source(tmp_path):
    os.truncate(path := write_sigmf(tmp_path, CODES).with_suffix(".sigmf-data"), 2**32)
    record(cuda.recording_sink(path), [])
    graph = gr.top_block()
    graph.connect(cuda.recording_source(path), cuda.recording_sink(path))
    graph.run()
    with pytest.raises(RuntimeError, match="is being read"):
        cuda.check_errors()
    assert cuda.recording_source(path).length() == 2**30


def test_a_pipe_gets_a_wav_and_one_that_is_not_read_lets_it_stop(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        sink, graph = record(cuda.recording_sink(path, "wav", 48e3), SAMPLES), gr.top_block()
        (tmp_path / "a.wav").write_bytes(reader.read())
        assert_array_equal(samples_of(tmp_path / "a.wav"), SAMPLES)
        graph.connect(cuda.null_source(8), sink)
        graph.start()
        frames_in_full_pipe = fcntl.fcntl(reader, fcntl.F_GETPIPE_SZ) // 4
        wait_until(lambda: sink.nitems_read(0) > frames_in_full_pipe)
        graph.stop()
        graph.wait()
    with pytest.raises(RuntimeError, match="did not take its last samples"):
        cuda.check_errors()


def test_a_full_device_ends_the_graph():
    graph = gr.top_block()
    graph.connect(cuda.null_source(8), cuda.recording_sink("/dev/full", "cs16"))
    graph.run()
    with pytest.raises(RuntimeError, match="/dev/full failed: No space left"):
        cuda.check_errors()


ENDLESS = """
import resource, sys
from gnuradio import cuda, gr
path, limit = sys.argv[1], int(sys.argv[2])
sink, graph = cuda.recording_sink(path, "cs16", 48e3), gr.top_block()
ramp = cuda.vector_source_c([n / 1024 for n in range(999)], True)
graph.connect(ramp, cuda.throttle(8, 1e7), sink)
graph.start()
if limit:
    while sink.samples_written() == 0: pass
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
graph.wait()
cuda.check_errors()
"""


@pytest.mark.parametrize("name", ["a.wav", "a.sigmf-data"])
def test_what_was_written_before_the_disk_filled_opens(tmp_path, run, capfd, name):
    limit = 20_000_001  # above the size of a ring, which is a file too
    output = run(
        sys.executable,
        "-c",
        ENDLESS,
        tmp_path / name,
        str(limit),
        status=1,
        GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES=0,
    )
    assert f"{name} failed: File too large" in output
    samples = samples_of(tmp_path / name)
    assert limit / 4 - 100 < len(samples) < limit / 4
    assert_array_equal(samples, np.arange(len(samples)) % 999 / 1024)
    assert "warn" not in capfd.readouterr().out


@pytest.mark.parametrize("name", ["a.wav", "a.sigmf-data"])
def test_what_was_written_before_a_kill_opens(tmp_path, name):
    path = tmp_path / name
    with subprocess.Popen([sys.executable, "-c", ENDLESS, path, "0"]) as recorder:
        try:
            wait_until(lambda: path.exists() and path.stat().st_size > 8_000_000)
        finally:
            recorder.kill()
    source = cuda.recording_source(path)
    assert (source.sample_rate(), source.length() >= 1_999_900) == (48e3, True)
    assert_array_equal(played(source, 10**5)[0].values("c"), np.arange(10**5) % 999 / 1024)
