# SPDX-License-Identifier: GPL-3.0-or-later
"""Every case of the catalog, under every way of cutting the stream into calls."""

import math

import numpy as np
import pytest
from cases import CASES, DESCRIBED, EXTREME_CASES, make_twin
from catalog.common.values import KINDS, random_values
from catalog.filters.fir import fir_case
from gnuradio import cuda, gr
from streams import assert_close, flow, item_size

SMALLEST_RING = 2**21 if cuda.backend() == "cuda" else 2**16
TAG_EVERY = 25

pytestmark = pytest.mark.usefixtures("smallest_rings")


def tags_before(end, output):
    return [tag for tag in output.tags if 0 <= tag[0] < end]


def inputs_for(case, block, items, has_silence):
    inputs = []
    for seed, letter in enumerate(case.ports.split(">")[0]):
        count = items * item_size(block.input_signature()) // KINDS[letter]().itemsize
        values = random_values(letter, count, seed)
        if has_silence:
            values[count // 3 : count // 2] = 0
        inputs.append(case.values(values))
    return inputs


def in_whole_multiples(case, block, output, values):
    """Those of a stream's `values` that the block's output multiple lets out."""
    width = item_size(block.output_signature()) // output.values.itemsize
    whole = len(values) - len(values) % (block.output_multiple() * width)
    return values[: max(whole, len(output.values)) if case.splits_multiples else whole]


def check(case, items, most_call=0, pieces=None, is_long=False, multiple=0, tag_every=0):
    """Runs `items` in, or for a source out.

    A long run has a stretch of silence, and leaves out the tags and a second judge.
    """
    block = getattr(cuda, case.name)(**case.arguments)
    if not hasattr(block, "set_output_multiple"):  # a hierarchy has no limit or multiple
        pieces, multiple = pieces or (most_call and [math.ceil(case.stride)]), 0
    elif most_call:
        block.set_max_noutput_items(most_call * case.multiple)
    if multiple:
        block.set_output_multiple(multiple)
    out_letters = case.ports.split(">")[1]
    inputs = inputs_for(case, block, items, has_silence=is_long)
    tag_every = 0 if is_long else tag_every or TAG_EVERY * math.ceil(case.stride / 10) + 1
    options = {"tag_every": tag_every, "first": None if inputs else items}
    outputs = flow(block, inputs, out_letters, pieces, **options)
    if multiple:
        assert block.output_multiple() in (multiple, math.lcm(multiple, case.multiple))

    def due(output, values):
        return in_whole_multiples(case, block, output, values) if multiple and inputs else values

    if case.formula:
        expected = case.formula(*inputs)
        for output, values in zip(
            outputs, expected if len(outputs) > 1 else [expected], strict=True
        ):
            actual = case.compared(output.values)
            assert_close(actual, due(output, values), case.tolerance, case.period)
    if callable(case.tags) and tag_every:
        placed = [(case.tags(item), "at", item) for item in range(0, items, tag_every)]
        assert outputs[0].tags == [tag for tag in placed if 0 <= tag[0] < outputs[0].items]
    if case.twin and not (case.formula and is_long):
        twins = flow(make_twin(case), inputs, out_letters, **options)
        for output, twin in zip(outputs, twins, strict=True):
            end = min(len(output.values), len(twin.values)) if case.twin_ends_elsewhere else None
            values = twin.values[:end] if case.twin_ends_elsewhere else due(output, twin.values)
            tolerance = case.twin_tolerance or case.tolerance
            assert_close(*map(case.compared, (output.values[:end], values)), tolerance, case.period)
            if case.tags is True:
                twins_tags = tags_before(output.items, twin) if multiple else twin.tags
                assert tags_before(twin.items, output) == twins_tags


def input_for(case, outputs):
    return case.lead + math.ceil(outputs * case.stride)


each_case = pytest.mark.parametrize("case", CASES, ids=str)


@each_case
def test_short_streams(case):
    for items in 0, input_for(case, 2 * case.multiple) + 1:
        check(case, items)


@each_case
def test_calls_of_one(case):
    check(case, input_for(case, 12 * case.multiple) + 26, most_call=1)


@each_case
def test_calls_of_primes(case):
    outputs = 1000 if case.stride < 20 and case.arguments.get("fft_size", 1) < 20 else 20
    pieces = [math.ceil(prime * case.stride) for prime in (2, 3, 13, 61, 127)]
    check(case, input_for(case, outputs) + 2, most_call=37, pieces=pieces)


@each_case
def test_an_output_multiple_and_dense_tags(case):
    items = input_for(case, 3 * math.lcm(9, case.multiple) + 8)
    pieces = [math.ceil(prime * case.stride) for prime in (13, 2, 61)]
    check(case, items, pieces=pieces, multiple=9, tag_every=math.ceil(items / 100))


@pytest.mark.parametrize("case", EXTREME_CASES, ids=lambda case: str(case)[:70])
def test_many_ports_long_vectors_and_steep_rates(case):
    check(case, input_for(case, 11 * case.multiple) + 1)


@each_case
def test_random_calls_across_ring_wraps(case):
    block = getattr(cuda, case.name)(**case.arguments)
    out_bytes = item_size(block.output_signature())
    in_bytes = item_size(block.input_signature()) * case.stride or out_bytes
    # Both rings wrap, unless that takes over eight rings' worth on the busier side.
    outputs = SMALLEST_RING * min(1.3 / min(in_bytes, out_bytes), 8 / max(in_bytes, out_bytes))
    items = input_for(case, max(outputs, 5))
    pieces = (items / 4) ** np.random.default_rng(items).random(50)
    check(case, items, pieces=[math.ceil(piece) for piece in pieces], is_long=True)


@pytest.mark.parametrize("seed", range(40))
def test_random_filter_shapes(seed):
    random = np.random.default_rng(seed)

    def up_to(most):
        return int(most ** random.random())

    case = fir_case(
        "rational_resampler",
        random.choice(["fff", "ccf", "ccc"]),
        length=up_to(6000),
        interpolation=up_to(30) if seed % 2 else 1,
        decimation=up_to(200),
        channels=up_to(40) if seed % 3 == 0 else 1,
    )
    items = input_for(case, 3000 // case.arguments.get("channels", 1)) + 3000
    check(case, items, pieces=[up_to(items) for _ in range(20)], is_long=True)


def test_every_block_is_described_and_has_a_case():
    classes = {name: getattr(cuda, name, None) for name in dir(cuda)}
    bound = {
        each.__name__.removesuffix("_fwd").removesuffix("_rev")
        for each in classes.values()
        if isinstance(each, type) and issubclass(each, gr.gr_python.basic_block)
    }
    assert len(bound) > 100
    assert bound <= set(DESCRIBED)
    tested_elsewhere = (
        "noise_source",
        "fastnoise_source",
        "random_uniform_source",
        "null_",
        "probe_",
        "pi_sink",
        "spectrum_sink",
        "constellation_sink",
        "time_sink",
        "vector_plot_sink",
        "image_sink",
        "expression",
        "ber_bf",
        "symbol_sync",
        "pfb_clock_sync",
        "recording_",
        "difi_source",
        "udp_source",
    )
    due = {name for name in DESCRIBED if not name.startswith(tested_elsewhere)}
    assert due == {case.name for case in CASES}
