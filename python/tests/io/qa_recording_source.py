# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.recording_source, on the files that people have."""

import io
import os
import struct
import tarfile
import threading

import numpy as np
import pytest
from gnuradio import blocks, cuda, gr
from numpy.testing import assert_allclose, assert_array_equal
from recordings import (
    CODES,
    SAMPLES,
    chunk,
    damaged,
    fmt,
    played,
    samples_of,
    sigmf,
    tags_of,
    wav,
    write_sigmf,
)
from streams import Collector, wait_until

DATA = CODES.tobytes()
DATATYPES = [
    f"{parts}{number}{order}"
    for parts in "cr"
    for number in ("f32", "f64", "i32", "i16", "u32", "u16", "i8", "u8")
    for order in ([""] if number[1:] == "8" else ["_le", "_be"])
]


@pytest.fixture
def saved(tmp_path):
    def save(name, contents):
        (tmp_path / name).write_bytes(contents)
        return tmp_path / name

    return save


@pytest.fixture
def piped(tmp_path):
    """A named pipe whose writer comes late, and tears the samples."""

    def write(contents):
        try:
            with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
                for first in range(0, len(contents), 999):
                    pipe.write(contents[first : first + 999])
        except BrokenPipeError:
            pass

    def open_pipe(contents):
        os.mkfifo(tmp_path / "pipe")
        writer = threading.Timer(0.02, write, [contents])
        writer.daemon = True
        writer.start()
        return tmp_path / "pipe"

    return open_pipe


@pytest.mark.parametrize("datatype", DATATYPES)
def test_each_sigmf_datatype(tmp_path, datatype):
    kind, bits = datatype[1], int(datatype[2:].partition("_")[0])
    dtype = np.dtype(f"{'>' if datatype.endswith('be') else '<'}{kind}{bits // 8}")
    random = np.random.default_rng(0)
    if kind == "f":
        expected = codes = random.normal(size=600).astype(dtype)
    else:
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        codes = np.r_[least, most, random.integers(least, most, 598)].astype(dtype)
        expected = codes / 2 ** (bits - 1) if kind == "i" else codes / (most / 2) - 1
    expected = expected[::2] + 1j * expected[1::2] if datatype[0] == "c" else expected
    assert_allclose(samples_of(write_sigmf(tmp_path, codes.tobytes(), datatype)), expected, 2e-7)


@pytest.mark.parametrize(
    ("name", "same_as", "rate", "center"),
    [
        ("g001_433.92M_250k.cu8", "cu8", 250e3, 433.92e6),
        ("gqrx_20240101_120000_145800000_1800000_fc.raw", "cf32_le", 1.8e6, 145.8e6),
        ("a.complex", "cf32_le", 0, 0),
        ("a.C64", "cf32_le", 0, 0),
        ("a.complex16s", "ci8", 0, 0),
        ("a.complex16u", "cu8", 0, 0),
        ("a.complex32s", "ci16_le", 0, 0),
        ("tone_1kHz.cs16", "ci16_le", 0, 0),
    ],
)
def test_a_name_gives_the_format_rate_and_centre(saved, name, same_as, rate, center):
    path = saved(name, SAMPLES.tobytes())
    source = cuda.recording_source(path)
    assert (source.sample_rate(), source.center_freq()) == (rate, center)
    assert_array_equal(played(source)[0].values("c"), samples_of(saved("b", SAMPLES), same_as))
    (sink,) = played(cuda.recording_source(str(path), rate=5, center=0, start=12))
    assert sink.tags == [
        (0, "rx_time", (2, pytest.approx(0.4))),
        (0, "rx_rate", 5),
        (0, "rx_freq", 0),
    ]


AUXI = chunk(b"auxi", bytes(32) + struct.pack("<II", 7_100_000, 48_000) + bytes(28))
XML_AUXI = chunk(b"auxi", '<?xml?><Definition RadioCenterFreq="7100000"/>'.encode("utf-16-le"))


@pytest.mark.parametrize(
    ("name", "chunks", "center"),
    [
        ("SDRSharp_20240101_120000Z_14200000Hz_IQ.wav", [chunk(b"data", DATA)], 14.2e6),
        ("HDSDR_20240101_120000Z_14200kHz_RF.wav", [chunk(b"data", DATA)], 14.2e6),
        ("HDSDR_20240101_120000Z_14200kHz_RF.wav", [AUXI, chunk(b"data", DATA)], 7.1e6),
        ("a.wav", [chunk(b"data", DATA), XML_AUXI], 7.1e6),
        ("no extension", [chunk(b"odd ", b"123"), chunk(b"data", DATA), chunk(b"what", b"1")], 0),
    ],
)
def test_a_wav_files_centre(saved, capfd, name, chunks, center):
    source = cuda.recording_source(saved(name, wav(fmt(), *chunks)))
    assert (source.sample_rate(), source.center_freq(), source.length()) == (48e3, center, 5000)
    assert_array_equal(played(source)[0].values("c"), SAMPLES)
    assert "warn" not in capfd.readouterr().out


