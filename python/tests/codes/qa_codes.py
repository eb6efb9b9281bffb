# SPDX-License-Identifier: GPL-3.0-or-later
"""Convolutional codes beside the stock blocks: in every mode, punctured, and in noise."""

import numpy as np
import pytest
from catalog.codes import MODES, USUAL, code, encoded
from catalog.common.values import random_values
from gnuradio import blocks, cuda, fec, gr
from streams import flow, in_line, through

RATE_3_4 = "110110"
RATE_7_8 = "11010101100110"
PIECES = [1, 700, 13, 64, 5000]

pytestmark = pytest.mark.usefixtures("smallest_rings")
each_mode = pytest.mark.parametrize("mode", MODES)


def random_bits(count, seed=0):
    return random_values("b", count, seed) & 1


def sent(bits, frame_size, mode, puncpat="11", **more):
    """As soft symbols."""
    encoder = cuda.extended_encoder(code("encoder", frame_size, mode, **more), None, puncpat)
    return 2 * through(encoder, bits, "b").astype(np.float32) - 1


def decoder_of(frame_size, mode, puncpat="11", module=cuda, **more):
    return module.extended_decoder(code("decoder", frame_size, mode, **more), None, None, puncpat)


def noisy(symbols, bits, eb_n0_db):
    deviation = np.sqrt(len(symbols) / len(bits) / 2 / 10 ** (eb_n0_db / 10))
    return (symbols + deviation * random_values("f", len(symbols))).astype(np.float32)


@each_mode
@pytest.mark.parametrize(
    ("frame_size", "puncpat", "options"),
    [
        (700, "11", {}),
        (13, "11", {"k": 3, "polys": [-6, 1, 7]}),
        (97, RATE_7_8, {"start_state": 37}),
        (6, "011", {"k": 5, "polys": [25, -23, 31], "start_state": 9}),
        (150, "10", {"k": 15, "polys": [0o46321, 0o51271]}),
        (64, "1101", {"k": 31, "polys": [-0x5B6A4C11, 0x7FFFFFFF], "start_state": 0x2AAAAAAB}),
    ],
)
def test_the_encoder_gives_the_stock_symbols_and_tags(mode, frame_size, puncpat, options):
    values = random_values("b", 3001)  # only the lowest bit counts
    ours, stock = (
        flow(
            module.extended_encoder(code("encoder", frame_size, mode, **options), None, puncpat),
            [values],
            "b",
            PIECES,
            tag_every=7,
        )[0]
        for module in (cuda, fec)
    )
    assert stock.items > 2000
    np.testing.assert_array_equal(ours.values, stock.values)
    assert ours.tags == stock.tags


@pytest.mark.parametrize(
    ("frame_size", "threading", "count"),
    [(100, "capillary", 4), (100, "ordinary", 3), (2, "ordinary", 3), (100, None, 3)],
)
def test_a_list_of_encoders_takes_the_frames_in_turn(frame_size, threading, count):
    def run(module):
        codes = [code("encoder", frame_size, "STREAMING", start_state=5) for _ in range(count)]
        block = module.extended_encoder(codes, threading, "11")
        return through(block, random_bits(2350), "b", pieces=PIECES)

    np.testing.assert_array_equal(run(cuda), run(fec))


def test_a_list_of_decoders_gives_whole_turns():
    bits = random_bits(1100)
    for module in cuda, fec:
        codes = [code("decoder", 100, "TERMINATED") for _ in range(4)]
        block = module.extended_decoder(codes, "capillary")
        assert list(through(block, sent(bits, 100, "TERMINATED"), "b")) == list(bits[:800])


def test_padding_is_zeros_and_is_skipped():
    bits = random_bits(400)
    padded = sent(bits, 40, "TERMINATED", padded=True).reshape(10, 96)
    np.testing.assert_array_equal(padded[:, :92].ravel(), sent(bits, 40, "TERMINATED"))
    assert set(padded[:, 92:].ravel()) == {-1}
    for module in cuda, fec:
        decoder = decoder_of(40, "TERMINATED", module=module, padded=True)
        np.testing.assert_array_equal(through(decoder, padded.ravel(), "b"), bits)


@each_mode
@pytest.mark.parametrize(
    ("frame_size", "puncpat", "options"),
    [
        (2048, "11", {}),
        (7, "11", {"polys": [-109, 79], "start_state": 37}),
        (80, RATE_3_4, {"polys": [109, 79]}),
        (523, RATE_7_8, {"polys": [79, -109], "start_state": 63}),
        (300, "1101", {"polys": [-121, 91]}),
    ],
)
def test_a_clean_stream_has_no_error(mode, frame_size, puncpat, options):
    bits = random_bits(6200)
    symbols = sent(bits, frame_size, mode, puncpat, **options)
    decoded = through(decoder_of(frame_size, mode, puncpat, **options), symbols, "b", pieces=PIECES)
    assert len(decoded) > 4000
    np.testing.assert_array_equal(decoded, bits[: len(decoded)])


