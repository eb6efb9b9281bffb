# SPDX-License-Identifier: GPL-3.0-or-later
"""The selector with inputs of any pace, and the setters of the blocks that work on tags."""

import time

import numpy as np
import pmt
import pytest
from catalog.common.values import random_values
from gnuradio import blocks, cuda, gr
from streams import Collector, Feeder, flow, post, through, wait_until

pytestmark = pytest.mark.usefixtures("smallest_rings")

RAMP = np.arange(1_500_000, dtype=np.int32)  # more than a ring holds


def closed_gate():
    gate = cuda.copy(4)
    gate.set_enabled(False)
    return gate


BRANCHES = {
    "direct": ([], RAMP),
    "faster": ([lambda: cuda.repeat(4, 3)], RAMP.repeat(3)),
    "faster, on the CPU": ([lambda: blocks.repeat(4, 3)], RAMP.repeat(3)),
    "slower": ([lambda: cuda.keep_one_in_n(4, 100)], RAMP[99::100]),
    "late": ([lambda: cuda.skiphead(4, 1_000_000)], RAMP[1_000_000:]),
    "silent": ([closed_gate], RAMP[:0]),
}


@pytest.mark.parametrize("chosen", [0, 1])
@pytest.mark.parametrize("branch", BRANCHES)
def test_a_selector_bypasses_a_block_of_any_rate(branch, chosen):
    makers, expected = BRANCHES[branch]
    graph, source = gr.top_block(), Feeder(RAMP, 4)
    choice, sink = cuda.selector(4, chosen, 0), Collector(4)
    graph.connect(source, (choice, 0), sink)
    graph.connect(source, *(make() for make in makers), (choice, 1))
    graph.run()
    np.testing.assert_array_equal(sink.values("i"), expected if chosen else RAMP)


@pytest.mark.parametrize("idle_items", [0, 10, None])
def test_a_selector_ignores_an_idle_source_that_ends_or_never_does(idle_items):
    graph, choice, sink = gr.top_block(), cuda.selector(4, 0, 0), Collector(4)
    heads = [] if idle_items is None else [cuda.head(4, idle_items)]
    source = Feeder(RAMP, 4)
    graph.connect(source, (choice, 0), sink)
    graph.connect(cuda.null_source(4), *heads, (choice, 1))
    graph.run()
    np.testing.assert_array_equal(sink.values("i"), RAMP)


def test_a_selector_keeps_sources_of_one_rate_in_step():
    first, second = Feeder(RAMP[:300_000], 4, [7001]), Feeder(-RAMP[:300_000], 4)
    first.held_at = 0
    graph, choice, sink = gr.top_block(), cuda.selector(4, 0, 0), Collector(4)
    graph.connect(first, (choice, 0), sink)
    graph.connect(second, (choice, 1))
    graph.start()
    wait_until(lambda: second.nitems_written(0) > 0)
    first.held_at = 200_000
    wait_until(lambda: sink.count == choice.nitems_read(1) == 200_000)
    post(choice, "iindex", pmt.cons(pmt.PMT_NIL, pmt.from_long(1)))
    wait_until(lambda: choice.input_index() == 1)
    first.held_at = len(RAMP)
    graph.wait()
    np.testing.assert_array_equal(sink.values("i"), [*RAMP[:200_000], *-RAMP[200_000:300_000]])


def test_a_selector_turns_to_an_input_that_was_silent_and_passes_all_of_it():
    busy, late = Feeder(RAMP[:300_001], 4), Feeder(-RAMP[:1000], 4)
    busy.held_at, late.held_at = 300_000, 0
    graph, choice, sink = gr.top_block(), cuda.selector(4, 0, 0), Collector(4)
    graph.connect(busy, (choice, 0), sink)
    graph.connect(late, (choice, 1))
    graph.start()
    wait_until(lambda: sink.count == 300_000)
    choice.set_input_index(1)
    busy.held_at = late.held_at = len(RAMP)
    graph.wait()
    np.testing.assert_array_equal(sink.values("i")[300_000:], -RAMP[:1000])


