# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.difi_source, on real captures and on streams that go wrong."""

import runpy
import struct
import sys

import numpy as np
import pytest
from datagrams import HERE, counts_of, received, send
from gnuradio import cuda
from numpy.testing import assert_array_equal
from recordings import CODES, SAMPLES, damaged, tags_of

SIZE = 16  # samples in a packet
SECOND = 1_700_000_000


def header(kind, count, body, microseconds, stream=7, padding=0):
    word = kind << 20 | count % 16 << 16 | 7 + len(body) // 4
    seconds, fraction = divmod(SECOND * 10**6 + microseconds, 10**6)
    return (
        struct.pack(">5IQ", word, stream, padding << 27 | 0x6A621E, 0, seconds, fraction * 10**6)
        + body
    )


def context(bits=16, center=10**9, microseconds=0, **more):
    """At 1 MS/s."""
    form = 0xA0000000 | (bits - 1) * 0x41
    body = struct.pack(">I20xq16xq16xI4x", 0xFBB98000, center << 20, 10**6 << 20, form)
    return header(0x49E, 0, body, microseconds, **more)


def data(count, codes, microseconds, bits=16, **more):
    text = "".join(f"{code % 2**bits:0{bits}b}" for code in map(int, codes))
    padding = -len(text) % 32
    body = int(text + "0" * padding, 2).to_bytes((len(text) + padding) // 8, "big")
    return header(0x18E, count, body, microseconds, padding=padding, **more)


def nth(index, microseconds=None, **more):
    time = index * SIZE if microseconds is None else microseconds
    return data(index, CODES[2 * SIZE * index :][: 2 * SIZE], time, **more)


def only(indices, fills=False):
    """The samples of those packets."""
    rows = SAMPLES[: SIZE * (max(indices) + 1)].reshape(-1, SIZE)
    is_kept = np.isin(np.arange(len(rows)), indices)
    return (rows * is_kept[:, None] if fills else rows[is_kept]).ravel()


@pytest.mark.parametrize(
    ("name", "rate", "count", "squares", "lost"),
    [("1Msps", 1e6, 72_000, 43_962_205, 0), ("500Msps", 5e8, 447_200, 1_059_482_993, 26_832)],
)
@pytest.mark.parametrize("fills", [False, True])
def test_a_real_capture(recording, examples, name, rate, count, squares, lost, fills):
    read = runpy.run_path(str(examples / "difi_replay.py"))["captured_packets"]
    packets = [packet for packet, _ in read(recording(f"difi_{name}_8bits.pcap"))]
    source = cuda.difi_source(HERE, 0, fills)
    sink = received(
        source, [], count + fills * lost, lambda: send(source.port(), packets, is_paced=True)
    )
    codes = 128 * sink.values("f").astype(float)
    assert (sink.count, codes @ codes) == (count + fills * lost, squares)
    assert counts_of(source) == (6 * (lost > 0), lost, 0)
    assert (source.sample_rate(), source.center_freq()) == (rate, 1950e6)
    assert tags_of(sink, "rx_rate")[0] == rate
    assert tags_of(sink, "lost_samples") == ({51 * 4472: lost} if lost else {})
    assert lost or codes[:4].tolist() == [-13, 28, -14, 25]


def test_each_depth_with_a_size_and_centre_that_change():
    random, packets, expected, time = np.random.default_rng(0), [], [], 0
    for bits in range(4, 17):
        packets.append(context(bits, bits, time))
        for size in random.integers(1, 40, 3).tolist():
            codes = random.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), 2 * size)
            packets.append(data(len(expected), codes, time, bits))
            expected.append(codes / 2 ** (bits - 1))
            time += size
    source = cuda.difi_source(HERE, 0)
    sink = received(source, packets, time)
    assert_array_equal(sink.values("f"), np.concatenate(expected))
    assert list(tags_of(sink, "rx_freq").values()) == list(range(4, 17))
    assert counts_of(source) == (0, 0, 0)


@pytest.mark.parametrize("has_times", [True, False])
@pytest.mark.parametrize(
    ("order", "rejected"),
    [
        ([1, 0, 2, 4, 3, *range(5, 40)], 0),
        ([0, 1, 1, 2, 0, 3, 5, 5, 4, *range(6, 40)], 3),
        ([*range(10), *range(13, 50)], 0),
        ([*range(10), 12, 11, 14, *range(16, 50)], 0),
    ],
)
def test_reordered_repeated_and_lost_packets(order, rejected, has_times):
    source, expected = cuda.difi_source(HERE, 0, True), only(order, True)
    packets = [nth(index, None if has_times else 0) for index in order]
    sink = received(source, [*packets[:3], context(), *packets[3:]], len(expected))
    assert_array_equal(sink.values("c"), expected)
    lost = max(order) + 1 - len(set(order))
    assert counts_of(source) == (lost, lost * SIZE, rejected)


