# SPDX-License-Identifier: GPL-3.0-or-later
"""Sends packets to a network source, on the loopback address alone."""

import socket
from pathlib import Path

from gnuradio import cuda, gr
from streams import Collector, wait_until

HERE = "127.0.0.1"


def waiting_bytes(port):
    """In the socket at that port. None if there is none."""
    rows = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
    queues = [row[4] for row in rows if row[1] == f"0100007F:{port:04X}"]
    return int(queues[0].partition(":")[2], 16) if queues else None


def send(port, packets, source=HERE, is_paced=False):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.bind((source, 0))
        for index, packet in enumerate(packets):
            if is_paced and index % 8 == 0:
                wait_until(lambda: waiting_bytes(port) == 0)
            sender.sendto(packet, (HERE, port))


def received(source, packets, count, act=None, ending=b""):
    """A Collector with `count` samples or more, and with the bytes of `ending` last.

    The packets wait in the socket as it starts, so no pause of the test can part them. `act` is
    called once it runs.
    """
    graph, sink = gr.top_block(), Collector(8)
    graph.connect(source, sink)
    send(source.port(), packets)
    graph.start()
    try:
        if act:
            act()
        wait_until(lambda: sink.count >= count and b"".join(sink.pieces).endswith(ending))
    finally:
        graph.stop()
        graph.wait()
    cuda.check_errors()
    return sink


def counts_of(source):
    return source.lost_packets(), source.lost_samples(), source.rejected_packets()
