# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints, as JSON, the rates or the delays of whole receivers, and those of the stock blocks.

gr_cuda_bench puts timing.py before this text, and SIGNALS, the text of catalog/common/signals.py.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from gnuradio import analog, blocks, cuda, digital, fec, filter, gr
from gnuradio.filter import pfb

if TYPE_CHECKING:
    from timing import items_a_second

SIGNALS: str
SCOPE: dict[str, Any] = {}
exec(SIGNALS, SCOPE)  # noqa: F821

SPS, ROLLOFF, BANDWIDTH, FRAME_BITS = 4, 0.35, 0.01, 256
CHANNELS = 256 if cuda.backend() == "cuda" else 4
# More would take all of Linux's 4096 segments of shared memory. The other channels are dropped.
MOST_STOCK_RECEIVERS = 64
SAMPLE_SIZE = gr.sizeof_gr_complex


def signal(count: int, seed: int = 0) -> Any:
    """BPSK at an Es/N0 of 10 dB."""
    return SCOPE["received"](count, 2, SPS, 0.01, matched=False, seed=seed)


def band(count: int) -> Any:
    """Such a signal in each channel."""
    spectra = [np.fft.fftshift(np.fft.fft(signal(count, seed))) for seed in range(CHANNELS)]
    bins = np.roll(np.concatenate(spectra), -count // 2)
    return (np.fft.ifft(bins) * CHANNELS).astype("F")


def receiver(on_gpu: bool, **channels: int) -> list[Any]:
    def make(module: Any, name: str, *arguments: Any) -> Any:
        return getattr(cuda if on_gpu else module, name)(*arguments, **channels)

    coding = cuda if on_gpu else fec
    code = coding.cc_decoder.make(FRAME_BITS, 7, 2, [79, 109], 0, -1, fec.CC_STREAMING)
    return [
        make(analog, "agc_cc", BANDWIDTH),
        make(digital, "fll_band_edge_cc", SPS, ROLLOFF, 44, BANDWIDTH),
        make(filter, "fir_filter_ccf", 1, filter.firdes.root_raised_cosine(1, SPS, 1, ROLLOFF, 45)),
        make(digital, "symbol_sync_cc", digital.TED_GARDNER, SPS, BANDWIDTH, 1, 1, 0.05),
        make(digital, "costas_loop_cc", BANDWIDTH, 2),
        (cuda if on_gpu else blocks).complex_to_real(*channels.values()),
        make(fec, "extended_decoder", code, None),
    ]


def rate(on_gpu: bool, channels: int, seconds: float) -> float:
    """Of input samples, from host memory, counted by the bits that come back to it."""
    pattern = signal(2**17) if channels == 1 else band(2**12)
    graph = gr.top_block()
    source = cuda.cuda_python._resident_source(False, SAMPLE_SIZE, bytes(pattern))
    taps = filter.firdes.low_pass(1, channels, 0.4, 0.2)
    sink = blocks.null_sink(channels if on_gpu else 1)
    if channels == 1:
        graph.connect(source, *receiver(on_gpu), sink)
    elif on_gpu:
        split = cuda.channelizer_ccf(channels, taps)
        graph.connect(source, split, *receiver(True, channels=channels), sink)
    else:
        graph.connect(source, split := pfb.channelizer_ccf(channels, taps))
        dropped = blocks.null_sink(SAMPLE_SIZE)
        for port in range(min(channels, MOST_STOCK_RECEIVERS)):
            graph.connect((split, port), *receiver(False), blocks.null_sink(1) if port else sink)
        for port in range(MOST_STOCK_RECEIVERS, channels):
            graph.connect((split, port), (dropped, port - MOST_STOCK_RECEIVERS))

    # In the warm-up the calls grow, and the loops learn their own.
    bits = items_a_second(graph, sink, 4 * seconds, seconds)
    cuda.check_errors()
    return bits * channels * 2 * SPS


class Radio(gr.sync_block):  # type: ignore[misc]
    """Gives 48 kS/s in bursts of 10 ms, and notes when."""

    BURST = 480

    def __init__(self, seconds: float) -> None:
        super().__init__("radio", None, [np.complex64])
        self.set_output_multiple(self.BURST)
        self.bursts = signal(self.BURST * round(100 * seconds)).reshape(-1, self.BURST)
        self.times: list[float] = []

    def work(self, _inputs: Any, outputs: Any) -> int:
        if len(self.times) == len(self.bursts):
            return -1
        time.sleep(0.01)
        outputs[0][: self.BURST] = self.bursts[len(self.times)]
        self.times.append(time.perf_counter())
        return self.BURST


class Listener(gr.sync_block):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("listener", [np.uint8], None)
        self.times: list[float] = []

    def work(self, inputs: Any, _outputs: Any) -> int:
        self.times += [time.perf_counter()] * len(inputs[0])
        return len(inputs[0])


def delay(on_gpu: bool, seconds: float) -> float:
    """The mean time from a bit's samples to the bit. Most of it is the decoder's frame."""
    graph, radio, listener = gr.top_block(), Radio(max(seconds, 0.3)), Listener()
    graph.connect(radio, *receiver(on_gpu), listener)
    graph.run()
    cuda.check_errors()
    sent = np.repeat(radio.times, Radio.BURST // (2 * SPS))[: len(listener.times)]
    return float(np.mean(listener.times - sent))


def measure(what: str, seconds: float) -> list[tuple[str, float, float, str]]:
    def row(name: str, figure: Callable[..., float], *more: float) -> tuple[str, float, float, str]:
        return name, figure(True, *more), figure(False, *more), "the stock blocks"

    if what == "delay":
        return [row("A receiver's delay at 48 kS/s", delay, 2 * seconds)]
    return [
        row("AGC, FLL, filter, clock, Costas, Viterbi", rate, 1, seconds),
        row(f"Likewise, {CHANNELS} channels", rate, CHANNELS, seconds),
    ]


print(json.dumps(measure(sys.argv[1], float(sys.argv[2]))))
