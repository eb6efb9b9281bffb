# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs NumPy arrays through a block."""

import itertools
import time
from dataclasses import dataclass

import numpy as np
import pmt
from catalog.common.values import KINDS
from gnuradio import blocks, cuda, gr


def bursts(values, window, seed=0):
    """`values` with stretches of exact zeros: about as long as `window`, and far longer."""
    random, result, start = np.random.default_rng(seed), values.copy(), 0
    gaps = itertools.cycle([window + 20_000, window, window - 1, window + 1, 2 * window + 700])
    while start < len(values):
        start += int(3000 ** random.random())
        end = start + min(next(gaps), len(values) // 3)
        result[start:end], start = 0, end
    return result


def item_size(signature, port=0):
    return signature.sizeof_stream_item(port) if signature.max_streams() else 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.0005)


class Feeder(gr.sync_block):
    """Gives its values in pieces, each after a pause in which the last is taken alone."""

    def __init__(self, values, size, pieces=None, tag_every=0):
        super().__init__("feeder", None, [np.dtype((np.uint8, (size,)))])
        self.items = np.ascontiguousarray(values).view(np.uint8).reshape(-1, size)
        self.pieces = pieces and itertools.cycle(pieces)
        self.tag_every = tag_every
        self.held_at = len(self.items) + 1

    def work(self, _inputs, outputs):
        first = self.nitems_written(0)
        if first == len(self.items):
            return -1
        count = min(len(outputs[0]), len(self.items) - first, self.held_at - first)
        if self.pieces or count == 0:
            time.sleep(0.0002)
            count = count and min(count, next(self.pieces))
        outputs[0][:count] = self.items[first : first + count].reshape(outputs[0][:count].shape)
        if self.tag_every:
            for offset in range(first + -first % self.tag_every, first + count, self.tag_every):
                self.add_item_tag(0, offset, pmt.intern("at"), pmt.from_long(offset))
        return count


class Collector(gr.sync_block):
    def __init__(self, size):
        super().__init__("collector", [np.dtype((np.uint8, (size,)))], None)
        self.pieces, self.tags, self.count = [], [], 0

    def work(self, inputs, _outputs):
        self.pieces.append(inputs[0].tobytes())
        for tag in self.get_tags_in_window(0, 0, len(inputs[0])):
            self.tags.append((tag.offset, str(tag.key), pmt.to_python(tag.value)))
        self.count += len(inputs[0])
        return len(inputs[0])

    def values(self, letter):
        return np.frombuffer(b"".join(self.pieces), KINDS[letter])


@dataclass
class Output:
    values: np.ndarray
    items: int
    tags: list  # of (offset, key, value)


def flow(block, inputs, letters, pieces=None, tag_every=0, first=None, changes=()):
    """The outputs, whose kinds are `letters`, cut to their `first` items.

    Each of `changes` is (items in, items out, action): the input is held at that point, and the
    action is called when that much has come out.
    """
    graph = gr.top_block()
    feeders = [
        Feeder(values, item_size(block.input_signature(), port), pieces, tag_every)
        for port, values in enumerate(inputs)
    ]
    sizes = [item_size(block.output_signature(), port) for port in range(len(letters))]
    sinks = [Collector(size) for size in sizes]
    for port, feeder in enumerate(feeders):
        graph.connect(feeder, (block, port))
    for port, sink in enumerate(sinks):
        heads = [] if first is None else [blocks.head(sizes[port], first)]
        graph.connect((block, port), *heads, sink)

    def hold_at(items):
        for feeder in feeders:
            feeder.held_at = items

    holds = [change[0] for change in changes] + [2**62]
    hold_at(holds[0])
    graph.start()
    try:
        for (_, items_out, action), next_hold in zip(changes, holds[1:], strict=True):
            wait_until(lambda items_out=items_out: sinks[0].count >= items_out)
            action()
            hold_at(next_hold)
    except BaseException:
        graph.stop()
        raise
    finally:
        graph.wait()
    cuda.check_errors()
    return [
        Output(sink.values(letter), sink.count, sorted(sink.tags))
        for sink, letter in zip(sinks, letters, strict=True)
    ]


def through(block, values, letter="c", **options):
    return flow(block, [values], letter, **options)[0].values


def first_of(source, count, letter="c"):
    return flow(source, [], letter, first=count)[0].values


def in_line(*chain):
    """One block that runs several in a row."""
    in_size, out_size = (
        item_size(chain[0].input_signature()),
        item_size(chain[-1].output_signature()),
    )
    inputs = min(in_size, 1)
    whole = gr.hier_block2(
        "line", gr.io_signature(inputs, inputs, in_size), gr.io_signature(1, 1, out_size)
    )
    whole.connect(*[whole] * inputs, *chain, whole)
    return whole


def assert_close(actual, expected, tolerance, period=None):
    """Within `tolerance` of the largest expected value, perhaps modulo `period`."""
    assert actual.shape == expected.shape
    if tolerance == 0:
        np.testing.assert_array_equal(actual, expected)
        return
    wide = np.result_type(actual, expected, np.float64)
    error = actual.astype(wide) - expected
    if period:
        error = (error + period / 2) % period - period / 2
    allowed = tolerance * np.abs(expected.astype(wide)).max(initial=0)
    assert np.abs(error).max(initial=0) <= allowed, f"worst at {np.abs(error).argmax()}"


def tag_at(offset, key, value):
    return gr.tag_utils.python_to_tag((offset, pmt.intern(key), pmt.to_pmt(value)))


def post(block, port, message):
    block.to_basic_block()._post(pmt.intern(port), message)
