# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.udp_source, and the socket that both network sources use."""

import struct

import numpy as np
import pytest
from datagrams import HERE, counts_of, received, send, waiting_bytes
from gnuradio import blocks, cuda, gr, network
from numpy.testing import assert_array_equal
from recordings import CODES, SAMPLES, tags_of
from streams import Collector, wait_until

DATA = CODES.tobytes()
HEADERS = {
    1: lambda number, _: struct.pack("<Q", number % 2**64),
    2: lambda number, size: struct.pack("<QH6x", number % 2**64, size + 16),
    5: lambda number, _: struct.pack("<20xI40x", number % 2**32),
}


def pieces(size, whole=DATA):
    return [whole[first : first + size] for first in range(0, len(whole), size)]


def numbered(order, size=400, kind=1, first=0):
    return [HEADERS[kind](first + index, size) + pieces(size)[index] for index in order]


@pytest.mark.parametrize("kind", [0, 1])
def test_it_receives_the_stock_sink(kind):
    """With a header of kind 2 the stock sink overruns its own memory."""
    source, graph = cuda.udp_source(HERE, 0, header_type=kind), gr.top_block()
    sink = network.udp_sink(8, 1, HERE, source.port(), kind, 800 + 8 * kind, True)
    graph.connect(blocks.vector_source_c(SAMPLES), sink)
    assert_array_equal(received(source, [], 4000, graph.run).values("c")[:4000], SAMPLES[:4000])
    assert counts_of(source) == (0, 0, 0)


@pytest.mark.parametrize("fills", [False, True])
@pytest.mark.parametrize("kind", HEADERS)
def test_lost_reordered_and_repeated_packets_as_the_numbers_wrap(kind, fills):
    order = [1, 0, 2, 2, *range(6, 20), 22, 21, 20, 3 + 20, 19, *range(24, 50)]
    source = cuda.udp_source(HERE, 0, "cs16", kind, fill_gaps=fills)
    expected = SAMPLES.copy()
    expected[300:600] = 0
    expected = expected if fills else np.delete(expected, range(300, 600))
    sink = received(source, numbered(order, kind=kind, first=-10), len(expected))
    assert_array_equal(sink.values("c"), expected)
    assert (tags_of(sink, "lost_samples"), counts_of(source)) == ({300: 300}, (3, 300, 2))


@pytest.mark.parametrize("size", [3, 401, 1470])
def test_a_sample_may_span_packets(size):
    packets = pieces(size, DATA[: 100 * size])
    count = len(b"".join(packets)) // 4
    assert_array_equal(
        received(cuda.udp_source(HERE, 0, "cs16"), packets, count).values("c"), SAMPLES[:count]
    )


def test_i_and_q_stay_in_step_over_a_loss_within_a_sample():
    expected = SAMPLES[: 40 * 401 // 4].copy()
    expected[401 * 3 // 4 : 401 * 5 // 4 + 1] = 0
    packets = numbered([0, 1, 2, *range(5, 40)], 401)
    sink = received(cuda.udp_source(HERE, 0, "cs16", 1, 0, True), packets, len(expected))
    assert_array_equal(sink.values("c"), expected)


@pytest.mark.parametrize(("size", "strays"), [(0, [b"12"]), (400, [b"12345", bytes(800)])])
def test_a_stray_packet_does_not_shift_the_rest(size, strays):
    packets = [*pieces(400)[:5], *strays, *pieces(400)[5:]]
    assert_array_equal(
        received(cuda.udp_source(HERE, 0, "cs16", 0, size), packets, 5000).values("c"), SAMPLES
    )


@pytest.mark.parametrize("jump", [5000, 2**60, -1000])
def test_one_wild_number_is_rejected_and_a_new_count_is_a_break(jump):
    packets = [*numbered(range(5)), *numbered([40], first=jump), *numbered(range(5, 45))]
    packets += numbered(range(45, 50), first=2**50)
    source = cuda.udp_source(HERE, 0, "cs16", 1, 0, True)
    sink = received(source, packets, 5000)
    assert_array_equal(sink.values("c"), SAMPLES)
    assert (tags_of(sink, "lost_samples"), counts_of(source)) == ({4500: 0}, (0, 0, 1))


def test_packets_that_the_system_dropped_are_counted_with_no_header():
    source, packet = cuda.udp_source(HERE, 0, "cs8", fill_gaps=True), b"\1" * 60_000
    sent, before = 0, -1
    while before != (before := waiting_bytes(source.port())):  # until one more adds nothing
        send(source.port(), [packet])
        sent += 1
        if sent > 500:
            pytest.skip("net.core.rmem_max is too large to fill")
    sink = received(
        source, [], 30_000 * (sent + 1), lambda: send(source.port(), [packet], is_paced=True)
    )
    assert counts_of(source) == (1, 30_000, 0)
    assert tags_of(sink, "lost_samples") == {30_000 * (sent - 1): 30_000}


def test_it_takes_one_hosts_packets():
    source = cuda.udp_source(HERE, 0, "cs16")
    send(source.port(), pieces(400)[:5])
    send(source.port(), [bytes(400)], "127.0.0.2")
    assert_array_equal(received(source, pieces(400)[5:], 5000).values("c"), SAMPLES)
    assert source.rejected_packets() == 1


def test_it_frees_its_port_as_it_stops_and_binds_again():
    source = cuda.udp_source(HERE, 0, "cs16", 1)
    port = source.port()
    assert waiting_bytes(port) == 0  # so it is bound to that address, and not to all
    with pytest.raises(RuntimeError, match=f"port {port} failed: Address already in use"):
        cuda.udp_source(HERE, port)
    for _ in range(2):
        sink = received(source, [], 5000, lambda: send(port, numbered(range(50))))
        assert_array_equal(sink.values("c"), SAMPLES)
        assert (source.port(), waiting_bytes(port)) == (port, None)


def test_an_unlock_is_tagged_as_a_break():
    source, sink, graph = cuda.udp_source(HERE, 0, "cs16", 1), Collector(8), gr.top_block()
    graph.connect(source, sink)
    graph.start()
    for first in 0, 10:
        send(source.port(), numbered(range(first, first + 10)))
        wait_until(lambda due=100 * (first + 10): sink.count == due)
        graph.lock()
        graph.unlock()
    graph.stop()
    graph.wait()
    assert list(tags_of(sink, "lost_samples").values()) == [0]


def test_a_paused_flowgraph_loses_nothing():
    source, sink = cuda.udp_source(HERE, 0, "cs16"), blocks.vector_sink_c()
    graph, gate = gr.top_block(), cuda.throttle(8, 1)
    source.set_max_output_buffer(4096)
    graph.connect(source, gate, sink)
    graph.start()
    send(source.port(), [DATA] * 120, is_paced=True)
    gate.set_sample_rate(1e12)
    wait_until(lambda: sink.nitems_read(0) == 120 * len(SAMPLES))
    graph.stop()
    graph.wait()
    assert_array_equal(sink.data(), np.tile(SAMPLES, 120))
