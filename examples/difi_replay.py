#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Sends a recording, or the UDP packets of a .pcap capture, once through as DIFI.

So cuda.difi_source("127.0.0.1", 4991) can be tried without a radio. Start that first.
"""

import argparse
import socket
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import cuda, gr

PACKET_SAMPLES = 360  # of 16 bits, which fit an Ethernet frame
CONTEXT_EVERY = 100  # data packets
DATA, CONTEXT = 0x18E, 0x49E  # the header's first bits: with a class, POSIX time and picoseconds
DIFI_OUI = 0x6A621E


class Link:
    def __init__(self, address: str, port: int) -> None:
        self.socket = socket.socket(
            socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM
        )
        self.place = address, port
        self.start: float | None = None

    def send(self, packet: bytes, seconds: float) -> None:
        """No sooner than `seconds` after the first."""
        self.start = self.start or time.monotonic()
        time.sleep(max(self.start + seconds - time.monotonic(), 0))
        self.socket.sendto(packet, self.place)


class DifiSender(gr.sync_block):  # type: ignore[misc]
    def __init__(self, link: Link, rate: float, center: float) -> None:
        super().__init__("difi_sender", [np.complex64], None)
        self.link, self.rate, self.center = link, rate, center
        self.epoch = int(time.time())
        self.counts = {DATA: 0, CONTEXT: 0}

    def send(self, kind: int, body: bytes) -> None:
        picoseconds = round(self.nitems_read(0) * 10**12 / self.rate)
        seconds, fraction = divmod(picoseconds, 10**12)
        word = kind << 20 | self.counts[kind] % 16 << 16 | 7 + len(body) // 4
        header = struct.pack(
            ">5IQ", word, 0, DIFI_OUI, kind == CONTEXT, self.epoch + seconds, fraction
        )
        self.counts[kind] += 1
        self.link.send(header + body, picoseconds / 1e12)

    def context(self) -> bytes:
        """The fields' indicator, the IF, the bandwidth, the centre, the rate and the format."""
        rate, center = round(self.rate * 2**20), round(self.center * 2**20)
        return struct.pack(">IIq8xq16xq16xI4x", 0xFBB98000, 100, rate, center, rate, 0xA00003CF)

    def work(self, inputs: Any, _outputs: Any) -> int:
        if self.counts[DATA] % CONTEXT_EVERY == 0:
            self.send(CONTEXT, self.context())
        samples = inputs[0][:PACKET_SAMPLES]
        codes = np.clip(np.rint(32768 * samples.view(np.float32)), -32768, 32767)
        self.send(DATA, codes.astype(">i2").tobytes())
        return len(samples)


def captured_packets(path: Path) -> Iterator[tuple[bytes, float]]:
    """The payloads and times of UDP over IPv4 and Ethernet, as `tcpdump -w` saves them."""
    with path.open("rb") as file:
        start = file.read(24)
        if start[:4] != b"\xd4\xc3\xb2\xa1" or start[20:] != b"\1\0\0\0":
            raise ValueError(f"{path} is no Ethernet capture in pcap's form: try editcap -F pcap")
        while record := file.read(16):
            seconds, microseconds, size, sent = struct.unpack("<4I", record.ljust(16, b"\xff"))
            frame = file.read(min(size, 1 << 18))
            if len(frame) != sent:
                raise ValueError(f"{path} has a packet that is cut short")
            if frame[12:14] == b"\x08\0" and frame[23:24] == bytes([socket.IPPROTO_UDP]):
                yield frame[14 + 4 * (frame[14] & 15) + 8 :], seconds + microseconds / 1e6


def replay(given: argparse.Namespace) -> None:
    link = Link(given.address, given.port)
    if given.file.suffix.lower() in (".pcap", ".pcapng"):
        first = None
        for packet, seconds in captured_packets(given.file):
            first = first or seconds
            link.send(packet, seconds - first)
        return
    source = cuda.recording_source(given.file, given.format, given.rate, given.center)
    if not source.sample_rate():
        raise ValueError(f"the rate of {given.file} is unknown: give --rate")
    graph, sender = gr.top_block(), DifiSender(link, source.sample_rate(), source.center_freq())
    graph.connect(source, sender)
    graph.run()
    cuda.check_errors()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--address", default="127.0.0.1", help="to send to (default: this machine)")
    parser.add_argument("--port", type=int, default=4991)
    parser.add_argument("--format", default="", help="of a recording, if its name does not say")
    parser.add_argument("--rate", type=float, help="likewise, in hertz")
    parser.add_argument("--center", type=float, help="likewise")
    try:
        replay(parser.parse_args())
    except (OSError, ValueError, RuntimeError, OverflowError) as cause:
        parser.error(str(cause))


if __name__ == "__main__":
    main()
