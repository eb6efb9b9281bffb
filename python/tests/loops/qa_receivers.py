# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole receivers: real satellites, bursts in noise, and error rates beside the stock chain's."""

import sys
import wave
from functools import reduce

import numpy as np
import pytest
from catalog.common.signals import noise, psk, shaped
from gnuradio import analog, blocks, cuda, digital, fec, filter
from loops import run_loop, swept
from streams import in_line

SPS = 3
CALL = 150_000
MATCHED = filter.firdes.root_raised_cosine(1, SPS, 1, 0.35, 33)


def field_product(a, b):
    """In CCSDS's field of 256."""
    product = 0
    for bit in range(7, -1, -1):
        product = product << 1 ^ (0x187 if product & 128 else 0) ^ (a if b >> bit & 1 else 0)
    return product


def is_code_word(word):
    """Whether it is 0 at each of the generator's roots, which are α^(11 n) from n = 112 on."""
    step = reduce(field_product, [2] * 11)
    root = reduce(field_product, [step] * 112)
    for _ in range(32):
        if reduce(lambda value, byte, x=root: field_product(value, x) ^ byte, word):
            return False
        root = field_product(root, step)
    return True


@pytest.fixture
def whole_frames(run, examples):
    def receive(path):
        output = run(sys.executable, examples / "bpsk_receiver.py", path)
        words = [bytes.fromhex(line) for line in output.splitlines() if line.isalnum()]
        return [word.hex() for word in words if is_code_word(word)]

    return receive


def test_by70_1_yields_its_frames(whole_frames, recording):
    assert len(set(whole_frames(recording("by701.wav")))) >= 23


def test_by70_1_is_acquired_in_time_for_its_first_frame(whole_frames, recording, tmp_path):
    """How soon loops lock after noise depends on the input's last bit, so this takes 40 tries.

    The stock chain gets about 38 of them. The limit is over four standard deviations below that.
    """
    path = tmp_path / "openings.wav"
    with wave.open(str(recording("by701.wav"))) as whole, wave.open(str(path), "wb") as openings:
        openings.setparams(whole.getparams())
        openings.writeframes(40 * whole.readframes(150_000))
    assert sum(frame.startswith("c0b81cd200001521") for frame in whole_frames(path)) >= 32


def test_irazu_yields_its_frame(run, examples, recording):
    output = run(sys.executable, examples / "fsk_receiver.py", recording("irazu.wav"))
    (frame,) = (line for line in output.splitlines() if " > " in line)
    addresses, _, rest = frame.partition(": ")
    assert (addresses, 14 + len(rest) // 2) == ("'TI0IRA' > 'TI0TEC'", 199)


@pytest.mark.parametrize("example", ["bpsk_receiver.py", "fsk_receiver.py"])
def test_a_missing_recording_is_named(run, examples, example):
    assert "cannot read no.wav" in run(sys.executable, examples / example, "no.wav", status=2)


def soft_symbols(values, on_gpu, bandwidth):
    def make(module, name, *arguments):
        return getattr(cuda if on_gpu else module, name)(*arguments)

    chain = [
        make(analog, "agc2_cc", 0.01, 0.01),
        make(filter, "fir_filter_ccf", 1, MATCHED),
        make(digital, "symbol_sync_cc", digital.TED_GARDNER, SPS, bandwidth, 1, 1, 0.01),
        make(digital, "costas_loop_cc", 1.5 * bandwidth, 2),
        make(blocks, "complex_to_real"),
    ]
    if not on_gpu:
        return run_loop(in_line(*chain), values.astype("F"), "f").values
    # Each block by itself, so that each gets long calls, and has to join its chunks.
    runs = []
    for block, letter in zip(chain, "ccccf", strict=True):
        call = CALL // (SPS if len(runs) > 2 else 1)
        padded = np.pad(values.astype("F"), (0, -len(values) % call))
        runs.append(run_loop(block, padded, letter, call=call))
        values = runs[-1].values
    assert all(runs[index].joins > 10 for index in (0, 2, 3))
    return values


def test_bursts_in_noise_are_acquired_as_often_and_as_soon():
    """A burst has a marker early and one late. Its gap is longer than a run of chunks at times."""
    random = np.random.default_rng(1)
    markers = psk(96, 2, seed=5).real.reshape(2, -1)
    pieces = []
    for burst in range(1000):
        symbols = psk(260, 2, seed=burst)
        symbols[40:88], symbols[200:248] = markers
        phases = random.uniform(0, 7) + random.uniform(-0.01, 0.01) * np.arange(260 * SPS)
        gap = random.integers(100, 400) if burst % 50 else 20_000
        pieces += [np.zeros(gap), shaped(symbols, 260 * SPS, root=True) * np.exp(1j * phases)]
    values = np.concatenate(pieces)
    values += noise(len(values), 0.3 * SPS)

    ours, stock = (np.sign(soft_symbols(values, on_gpu, 0.03)) for on_gpu in (True, False))
    for marker in markers:
        mine, theirs = ((abs(np.correlate(each, marker)) >= 44).sum() for each in (ours, stock))
        assert 300 < theirs < 1000
        assert abs(mine - theirs) < 3 * np.sqrt(2 * theirs * (1 - theirs / 1000))


def error_rate(bits, sent):
    """After the loops have locked, at the best delay and either sign."""
    ours, known = (2.0 * each - 1 for each in (bits[2000:-500], sent))
    scores = [ours @ known[start:][: len(ours)] for start in range(1950, 2050)]
    return (1 - np.abs(scores).max() / len(ours)) / 2


def test_error_rates_are_within_a_tenth_of_a_decibel():
    """Ours is to be no worse than the stock chain's with that much more of the same noise."""
    count, polynomials = 49_000, [79, 109]
    sent = (psk(count, 2).real > 0).astype("B")
    taps = [[each >> bit & 1 for bit in range(7)] for each in polynomials]
    coded = np.stack([np.convolve(sent, each)[:count] % 2 for each in taps], 1).ravel()
    signal = swept(shaped(2.0 * coded - 1, 2 * count * SPS, root=True), [0.001] * (2 * count * SPS))

    def rates(on_gpu, decibels):
        soft = soft_symbols(signal + noise(len(signal), SPS / 10 ** (decibels / 10)), on_gpu, 0.004)
        soft = soft[: 2 * count]
        coding, decoded = cuda if on_gpu else fec, []
        for first in 0, 1:
            code = coding.cc_decoder.make(1024, 7, 2, polynomials, 0, -1, fec.CC_STREAMING)
            decoded.append(run_loop(coding.extended_decoder(code, None), soft[first:], "b").values)
        return error_rate(soft > 0, coded), min(error_rate(each, sent) for each in decoded)

    ours, worse = rates(True, 0), rates(False, -0.1)
    assert 0.05 < ours[0] <= worse[0] < 0.12
    assert 0 < ours[1] <= worse[1] < 0.02
