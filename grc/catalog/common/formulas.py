# SPDX-License-Identifier: GPL-3.0-or-later
"""What the blocks should give, in float64."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .values import Array


def wide(values: Array) -> Array:
    return np.asarray(values).astype(np.result_type(np.asarray(values), np.float64))


def frames_of(values: Array, size: int) -> Array:
    return wide(values[: len(values) // size * size]).reshape(-1, size)


def integrated(values: Array, decim: int, vlen: int) -> Array:
    return frames_of(values, decim * vlen).reshape(-1, decim, vlen).sum(1).ravel()


def filtered(items: Array, taps: Array, first: int, step: int) -> Array:
    """Outputs first, first + step... of the convolution of each column."""
    if len(taps) > 16 * step:
        size = 1 << (len(items) + len(taps)).bit_length()
        spectra = np.fft.fft(items, size, axis=0) * np.fft.fft(taps, size)[:, None]
        whole = np.fft.ifft(spectra, axis=0)[first : len(items) : step]
        return whole if np.iscomplexobj(items) or np.iscomplexobj(taps) else whole.real
    padded = np.pad(items, ((len(taps), 0), (0, 0)))
    return sliding_window_view(padded, len(taps), axis=0)[first + 1 :: step] @ taps[::-1]


def resampled(
    values: Array,
    taps: Array,
    interpolation: int = 1,
    decimation: int = 1,
    channels: int = 1,
    on_zeros: bool = True,
) -> Array:
    items = frames_of(values, channels)
    taps = np.pad(wide(taps), (0, -len(taps) % interpolation))
    start = 0 if on_zeros else len(taps) // interpolation - 1
    count = len(items) * interpolation // decimation
    if not on_zeros:  # the stock resampler, whose last window may end one item past the stream
        reach = max(1, start + 2 * decimation // interpolation)
        count = -(-max(len(items) - reach + 1, 0) * interpolation // decimation)
        items = np.pad(items, ((0, 1), (0, 0)))
    result = np.zeros((count, channels), np.result_type(items, taps))
    for output in range(min(interpolation, count)):
        first, phase = divmod(output * decimation, interpolation)
        part = result[output::interpolation]
        part[:] = filtered(items, taps[phase::interpolation], start + first, decimation)[
            : len(part)
        ]
    return result.ravel()


def tone(turns_per_sample: float, numbers: Array) -> Array:
    return np.exp(2j * np.pi * (turns_per_sample * numbers % 1))


def translated(values: Array, taps: Array, decimation: int, turns: float) -> Array:
    mixer = tone(-turns, np.arange(len(values)) + (len(taps) - 1) / 2)
    return resampled(values * mixer, taps, 1, decimation)


def channelized(values: Array, taps: Array, channels: int, hop: int) -> Array:
    length = -(-len(taps) // channels) * channels
    count = len(values) // hop
    windows = sliding_window_view(np.pad(wide(values), (length, 0)), length)[hop::hop]
    weights = np.pad(wide(taps), (0, length - len(taps)))[::-1].reshape(-1, channels)
    folded = np.einsum("trc,rc->tc", windows.reshape(count, *weights.shape), weights)
    delays = (np.arange(count) + 2) * hop + 1
    turns = np.outer(delays, np.arange(channels)) % channels
    return (np.fft.fft(folded) * tone(-1 / channels, np.arange(channels))[turns]).ravel()


def transformed(values: Array, size: int, forward: bool, window: Array, shift: bool) -> Array:
    frames = frames_of(values, size) * (wide(window) if len(window) else 1)
    if forward:
        return np.roll(np.fft.fft(frames), shift * (size // 2), axis=1).ravel()
    return size * np.fft.ifft(np.roll(frames, -shift * (size // 2), axis=1)).ravel()


def mean_power(
    values: Array,
    size: int,
    window: Array = (),
    overlap: int = 0,
    averages: int = 1,
    shift: bool = True,
) -> Array:
    if len(values) < size:
        return np.zeros(0)
    frames = sliding_window_view(values, size)[:: size - overlap]
    frames = frames[: len(frames) // averages * averages]
    spectra = transformed(frames.ravel(), size, True, window, shift)
    power = np.abs(spectra / (np.sum(wide(window)) or size)) ** 2
    return power.reshape(-1, averages, size).mean(axis=1).ravel()


def one_pole(values: Array, pole: float, taps: Array, channels: int = 1) -> Array:
    """The recursion as a convolution, as far back as the stream or its memory goes."""
    memory = 1 if pole == 0 else 1 + int(-30 / np.log(abs(pole)))
    response = np.convolve(pole ** np.arange(min(memory, len(values) // channels + 1)), taps)
    return resampled(values, response, channels=channels)


def deemphasized(values: Array, fs: float, tau: float, channels: int = 1) -> Array:
    k = np.tan(1 / (2 * fs * tau))
    return one_pole(values, (1 - k) / (1 + k), [k / (1 + k)] * 2, channels)


def demodulated(values: Array, gain: float, channels: int = 1) -> Array:
    items = frames_of(values, channels)
    steps = gain * np.angle(items[1:] * items[:-1].conj() + 0j)  # which makes -0 into 0
    return np.concatenate([np.zeros_like(items[:1].real), steps]).ravel()


def polar(values: Array) -> tuple[Array, Array]:
    return np.abs(wide(values)), np.angle(wide(values))
