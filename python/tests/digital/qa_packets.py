# SPDX-License-Identifier: GPL-3.0-or-later
"""Tagged streams: packets of any length, cut into calls in any way."""

import numpy as np
import pytest
from catalog.common.values import random_values
from gnuradio import blocks, cuda, digital, gr
from streams import Feeder, assert_close, flow, in_line, item_size, tag_at

pytestmark = pytest.mark.usefixtures("smallest_rings")

LENGTHS = np.random.default_rng(0).integers(1, 40, 120).tolist()
CUTS = {
    "whole": {},
    "in pieces": {"pieces": [5, 1, 90, 13], "most_call": 37},
    "in multiples": {"pieces": [5, 1, 90, 13], "multiple": 9},
}
each_cut = pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)


class PacketFeeder(Feeder):
    def __init__(self, values, size, pieces, tags):
        super().__init__(values, size, pieces)
        self.tags = [tag_at(*each) for each in tags]

    def work(self, inputs, outputs):
        while self.tags:
            self.add_item_tag(0, self.tags.pop())
        return super().work(inputs, outputs)


def starts_of(lengths):
    return [0, *np.cumsum(lengths).tolist()][:-1]


def length_tags(lengths):
    return [(start, "len", each) for start, each in zip(starts_of(lengths), lengths, strict=True)]


def packets_through(block, values, tags, pieces=None, most_call=0, multiple=0):
    if most_call:
        block.set_max_noutput_items(most_call)
    if multiple:
        block.set_output_multiple(multiple)
    feeder = PacketFeeder(values, item_size(block.input_signature()), pieces, tags)
    return flow(in_line(feeder, block), [], "b" if values.itemsize == 1 else "c")[0]


def assert_gives(output, values, tags, cut, tolerance=0):
    count = len(values) - len(values) % cut.get("multiple", 1)
    assert_close(output.values, values[:count], tolerance)
    assert output.tags == sorted(tag for tag in tags if tag[0] < count)


def repacked(packet, k, bits_out, drops):
    bits = (packet[:, None] >> np.arange(k) & 1).ravel()
    count = len(bits) // bits_out if drops else -(-len(bits) // bits_out)
    whole = np.pad(bits, (0, bits_out))[: count * bits_out].reshape(-1, bits_out)
    return whole @ (1 << np.arange(bits_out))


@each_cut
@pytest.mark.parametrize("order", [gr.GR_LSB_FIRST, gr.GR_MSB_FIRST], ids=str)
@pytest.mark.parametrize(("k", "bits_out", "drops"), [(8, 3, False), (3, 7, False), (2, 8, True)])
def test_repacked_packets_are_the_stock_blocks(k, bits_out, drops, order, cut):
    lengths = [4 * each for each in LENGTHS] if drops else LENGTHS
    values, tags = random_values("b", sum(lengths) - 1), length_tags(lengths)  # the last is cut off
    arguments = k, bits_out, "len", drops, order
    stock = packets_through(blocks.repack_bits_bb(*arguments), values, tags)
    ours = packets_through(cuda.repack_bits_bb(*arguments), values, tags, **cut)
    assert len(stock.tags) == len(lengths) - 1
    assert_gives(ours, stock.values, stock.tags, cut)


@pytest.mark.parametrize(
    ("lengths", "cut"),
    [*((LENGTHS, cut) for cut in CUTS.values()), ([3, 2_500_001, 1, 70_000], {})],
    ids=[*CUTS, "longer than a ring"],
)
@pytest.mark.parametrize(("k", "bits_out", "drops"), [(3, 8, True), (5, 4, False)])
def test_each_packet_is_repacked_alone_and_keeps_its_tags(k, bits_out, drops, lengths, cut):
    values, starts = random_values("b", sum(lengths)), starts_of(lengths)
    packets = [repacked(each, k, bits_out, drops) for each in np.split(values, starts[1:])]
    made = [len(each) for each in packets]
    tags = length_tags(lengths) + [(start, "first", n) for n, start in enumerate(starts)]
    due = [tag for tag in length_tags(made) if tag[2] > 0]
    due += [(start, "first", n) for n, start in enumerate(starts_of(made))]
    ours = packets_through(cuda.repack_bits_bb(k, bits_out, "len", drops), values, tags, **cut)
    assert_gives(ours, np.concatenate(packets), due, cut)


@each_cut
@pytest.mark.parametrize(("sizes", "rolloff"), [(20, 0), (20, 4), ([16, 5, 7], 5)], ids=str)
def test_prefixed_packets_are_the_stock_blocks(sizes, rolloff, cut):
    lengths = [each % 7 + 1 for each in LENGTHS[:40]]
    values = random_values("c", 16 * sum(lengths))
    tags = length_tags(lengths) + [(start, "first", 1) for start in starts_of(lengths)]
    arguments = 16, sizes, rolloff, "len"
    stock = packets_through(digital.ofdm_cyclic_prefixer(*arguments), values, tags)
    ours = packets_through(cuda.ofdm_cyclic_prefixer(*arguments), values, tags, **cut)
    assert len(stock.tags) == 2 * len(lengths)
    assert_gives(ours, stock.values, stock.tags, cut, 4e-7 if rolloff else 0)


@pytest.mark.parametrize(("size", "symbols"), [(64, 9000), (32768, 20)])
def test_a_prefixed_packet_may_be_longer_than_a_ring(size, symbols):
    values, step = random_values("c", size * symbols), size + 16
    plain = packets_through(digital.ofdm_cyclic_prefixer(size, step, 4), values, [])
    tail = values[-size:][:3] * (1 + np.cos(np.pi * np.arange(1, 4) / 4)) / 2
    tags = [(0, "len", symbols), (symbols - 1, "last", 1)]
    ours = packets_through(cuda.ofdm_cyclic_prefixer(size, step, 4, "len"), values, tags)
    due = [(0, "len", symbols * step + 3), ((symbols - 1) * step, "last", 1)]
    assert_gives(ours, np.concatenate([plain.values, tail]), due, {}, 4e-7)


@pytest.mark.parametrize("wrong", [[], [(5, "len", 0)], [(5, "len", "five")], [(6, "len", 4)]])
def test_a_packet_without_a_length_ends_the_flowgraph(wrong):
    with pytest.raises(RuntimeError, match="begins at item 5, which has no tag 'len'"):
        packets_through(
            cuda.repack_bits_bb(8, 1, "len"), random_values("b", 10), [(0, "len", 5), *wrong]
        )