@pytest.mark.parametrize("before", [1, 5])
@pytest.mark.parametrize("lost", [15, 16, 32, 100])
def test_the_time_counts_what_four_bits_cannot(lost, before):
    order = [*range(before), *range(before + lost, 10 + lost)]
    source = cuda.difi_source(HERE, 0)
    sink = received(source, [context(), *map(nth, order)], 10 * SIZE)
    assert_array_equal(sink.values("c"), only(order))
    assert tags_of(sink, "lost_samples") == {before * SIZE: lost * SIZE}
    assert tags_of(sink, "rx_time")[before * SIZE] == (
        SECOND,
        pytest.approx((before + lost) * SIZE / 1e6),
    )


@pytest.mark.parametrize("seed", range(12))
def test_packets_of_any_sizes_are_put_in_their_places(seed):
    random = np.random.default_rng(seed)
    ends = np.r_[0, random.choice([1, 6, 40, 41], 100).cumsum()].tolist()
    first = int(random.integers(2, 60))
    lost = {*range(first, first + [1, 15, 16, 17][seed % 4]), 90}
    order = [index for index in range(100) if index not in lost]
    order = sorted(order + order[5::20], key=lambda index: index + random.uniform(0, 6))
    packets = [data(at, CODES[2 * ends[at] : 2 * ends[at + 1]], ends[at]) for at in order]
    expected = SAMPLES[: ends[-1]].copy()
    for index in lost:
        expected[ends[index] : ends[index + 1]] = 0
    sink = received(cuda.difi_source(HERE, 0, True), [context(), *packets], len(expected))
    assert_array_equal(sink.values("c"), expected)


def test_times_that_keep_leaping_fill_no_more_than_a_second():
    packets = [nth(index, index // 3 * 900_000 + index * SIZE) for index in range(90) if index % 3]
    source = cuda.difi_source(HERE, 0)
    received(source, [context(), *packets], 50 * SIZE)
    assert 0 < source.lost_samples() < 10**6


def test_short_oversized_and_foreign_packets_change_nothing():
    strays = [b"", b"hello", nth(3)[:-4], nth(3) + bytes(4), bytes(60_000), nth(3, stream=8)]
    strays += [context(8, stream=8), context(3), context(8, microseconds=-50), nth(90, 10**9)]
    packets = [context(), *map(nth, range(3)), *strays, *map(nth, range(3, 60))]
    source = cuda.difi_source(HERE, 0, True)
    assert_array_equal(received(source, packets, 60 * SIZE).values("c"), only(range(60)))
    assert counts_of(source) == (0, 0, len(strays))


def test_a_stream_id_chooses_among_two():
    packets = [context(stream=1), nth(5, stream=1), context(), nth(0), nth(1)]
    sink = received(cuda.difi_source(HERE, 0, stream_id=7), packets, 2 * SIZE)
    assert_array_equal(sink.values("c"), only([0, 1]))


@pytest.mark.parametrize("step", [3600 * 10**6, -3600 * 10**6])
@pytest.mark.parametrize("skipped", [0, 3])
def test_a_wild_time_fills_nothing(step, skipped):
    order = [*range(5), *range(5 + skipped, 50)]
    times = [index * SIZE + step * (index >= 5) + 10**12 * (index == 30) for index in order]
    sink = received(
        cuda.difi_source(HERE, 0, True), [context(), *map(nth, order, times)], len(order) * SIZE
    )
    assert_array_equal(sink.values("c"), only(order))
    assert tags_of(sink, "rx_time")[5 * SIZE][0] == SECOND + step // 10**6


def test_it_finds_the_stream_again_after_damaged_packets():
    random, source = np.random.default_rng(0), cuda.difi_source(HERE, 0, stream_id=7)
    whole = [nth(index % 150) if index % 10 else context() for index in range(1500)]
    later = 10**11
    packets = [damaged(each, random) for each in whole]
    packets += [
        context(microseconds=later),
        *(nth(index, later + index * SIZE) for index in range(150)),
    ]
    ending = only(range(50, 150)).tobytes()
    received(source, [], 1, lambda: send(source.port(), packets, is_paced=True), ending)
    assert source.rejected_packets() > 100


def test_the_example_replays_a_recording(run, examples, tmp_path):
    CODES.tofile(tmp_path / "a_433.92M_250k.cs16")
    source = cuda.difi_source(HERE, 0)
    command = (
        sys.executable,
        examples / "difi_replay.py",
        "a_433.92M_250k.cs16",
        "--port",
        str(source.port()),
    )
    assert_array_equal(
        received(source, [], len(SAMPLES), lambda: run(*command)).values("c"), SAMPLES
    )
    assert (source.sample_rate(), source.center_freq(), counts_of(source)) == (
        250e3,
        433.92e6,
        (0, 0, 0),
    )
    (tmp_path / "a.pcap").write_text("no")
    assert "no Ethernet capture" in run(*command[:2], "a.pcap", status=2)
