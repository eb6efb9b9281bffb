#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Classifies frames of a signal with PyTorch, which reads them where they lie in the ring.

It trains a small network on made-up frames, runs a flowgraph that sends KIND under as much
noise, and prints the share of the frames that got each label.
"""

import argparse
from typing import Any

import numpy as np
import torch
from gnuradio import analog, blocks, cuda, gr

KINDS = ("noise", "tone", "bpsk")
FRAME = 256
FRAMES = 1000
SYMBOL = 8


def features(frames: torch.Tensor) -> torch.Tensor:
    """The strongest bins in order, which do not depend on the carrier's frequency."""
    power = torch.fft.fft(frames).abs().square()
    return (power / power.mean(1, keepdim=True)).topk(32).values.log()


def trained_network(device: str) -> Any:
    torch.manual_seed(0)
    count = 600
    labels = torch.arange(count) % len(KINDS)
    carriers = torch.exp(2j * torch.pi * torch.rand(count, 1) * torch.arange(FRAME))
    symbols = torch.randn(count, FRAME // SYMBOL).sign().repeat_interleave(SYMBOL, 1)
    envelopes = (labels == 1)[:, None] + (labels == 2)[:, None] * symbols
    inputs = features(envelopes * carriers + torch.randn(count, FRAME, dtype=torch.complex64))
    network = torch.nn.Sequential(
        torch.nn.Linear(32, 16), torch.nn.Tanh(), torch.nn.Linear(16, len(KINDS))
    )
    optimizer = torch.optim.Adam(network.parameters(), 0.02)
    for _ in range(200):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(network(inputs), labels).backward()
        optimizer.step()
    return network.requires_grad_(False).to(device)


class Classifier(cuda.sync_block):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("classifier", [(np.complex64, FRAME)], [np.int32])
        self.network = trained_network(cuda.backend())

    def work(self, input_items: list[Any], output_items: list[Any]) -> int:
        frames, labels = torch.from_dlpack(input_items[0]), torch.from_dlpack(output_items[0])
        labels[:] = self.network(features(frames)).argmax(1)
        return len(labels)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kind", choices=KINDS)
envelope = {"noise": [0], "tone": [1], "bpsk": np.random.default_rng(1).choice([-1, 1], 9973)}

received = cuda.add_cc()
labels = blocks.vector_sink_i()
graph = gr.top_block()
graph.connect(
    cuda.vector_source_c(list(envelope[parser.parse_args().kind]), repeat=True),
    cuda.repeat(gr.sizeof_gr_complex, SYMBOL),
    cuda.rotator_cc(0.7),
    (received, 0),
)
graph.connect(cuda.noise_source_c(analog.GR_GAUSSIAN, 1.0, seed=1), (received, 1))
graph.connect(
    received,
    cuda.stream_to_vector(gr.sizeof_gr_complex, FRAME),
    cuda.head(FRAME * gr.sizeof_gr_complex, FRAMES),
    Classifier(),
    labels,
)
graph.run()
cuda.check_errors()
print(*(f"{kind}={labels.data().count(label) / FRAMES}" for label, kind in enumerate(KINDS)))
