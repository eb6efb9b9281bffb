#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Splits a job over two processes, each with its own GPU, by way of ZeroMQ.

The first cuts a narrow channel out of a wide band, so that little crosses the socket. The
second finds the tone in it, and prints its frequency. Across machines, bind to a real address.
"""

import argparse
import multiprocessing
import os
from multiprocessing.connection import Connection

import numpy as np
from gnuradio import analog, blocks, cuda, gr, zeromq
from gnuradio.fft import window
from gnuradio.filter import firdes

RATE = 10e6
CHANNEL = 2e6
TONE = 2.125e6
DECIMATION = 10
BINS = 1024


def choose_gpu(device: int) -> None:
    """The same as `device` under [cuda_buffer] in the config file. The first block reads it."""
    os.environ["GR_CONF_CUDA_BUFFER_DEVICE"] = str(device)


def send_channel(device: int, parent: Connection) -> None:
    choose_gpu(device)
    taps = firdes.low_pass(1, RATE, 400e3, 100e3)
    band = cuda.add_cc()
    socket = zeromq.push_sink(gr.sizeof_gr_complex, 1, "tcp://127.0.0.1:*", 100, False, 4)
    graph = gr.top_block()
    graph.connect(cuda.sig_source_c(RATE, analog.GR_COS_WAVE, TONE, 0.1), (band, 0))
    graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1), (band, 1))
    graph.connect(band, cuda.freq_xlating_fir_filter_ccf(DECIMATION, taps, CHANNEL, RATE), socket)
    graph.start()
    parent.send(socket.last_endpoint())
    parent.poll(None)  # until the other end is closed
    graph.stop()
    graph.wait()
    cuda.check_errors()


def find_tone(device: int, address: str) -> float:
    choose_gpu(device)
    spectrum = blocks.vector_sink_f(BINS)
    graph = gr.top_block()
    graph.connect(
        zeromq.pull_source(gr.sizeof_gr_complex, 1, address),
        cuda.power_spectrum(BINS, window.hann(BINS), averages=100),
        cuda.head(BINS * gr.sizeof_float, 1),
        spectrum,
    )
    graph.run()
    cuda.check_errors()
    return CHANNEL + (int(np.argmax(spectrum.data())) / BINS - 0.5) * RATE / DECIMATION


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devices", type=int, nargs=2, default=[0, 0], metavar="GPU")
    first, second = parser.parse_args().devices
    processes = multiprocessing.get_context("spawn")  # CUDA does not survive a fork
    here, there = processes.Pipe()
    sender = processes.Process(target=send_channel, args=(first, there))
    sender.start()
    there.close()
    with here:
        print(f"tone={find_tone(second, here.recv())}")
    sender.join()
    raise SystemExit(sender.exitcode)


if __name__ == "__main__":
    main()
