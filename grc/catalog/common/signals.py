# SPDX-License-Identifier: GPL-3.0-or-later
"""Seeded signals that a receiver's loops can lock to. Each ends where it begins.

gr_cuda_bench holds this file's text, so it imports nothing from the catalog.
"""

from typing import Any

import numpy as np

Array = Any


def noise(count: int, power: float, seed: int = 0) -> Array:
    parts = np.random.default_rng([seed, 1]).standard_normal(2 * count)
    return parts.view(complex) * np.sqrt(power / 2)


def psk(count: int, order: int, seed: int = 0) -> Array:
    """Points where a Costas loop leaves them. An order of 1 gives a carrier."""
    points = np.random.default_rng([seed, 2]).integers(order, size=count) + (order > 2) / 2
    return np.exp(2j * np.pi * points / order)


def shaped(symbols: Array, count: int, root: bool = False, rolloff: float = 0.35) -> Array:
    """`count` samples of the symbols in raised cosine pulses, or in their roots."""
    bins = np.fft.fftfreq(count, 1 / count).round().astype(int)
    past_flat = (np.abs(bins) / len(symbols) - (1 - rolloff) / 2) / rolloff
    gain = np.cos(np.pi / 2 * past_flat.clip(0, 1)) ** (1 if root else 2)
    return np.fft.ifft(np.fft.fft(symbols)[bins % len(symbols)] * gain) * count / len(symbols)


def received(
    count: int,
    order: int = 4,
    sps: float = 1,
    frequency: float = 0,
    es_n0_db: float = 10,
    matched: bool = True,
    seed: int = 0,
) -> Array:
    """PSK of unit power in noise, `frequency` radians a sample off, behind its matched filter."""
    symbols = psk(max(round(count / sps), 1), order, seed)
    power = 10 ** (-es_n0_db / 10)
    if sps == 1 or count < 2 * sps:
        values = np.resize(symbols, count) + noise(count, power, seed)
    elif matched:
        values = shaped(symbols + noise(len(symbols), power, seed), count)
    else:
        values = shaped(symbols, count, root=True) + noise(count, power * sps, seed)
    turns = round(frequency * count / (2 * np.pi))
    return (values * np.exp(2j * np.pi * turns * np.arange(count) / max(count, 1))).astype("F")


def like(values: Array, signal: Array) -> Array:
    """`signal`, or its real part if `values` are real."""
    return signal if np.iscomplexobj(values) else np.ascontiguousarray(signal.real)