@each_mode
@pytest.mark.parametrize("puncpat", ["11", RATE_3_4])
def test_the_decoder_ends_and_puts_tags_where_stock_does(mode, puncpat):
    symbols = sent(random_bits(2000), 500, mode, puncpat)
    edge = len(symbols) // 2 + (24 if puncpat == "11" else 18) * (mode == "STREAMING")
    counts = set()
    for length in edge - 20, edge + 4:
        ours, stock = (
            flow(decoder_of(500, mode, puncpat, module), [symbols[:length]], "b", tag_every=9)[0]
            for module in (cuda, fec)
        )
        assert ours.items == stock.items
        assert ours.tags == [tag for tag in stock.tags if tag[1] == "at"]
        counts.add(ours.items)
    assert counts == {500, 1000}


@pytest.mark.parametrize(
    ("mode", "frame_size", "puncpat", "eb_n0_db"),
    [
        ("STREAMING", 2048, "11", 2),
        ("STREAMING", 80, "11", 2),
        ("TERMINATED", 2048, "11", 2),
        ("TERMINATED", 2048, RATE_7_8, 4),
        ("TRUNCATED", 100, RATE_3_4, 3),
        ("TAILBITING", 100, "11", 2),
    ],
)
def test_the_error_rate_is_within_a_tenth_of_a_decibel(mode, frame_size, puncpat, eb_n0_db):
    """Both get the same noise, but ours gets 0.1 dB less of it."""
    bits = random_bits(200_000)
    symbols = sent(bits, frame_size, mode, puncpat)

    def errors(module, decibels):
        decoder = decoder_of(frame_size, mode, puncpat, module)
        decoded = through(decoder, noisy(symbols, bits, decibels), "b")
        return np.count_nonzero(decoded != bits[: len(decoded)])

    assert 300 < errors(cuda, eb_n0_db + 0.1) <= errors(fec, eb_n0_db)


def test_known_states_mend_the_ends_of_a_frame():
    """Only one step's symbols tell of the first bit, and one step's of the last."""
    bits = random_bits(3000)
    symbols = sent(bits, 30, "TERMINATED", start_state=1).reshape(100, 36, 2)
    symbols[:, 1:7] = symbols[:, 29:35] = 0

    def is_right(**states):
        decoded = through(decoder_of(30, "TERMINATED", **states), symbols.ravel(), "b")
        return np.array_equal(decoded, bits)

    assert is_right(start_state=1, end_state=1)
    assert not is_right(start_state=1)
    assert not is_right(start_state=0, end_state=1)


@each_mode
@pytest.mark.parametrize("kind", ["encoder", "decoder"])
def test_calls_and_output_multiples_change_no_bit(kind, mode):
    """On noise alone, the decoder's bits follow every choice of where its windows lie."""
    values = random_values("b" if kind == "encoder" else "f", 4000)

    def block():
        make = getattr(cuda, f"extended_{kind}")
        return make(code(kind, 333, mode), None, puncpat=RATE_3_4).blocks[0]

    whole = flow(block(), [values], "b", tag_every=3)[0]
    for multiple in 7, 700:
        each, count = block(), whole.items // multiple * multiple
        each.set_output_multiple(multiple)
        each.set_max_noutput_items(multiple)
        cut = flow(each, [values], "b", PIECES, tag_every=3)[0]
        np.testing.assert_array_equal(cut.values, whole.values[:count])
        assert cut.tags == [tag for tag in whole.tags if tag[0] < count]


@pytest.mark.parametrize("channels", [5, 256])
def test_each_channel_is_a_stream_of_its_own(channels):
    noise = random_values("f", 1000 * channels).reshape(-1, channels)
    made = code("decoder", 300, "STREAMING")
    block = cuda.extended_decoder(made, None, None, RATE_3_4, channels=channels)
    together = through(block, noise, "b").reshape(-1, channels)
    assert len(together) == 600
    for channel in 0, channels - 1:
        alone = through(decoder_of(300, "STREAMING", RATE_3_4), noise[:, channel], "b")
        np.testing.assert_array_equal(together[:, channel], alone)


@pytest.mark.parametrize("size", [0.05, 3, 1000, np.inf])
def test_soft_symbols_saturate(size):
    bits = random_bits(2100)
    symbols = (2 * encoded(bits).astype(np.float32) - 1) * np.float32(size)
    np.testing.assert_array_equal(through(decoder_of(1024, "STREAMING"), symbols, "b"), bits[:2048])


