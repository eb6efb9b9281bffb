#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""The bit error rate of QPSK with root raised cosine pulses in Gaussian noise, beside theory.

Only the counts of errors leave the GPU. Each rate comes with its 99% confidence interval.
"""

import argparse
import math
import os
import sys
import threading
import time
from typing import Any

import numpy as np
from gnuradio import analog, blocks, channels, cuda, digital, filter, gr

QPSK = digital.constellation_qpsk()
SAMPLES_PER_SYMBOL = 2
PULSE = np.array(filter.firdes.root_raised_cosine(1, SAMPLES_PER_SYMBOL, 1, 0.35, 45))
PULSE /= np.linalg.norm(PULSE)
# The channel's interpolator is 3 samples early. A leading 0 makes the delay whole symbols.
MATCHED = [0, *PULSE]
DELAY = (len(PULSE) - 3) // SAMPLES_PER_SYMBOL
BITS_PER_COUNT = 2**17


def find(name: str, modules: list[Any]) -> Any:
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def add_link(graph: Any, modules: list[Any], decibels: float, seed: int, counts: int) -> Any:
    """Returns the sink of the counts of errors. The blocks are those of `modules`."""

    def block(name: str, *arguments: Any) -> Any:
        return find(name, modules)(*arguments)

    bit_energy = abs(QPSK.points()[0]) ** 2 / 2
    noise_voltage = math.sqrt(bit_energy / 10 ** (decibels / 10))
    wrong_bits, sink = block("xor_bb"), blocks.vector_sink_f()
    # A head after the sums would end the run only once they had filled their buffer.
    length = block("head", gr.sizeof_char, counts * BITS_PER_COUNT // 2)
    graph.connect(block("random_uniform_source_b", 0, 4, seed), length, (wrong_bits, 1))
    graph.connect(
        block("random_uniform_source_b", 0, 4, seed),  # the same bits, two to a symbol
        block("constellation_encoder_bc", QPSK),
        block("interp_fir_filter_ccf", SAMPLES_PER_SYMBOL, PULSE),
        block("channel_model", noise_voltage, 0, 1, [1], seed + 1),
        block("fir_filter_ccf", SAMPLES_PER_SYMBOL, MATCHED),
        block("constellation_decoder_cb", QPSK),
        block("skiphead", gr.sizeof_char, DELAY),
        wrong_bits,
        block("chunks_to_symbols_bf", [0, 1, 1, 2]),
        block("integrate_ff", BITS_PER_COUNT // 2),
        sink,
    )
    return sink


def theory(decibels: float) -> float:
    return math.erfc(10 ** (decibels / 20)) / 2


def simulate(decibels: int, expected_errors: int, seed: int) -> tuple[int, int]:
    """Returns the errors and the bits."""
    counts = math.ceil(expected_errors / theory(decibels) / BITS_PER_COUNT)
    graph = gr.top_block()
    sink = add_link(graph, [cuda], decibels, seed, counts)
    graph.start()
    waiter = threading.Thread(target=graph.wait)
    waiter.start()
    try:
        while waiter.is_alive():
            done = sink.data()
            if sys.stderr.isatty():
                line = f"{decibels} dB: {len(done) / counts:4.0%}, {sum(done):.0f} errors"
                print(line, end="\x1b[K\r", file=sys.stderr, flush=True)
            waiter.join(0.25)
    finally:
        graph.stop()
    cuda.check_errors()
    return round(sum(sink.data())), len(sink.data()) * BITS_PER_COUNT


def interval(errors: int, bits: int) -> tuple[float, float]:
    """Wilson's."""
    z_squared = 2.576**2
    spread = math.sqrt(z_squared * (errors * (1 - errors / bits) + z_squared / 4))
    middle, total = errors + z_squared / 2, bits + z_squared
    return (middle - spread) / total, (middle + spread) / total


def plot(rates: list[float]) -> None:
    """`rates` has one for each dB from 0 on."""
    per_decibel, per_decade = 6, 3

    def row_of(rate: float) -> int:
        return round(-per_decade * math.log10(rate))

    width = per_decibel * (len(rates) - 1) + 1
    marks = {(row_of(theory(x / per_decibel)), x): "." for x in range(width)}
    marks |= {(row_of(rate), per_decibel * x): "o" for x, rate in enumerate(rates) if rate}
    print("\nBit error rate:  o simulated  . theory")
    for row in range(per_decade, max(marks)[0] + 1):
        label = "" if row % per_decade else f"1e-{row // per_decade}"
        print(f"{label:>6} |", "".join(marks.get((row, x), " ") for x in range(width)).rstrip())
    print(f"{'+':>8}{'-' * (width + 1)}")
    print(" " * 8, "".join(f"{x:<{per_decibel}}" for x in range(len(rates))) + "Eb/N0, dB")


def speed(modules: list[Any], links: int, seconds: float) -> float:
    """The bits a second of several links at once."""
    graph = gr.top_block()
    sinks = [add_link(graph, modules, 4, 1 + 2 * each, 2**40) for each in range(links)]

    def reading_after(wait: float) -> Any:
        time.sleep(wait)
        return np.array([sum(sink.nitems_read(0) for sink in sinks), time.perf_counter()])

    graph.start()
    try:
        counts, elapsed = -reading_after(seconds / 2) + reading_after(seconds)
    finally:
        graph.stop()
        graph.wait()
    cuda.check_errors()
    return float(BITS_PER_COUNT * counts / elapsed)


def compare_speeds(seconds: float) -> None:
    cores = len(os.sched_getaffinity(0))
    stock_modules = [analog, blocks, channels, digital, filter]
    ours = speed([cuda], 1, seconds)
    print(f"GPU blocks: bits_a_second={ours:.3g}")
    # One link has a thread for each block, but its slowest block leaves cores idle.
    for links in sorted({1, math.ceil(cores / 3), cores}):
        stock = speed(stock_modules, links, seconds)
        ratio = ours / stock if stock else math.inf
        print(f"Stock blocks: bits_a_second={stock:.3g} {links=} {cores=} {ratio=:.4g}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--up-to",
    type=int,
    choices=range(15),
    default=12 if cuda.backend() == "cuda" else 7,
    metavar="DB",
    help="the last Eb/N0 (default: 12 on a GPU, else 7)",
)
parser.add_argument("--errors", type=int, default=400, help="to expect at each point, at least")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument(
    "--race",
    type=float,
    metavar="SECONDS",
    help="only time the link, and then the same in stock blocks, alone and in copies on all cores",
)
arguments = parser.parse_args()
if arguments.errors < 1 or not 0 < arguments.seed < 2**24:
    parser.error("--errors must be above 0, and --seed from 1 to 16777215")

if arguments.race:
    compare_speeds(arguments.race)
else:
    measured = []
    for point in range(arguments.up_to + 1):
        errors, bits = simulate(point, arguments.errors, 32 * arguments.seed + 2 * point)
        low, high = interval(errors, bits)
        measured.append(errors / bits)
        print(
            f"dB={point:<2} rate={errors / bits:.3e} low={low:.3e} high={high:.3e} "
            f"theory={theory(point):.3e} errors={errors} bits={bits}",
            flush=True,
        )
    plot(measured)