RF64_SIZES = chunk(b"ds64", struct.pack("<QQQI", len(DATA) + 84, len(DATA), 5000, 0))
WAVS = {  # and what is logged of a file and of a pipe
    "plain": (wav(fmt(), chunk(b"data", DATA), chunk(b"LIST", b"INFO")), "", ""),
    "rf64": (
        wav(
            RF64_SIZES,
            fmt(),
            chunk(b"data", DATA, 2**32 - 1),
            chunk(b"tail", b"1234"),
            size=2**32 - 1,
            form=b"RF64",
        ),
        "",
        "",
    ),
    "many": (
        wav(
            fmt(),
            *(
                chunk(b"kiwi", bytes(10)) + chunk(b"data", DATA[at:][:202])
                for at in range(0, len(DATA), 202)
            ),
        ),
        "",
        "",
    ),
    "stale": (wav(fmt(), chunk(b"data", DATA, 402), size=438), "more samples", "more samples"),
    "tagged": (wav(fmt(), chunk(b"data", DATA)) + b"TAG".ljust(128), "", ""),
    "torn tail": (wav(fmt(), chunk(b"data", DATA), chunk(b"LIST", b"12", 99)), *["beyond"] * 2),
    "zero": (wav(fmt(), chunk(b"data", DATA, 0), size=0), "more samples", ""),
    "streamed": (
        wav(fmt(), chunk(b"data", DATA, 2**32 - 1), size=2**32 - 1),
        "header is wrong",
        "",
    ),
    "cut": (wav(fmt(), chunk(b"data", DATA + b"12", 30_000)), "torn last sample", "cut short"),
}


@pytest.mark.parametrize("is_pipe", [False, True])
@pytest.mark.parametrize("kind", WAVS)
def test_a_wav_gives_all_that_it_holds(saved, piped, capfd, kind, is_pipe):
    contents, warning = WAVS[kind][0], WAVS[kind][1 + is_pipe]
    assert_array_equal(
        samples_of(piped(contents) if is_pipe else saved("a", contents), "wav"), SAMPLES
    )
    logged = capfd.readouterr().out
    assert warning in logged if warning else "warn" not in logged


@pytest.mark.parametrize("tail", [b"", chunk(b"LIST", b"INFO")])
def test_a_wav_past_4_gib_whose_sizes_have_wrapped(saved, capfd, tail):
    path = saved("a.wav", wav(fmt(), chunk(b"data", b"", len(DATA)), size=36 + len(DATA + tail)))
    with path.open("r+b") as file:
        file.seek(44 + 2**32)
        file.write(DATA + tail)
    assert_array_equal(samples_of(path, start=2**30), SAMPLES)
    assert "more samples than its header claims" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("channels", "bits", "coding"), [(1, 8, 1), (2, 24, 1), (4, 32, 3), (3, 32, 1)]
)
def test_a_wav_gives_the_stock_blocks_numbers(saved, channels, bits, coding):
    path = saved(
        "a.wav", wav(fmt(channels, bits, coding), chunk(b"data", SAMPLES.tobytes()[:4800]))
    )
    graph, stock = gr.top_block(), blocks.wavfile_source(str(path))
    sinks = [Collector(4) for _ in range(channels)]
    for port, sink in enumerate(sinks):
        graph.connect((stock, port), sink)
    graph.run()
    parts = np.array([sink.values("f") for sink in sinks])
    ours = [sink.values("c") for sink in played(cuda.recording_source(path))]
    assert_array_equal(ours, parts if channels % 2 else parts[::2] + 1j * parts[1::2])


def test_a_kiwisdrs_recording(recording):
    source = cuda.recording_source(recording("20171127T104156Z_77500_HB9RYZ_iq.wav"))
    samples = played(source)[0].values("c")
    assert (len(samples), source.sample_rate(), source.center_freq()) == (353_792, 12_001, 77_500)
    assert abs(np.fft.fft(samples[:12_001])).argmax() == 0