def test_a_selector_keeps_a_burst_that_comes_while_the_chosen_input_pauses():
    graph, choice, sink = gr.top_block(), cuda.selector(4, 0, 0), Collector(4)
    paused, burst = Feeder(RAMP[:501], 4), Feeder(-RAMP[:100], 4)
    paused.held_at, burst.held_at = 500, 0
    graph.connect(paused, (choice, 0), sink)
    graph.connect(burst, (choice, 1))
    graph.start()
    wait_until(lambda: choice.nitems_read(0) == 500)
    burst.held_at = 101
    wait_until(lambda: burst.nitems_written(0) == 100)
    time.sleep(0.05)  # in which it could drop them
    choice.set_input_index(1)
    paused.held_at = 502
    graph.wait()
    np.testing.assert_array_equal(sink.values("i"), np.r_[RAMP[:500], -RAMP[:100]])


def test_a_selector_changes_its_output_and_drops_while_disabled():
    choice = cuda.selector(4, 0, 0)

    def once_it_has_taken(items, action):
        return items, 0, lambda: (wait_until(lambda: choice.nitems_read(0) == items), action())

    changes = [
        once_it_has_taken(10, lambda: choice.set_enabled(False)),
        once_it_has_taken(20, lambda: (choice.set_output_index(1), choice.set_enabled(True))),
    ]
    first, second = flow(choice, [RAMP[:30]], "ii", tag_every=8, changes=changes)
    assert (first.values.tolist(), second.values.tolist()) == ([*range(10)], [*range(20, 30)])
    assert (first.tags, second.tags) == ([(0, "at", 0), (8, "at", 8)], [(4, "at", 24)])


def test_a_selector_refuses_a_port_that_it_lacks():
    with pytest.raises(ValueError, match="^input_index "):
        through(cuda.selector(4, 1, 0), RAMP[:5], "i")
    choice = cuda.selector(4, 0, 0)
    post(choice, "oindex", pmt.cons(pmt.PMT_NIL, pmt.from_long(1)))
    post(choice, "en", pmt.PMT_F)
    assert len(through(choice, RAMP[:5], "i")) == 0
    assert (choice.enabled(), choice.input_index(), choice.output_index()) == (False, 0, 0)
    with pytest.raises(IndexError, match="^output_index "):
        choice.set_output_index(1)


def test_a_vector_map_has_a_length_for_each_port():
    arguments = 4, [3, 1], [[(1, 0), (0, 2), (0, 2), (0, 1)], [(0, 0)]]
    ours, stock = (
        flow(module.vector_map(*arguments), [RAMP[:3000], -RAMP[:1000]], "ii", [7, 100])
        for module in (cuda, blocks)
    )
    for mine, theirs in zip(ours, stock, strict=True):
        np.testing.assert_array_equal(mine.values, theirs.values)


def tags_through(block, changes=()):
    return flow(block, [RAMP[:30]], "i", tag_every=10, changes=changes)[0].tags


def test_a_new_packet_length_holds_from_the_next_packet():
    block = cuda.stream_to_tagged_stream(4, 1, 8, "len")
    change = (10, 10, lambda: (block.set_packet_len(5), block.set_packet_len_pmt(5)))
    lengths = [(at, value) for at, key, value in tags_through(block, [change]) if key == "len"]
    assert lengths == [(0, 8), (8, 8), (16, 5), (21, 5), (26, 5)]
    assert tags_through(block)[1] == (0, "len", 5)  # a second run begins with a packet


def test_a_setter_or_a_message_changes_the_factor_of_the_lengths():
    block = cuda.tagged_stream_multiply_length(4, "at", 1)
    for message in pmt.from_double(2.5), pmt.intern("twice"):
        post(block, "set_scalar", message)
    tags = tags_through(block, [(15, 15, lambda: block.set_scalar(4))])
    assert tags == [(0, "at", 0), (10, "at", 25), (20, "at", 80)]


@pytest.mark.parametrize("propagates", [False, True])
@pytest.mark.parametrize("key", ["", "at", "other"])
def test_a_tag_gate_drops_what_the_stock_block_drops(key, propagates):
    ours, stock = (module.tag_gate(4, not propagates) for module in (cuda, blocks))
    for gate in ours, stock:
        gate.set_single_key(key)
        gate.set_propagation(propagates)
    assert (ours.single_key(), tags_through(ours)) == (stock.single_key(), tags_through(stock))


@pytest.mark.parametrize("ports", [1, 2, 3, 4, 5])
def test_merging_single_words(ports):
    inputs = [random_values("c", 5001, seed) for seed in range(ports)]
    actual = flow(cuda.streams_to_stream(8, ports), inputs, "c")[0].values
    np.testing.assert_array_equal(actual, np.stack(inputs, 1).ravel())
