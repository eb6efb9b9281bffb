# SPDX-License-Identifier: GPL-3.0-or-later
"""A script for a stock block runs with its twin: the same methods, values and exceptions."""

import inspect
import json
import math
import re
from importlib.resources import files
from operator import attrgetter

import gnuradio
import numpy as np
import pytest
from cases import CASES, DESCRIBED, stock_class
from catalog.common.values import random_values, taps_of
from gnuradio import analog, blocks, cuda, fft, filter, gr
from streams import item_size, through

EXAMPLES = {name: block.example() for name, block in DESCRIBED.items() if block.example}
ARGUMENTS = {
    case.name: list(case.arguments.values()) for case in CASES[::-1] if case.twin
} | EXAMPLES
TWINS = sorted(name for name in ARGUMENTS if stock_class(name))


def methods_of(block):
    """All but the scheduler's work(), and those with which a hierarchical block is built."""
    members = {name: getattr(block, name) for name in dir(block) if not name.startswith("_")}
    skipped = {"work"}
    if isinstance(block, gr.hier_block2):
        skipped |= set(dir(gr.hier_block2("bare", *[gr.io_signature(0, 0, 0)] * 2)))
    return {name: each for name, each in members.items() if callable(each) and name not in skipped}


def keywords_of(function):
    """The names of each overload's arguments. A binding has them in its docstring."""
    if inspect.isfunction(getattr(function, "__func__", function)):
        return [list(inspect.signature(function).parameters)]
    signatures = re.findall(r"^(?:\d+\. )?\w+(\(.*) -> ", function.__doc__ or "", re.MULTILINE)
    return [re.findall(r"\b(?!self:|arg\d)(\w+): ", each) for each in signatures]


@pytest.mark.parametrize("name", TWINS)
def test_a_block_has_its_twins_methods_and_keywords(name):
    stock, ours = (make(*ARGUMENTS[name]) for make in (stock_class(name), getattr(cuda, name)))
    methods = methods_of(stock)
    assert {each for each in methods if not hasattr(ours, each)} == set()
    for each, method in {**methods, "__init__": stock.__init__}.items():
        overloads = keywords_of(getattr(ours, each))
        for keywords in keywords_of(method):
            assert keywords in [names[: len(keywords)] for names in overloads], each


def test_a_block_names_its_twin_if_it_has_one():
    assert set(TWINS) == {name for name, block in DESCRIBED.items() if block.twin}
    lonely = set(DESCRIBED) - set(TWINS)
    assert lonely & {case.name for case in CASES} == {
        "beamformer",
        "cross_correlator",
        "load",
        "power_spectrum",
        "interleaved_uchar_to_complex",
    }
    assert [
        name for name in lonely for module in (analog, blocks, fft, filter) if hasattr(module, name)
    ] == []


def test_the_map_of_twins_leads_from_each_stock_block_to_ours():
    twins = json.loads(files(cuda).joinpath("twins.json").read_text())["python"]
    assert twins["blocks.add_vcc"] == "cuda.add_vcc"
    assert {f"cuda.{name}" for name in TWINS} - set(twins.values()) == {"cuda.channelizer_ccf"}
    for stock, ours in twins.items():
        arguments = ARGUMENTS.get(ours.removeprefix("cuda."), [])
        theirs, mine = (attrgetter(each)(gnuradio)(*arguments) for each in (stock, ours))
        for side in "input_signature", "output_signature":
            assert item_size(getattr(theirs, side)()) == item_size(getattr(mine, side)()), stock


@pytest.mark.parametrize(
    ("name", "arguments", "ports"),
    [
        ("short_to_float", [1, 0], "sf"),
        ("char_to_float", [1, math.inf], "8f"),
        ("float_to_short", [1, math.inf], "fs"),
        ("freq_xlating_fir_filter_ccf", [2, taps_of(9), 0.1, -1], "cc"),
        ("freq_xlating_fir_filter_ccf", [2, taps_of(9), 0.1, math.inf], "cc"),
        ("fm_deemph", [1000], "ff"),
        ("fm_deemph", [48e3, math.inf], "ff"),
    ],
)
def test_an_odd_value_gives_what_the_twin_gives(name, arguments, ports):
    values = random_values(ports[0], 200)
    ours, stock = (
        through(make(*arguments), values, ports[1])
        for make in (getattr(cuda, name), stock_class(name))
    )
    np.testing.assert_allclose(ours, stock, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("delay", [4, -1]),
        ("keep_one_in_n", [4, 0]),
        ("keep_m_in_n", [4, 5, 4, 0]),
        ("matrix_interleaver", [-1]),
        ("vector_source_f", [[1, 2, 3], False, 2]),
        ("fft_vcc", [8, True, [1] * 7]),
        ("fft_filter_fff", [1, []]),
        ("interp_fir_filter_fff", [0, [1]]),
        ("interp_fir_filter_fff", [-1, [1]]),
        ("interp_fir_filter_fff", [2, []]),
        ("rational_resampler_ccf", [0, 1]),
        ("rational_resampler_ccf", [1, 2, [], 0.5]),
        ("single_pole_iir_filter_ff", [1.5]),
        ("fm_deemph", [0]),
        ("channelizer_ccf", [5, [1], 2]),
    ],
)
def test_a_refusal_is_of_the_twins_type_too(name, arguments):
    with pytest.raises(Exception) as stock:  # noqa: B017 (any type)
        stock_class(name)(*arguments)
    with pytest.raises(stock.type) as ours:
        getattr(cuda, name)(*arguments)
    assert isinstance(ours.value, ValueError)