@pytest.mark.parametrize("gap", [0, np.nan])
def test_silence_and_nan_spoil_only_their_own_bits(gap):
    bits = random_bits(3100)
    symbols = 2 * encoded(bits).astype(np.float32) - 1
    symbols[::7] = symbols[2000:4000] = gap
    decoded = through(decoder_of(1024, "STREAMING"), symbols, "b")
    wrong = np.flatnonzero(decoded != bits[:3072])
    assert 994 <= wrong.min() < wrong.max() < 2000


@pytest.mark.parametrize("frame_size", [30, 80, 2048])
def test_no_bit_of_a_stream_waits_longer_than_the_stock_frame(frame_size):
    """The input is held until all is out that came a frame and 12 steps ago."""
    bits = random_bits(4 * frame_size)
    wait = frame_size + 12
    holds = wait, wait + frame_size // 2, wait + frame_size - 1, wait + frame_size
    changes = [(2 * steps, steps - wait + 1, lambda: None) for steps in holds]
    decoder = decoder_of(frame_size, "STREAMING")
    decoded = through(decoder, sent(bits, frame_size, "STREAMING"), "b", changes=changes)
    np.testing.assert_array_equal(decoded, bits[: 3 * frame_size])


def test_a_frame_may_be_longer_than_a_ring():
    bits = random_bits(600_000)
    symbols = sent(bits, 300_000, "TAILBITING")
    np.testing.assert_array_equal(through(decoder_of(300_000, "TAILBITING"), symbols, "b"), bits)


def test_a_second_run_begins_anew():
    graph, bits = gr.top_block(), random_bits(250)
    source, sink = blocks.vector_source_b(bits), blocks.vector_sink_b()
    graph.connect(source, cuda.extended_encoder(code("encoder", 100, "STREAMING"), None), sink)
    for _ in range(2):
        source.rewind()
        graph.run()
    assert sink.data() == 2 * list(encoded(bits[:200]))


def test_a_code_keeps_its_new_frame_size():
    made = code("encoder", 100, "TERMINATED")
    made.set_frame_size(30)
    symbols = through(cuda.extended_encoder(made, None), random_bits(100), "b")
    np.testing.assert_array_equal(symbols, sent(random_bits(100), 30, "TERMINATED") > 0)


@pytest.mark.parametrize(
    ("make", "side"),
    [
        (lambda kind: getattr(fec, f"repetition_{kind}_make")(8, 3), "CPU"),
        (
            lambda kind: getattr(fec, f"cc_{kind}_make")(8, 7, 2, USUAL, mode=fec.CC_TERMINATED),
            "CPU",
        ),
        (lambda kind: code(kind, 8, "TERMINATED"), "GPU"),
    ],
)
def test_any_other_code_runs_on_the_cpu(make, side):
    bits = random_bits(800)
    link = in_line(
        cuda.extended_encoder(make("encoder"), "capillary"),
        cuda.chunks_to_symbols_bf([-1, 1]),
        cuda.extended_decoder(make("decoder"), "capillary"),
    )
    np.testing.assert_array_equal(through(link, bits, "b"), bits)
    rows = [line.split() for line in cuda.report().splitlines() if "->" not in line]
    assert [row[1] for row in rows if row and "coder" in row[0]] == [side] * 2


def test_unequal_codes_run_on_the_cpu():
    def run(module):
        codes = [code("encoder", 8, "TRUNCATED", start_state=state) for state in (0, 63)]
        return through(module.extended_encoder(codes, "ordinary", "11"), random_bits(64), "b")

    np.testing.assert_array_equal(run(cuda), run(fec))


@pytest.mark.parametrize(
    ("kind", "subject", "arguments"),
    [
        ("encoder", "frame_size", [0, 7, 2, USUAL]),
        ("encoder", "frame_size", [5, 7, 2, USUAL, 0, fec.CC_TAILBITING]),
        ("encoder", "k", [8, 32, 2, USUAL]),
        ("encoder", "rate", [8, 7, 1, [79]]),
        ("encoder", "polys", [8, 7, 3, USUAL]),
        ("encoder", "polys", [8, 6, 2, USUAL]),
        ("encoder", "start_state", [8, 7, 2, USUAL, 64]),
        ("decoder", "k", [8, 5, 2, [25, 23]]),
        ("decoder", "rate", [8, 7, 3, [79, 109, 121]]),
        ("decoder", "polys", [8, 7, 2, [78, 109]]),
    ],
)
def test_a_bad_code_is_refused_by_name(kind, subject, arguments):
    with pytest.raises(ValueError, match=f"^{subject} "):
        getattr(cuda, f"cc_{kind}_make")(*arguments)