def test_captures_annotations_and_channels(tmp_path):
    captures = [
        {
            "sample_start": 100,
            "frequency": 1e9,
            "datetime": "2024-01-01T00:00:00.25Z",
            "header_bytes": 3,
        },
        {"sample_start": 1100, "frequency": 2e9, "header_bytes": 5},
    ]
    notes = [{"sample_start": 2100, "label": "é", "sample_count": 7}, {"sample_start": 150}]
    data = b"123" + DATA[:8000] + b"12345" + DATA[8000:] + b"1234567"
    fields = {"sample_rate": 1000, "num_channels": 2, "offset": 100, "trailing_bytes": 7}
    path = write_sigmf(tmp_path, data, "ci16_le", captures, notes, **fields)
    for channel, sink in enumerate(played(cuda.recording_source(path, start=10))):
        assert_array_equal(sink.values("c"), SAMPLES[channel::2][10:])
        assert tags_of(sink, "rx_freq") == {0: 1e9, 990: 2e9}
        assert tags_of(sink, "rx_time") == {0: (1704067200, 0.26), 990: (1704067201, 0.25)}
        assert tags_of(sink, "capture")[990]["core:header_bytes"] == 5
        assert tags_of(sink, "annotation") == {
            40: {"core:sample_start": 150},
            1990: {"core:sample_start": 2100, "core:label": "é", "core:sample_count": 7},
        }


def archive(members, mode="w", form=tarfile.PAX_FORMAT):
    contents = io.BytesIO()
    with tarfile.open(fileobj=contents, mode=mode, format=form) as tar:
        for name, body in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(body)
            tar.addfile(entry, io.BytesIO(body))
    return contents.getvalue()


def pair(name):
    return {f"{name}.sigmf-data": DATA, f"{name}.sigmf-meta": sigmf(sample_rate=5).encode()}


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
def test_an_archive_is_read_in_place(saved, form):
    members = {"notes": b"1" * 700, "._a.sigmf-meta": b"\0"} | pair("é" * 80 + "/a")
    assert_array_equal(samples_of(saved("a.sigmf", archive(members, form=form))), SAMPLES)


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.bin", DATA, "format of .* is unknown"),
        ("a.cs16", WAVS["plain"][0], "begins as a WAV file"),
        ("a.cs16", b"123", "holds no whole sample"),
        ("a.wav", DATA, "is no WAV file"),
        ("a.wav", wav(fmt(coding=7), chunk(b"data", DATA)), "coding 0x7, which is not supported"),
        ("a.wav", wav(fmt(channels=0), chunk(b"data", DATA)), "is damaged"),
        ("a.wav", wav(fmt()), "ends before its samples"),
        ("a.wav", wav(*[chunk(b"JUNK", b"")] * 2000), "1024 chunks"),
        ("a.wav", wav(chunk(b"JUNK", b"", 2**30)), "64 MiB"),
        ("a.sigmf-meta", sigmf("cf16_le").encode(), "not supported: core:datatype is cf16_le"),
        ("a.sigmf-meta", sigmf("ci16").encode(), "does not say _le or _be"),
        ("a.sigmf-meta", sigmf(metadata_only=True).encode(), "has no samples"),
        ("a.sigmf-meta", sigmf().encode("utf-16"), "not in UTF-8"),
        ("a.sigmf-meta", sigmf(offset=-1).encode(), "core:offset is -1"),
        ("a.sigmf-meta", b'{"global": ' + b"[" * 10**5 + b"]" * 10**5 + b"}", "not an object"),
        ("a.sigmf-meta", sigmf().encode(), "a.sigmf-data failed: No such file"),
        ("a.sigmf", archive(pair("a") | pair("b")), "holds 2 recordings"),
        ("a.sigmf", archive(pair("a"))[:9000], "cut short"),
        ("a.sigmf", archive(pair("a"), "w:gz"), "unpack it"),
        ("a.sigmf.gz", archive(pair("a"), "w:gz"), "not supported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(saved, name, contents, cause):
    with pytest.raises((ValueError, RuntimeError), match=cause):
        cuda.recording_source(saved(name, contents))


def test_a_path_that_is_not_utf_8_is_named(saved):
    with pytest.raises(RuntimeError, match=r"\\xe9.wav is no WAV"):
        cuda.recording_source(saved(os.fsdecode(b"\xe9.wav"), DATA))


def test_indices_that_begin_before_the_offset_count_from_the_files_start(tmp_path):
    path = write_sigmf(
        tmp_path, DATA, "ci16_le", [{"sample_start": 0}], [{"sample_start": 500}], offset=100
    )
    assert list(tags_of(played(cuda.recording_source(path))[0], "annotation")) == [500]


def test_metadata_past_the_limit_is_not_read(saved):
    os.truncate(path := saved("a.sigmf-meta", b"{"), 2**40)
    with pytest.raises(RuntimeError, match="over 64 MiB of metadata"):
        cuda.recording_source(path)


@pytest.mark.parametrize("name", ["a.wav", "a.sigmf-meta", "a.sigmf"])
def test_damaged_files_are_read_or_refused(saved, name):
    notes = [
        {"sample_start": 2, "frequency": 1, "datetime": "2024-01-01T00:00:00.5Z", "header_bytes": 4}
    ]
    metadata = sigmf(
        "ci16_le", notes, notes, sample_rate=1, num_channels=2, trailing_bytes=1
    ).encode()
    saved("a.sigmf-data", DATA[:80])
    whole = {
        "a.wav": wav(
            RF64_SIZES, fmt(), AUXI, *[chunk(b"data", DATA[:10]), chunk(b"kiwi", b"1")] * 3
        ),
        "a.sigmf-meta": metadata,
        "a.sigmf": archive({"a.sigmf-meta": metadata, "a.sigmf-data": DATA[:80]})[:2048],
    }[name]
    random, opened, refusals = np.random.default_rng(0), 0, []
    for _ in range(400):
        try:
            source = cuda.recording_source(saved(name, damaged(whole, random)))
        except (ValueError, RuntimeError) as refusal:
            refusals.append(str(refusal))
        else:
            opened += 1
            assert opened > 20 or played(source)[0].count == source.length()
    assert opened > 10 < len(refusals)
    assert all("/a." in each for each in refusals)


@pytest.fixture
def counting(saved):
    """Several of the reader's slots long."""
    return saved("a.cf32", np.arange(700_001, dtype="F").tobytes())


def test_each_run_seek_and_lap_begins_at_the_right_sample(counting):
    source = cuda.recording_source(counting, rate=1000, start=1000, length=600_000)
    part = np.arange(1000, 601_000)
    for first in None, 10, None:
        assert_array_equal(played(source, first)[0].values("c"), part[:first])
    assert (source.seek(600_000), source.seek(-1), source.seek(7, os.SEEK_END)) == (
        False,
        False,
        True,
    )
    assert source.seek(2, os.SEEK_CUR)
    (sink,) = played(source)
    assert_array_equal(sink.values("c"), part[-5:])
    assert tags_of(sink, "rx_time") == {0: (600, pytest.approx(0.995))}

    (sink,) = played(cuda.recording_source(counting, rate=1, start=300_000, repeat=True), 10**6)
    assert_array_equal(sink.values("c"), np.resize(np.arange(300_000, 700_001), 10**6))
    assert tags_of(sink, "rx_time") == dict.fromkeys([0, 400_001, 800_002], (300_000, 0))


def test_a_seek_and_an_unlock_in_mid_stream(counting):
    source, sink, graph = cuda.recording_source(counting, rate=1), Collector(8), gr.top_block()
    source.set_max_output_buffer(4096)
    graph.connect(source, cuda.throttle(8, 2e5), sink)
    graph.start()
    for act in lambda: (graph.lock(), graph.unlock()), lambda: source.seek(699_000):
        wait_until(lambda known=sink.count: sink.count > known + 1000)  # noqa: B008
        act()
    graph.wait()
    values = sink.values("c").real
    jumps = np.flatnonzero(np.diff(values) != 1) + 1
    assert (np.diff(values) > 0).all()
    assert len(jumps) <= 2
    assert (values[jumps[-1]], values[-1]) == (699_000, 700_000)
    assert (699_000, 0) in tags_of(sink, "rx_time").values()


def test_a_part_of_a_pipe(piped):
    source = cuda.recording_source(piped(DATA), "cs16", start=1001, length=2000)
    assert (source.length(), source.seek(0)) == (0, False)
    assert_array_equal(played(source)[0].values("c"), SAMPLES[1001:3001])


def test_nothing_is_cut_in_silence(counting, capfd):
    with pytest.raises(ValueError, match=r"start is 700001, but .* has 700001"):
        cuda.recording_source(counting, start=700_001)
    with pytest.raises(ValueError, match="repeat needs a file"):
        cuda.recording_source("/dev/zero", "cs8", repeat=True)
    source = cuda.recording_source(counting, start=700_000, length=2)
    assert "has only 1 of the 2" in capfd.readouterr().out
    os.truncate(counting, 10**7)
    played(source)
    assert "has grown" in capfd.readouterr().out
    os.truncate(counting, 8)
    with pytest.raises(RuntimeError, match="cut short since it was opened"):
        played(source)
