# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that lead items from some ports to others."""

from collections.abc import Iterator

from ..common.block import Benchmark, Block, light
from ..common.checks import Case, Refusal, Setter
from ..common.companion import (
    EACH_INPUT,
    ITEM_SIZE,
    ITEM_TYPE,
    NUM_INPUTS,
    VLEN,
    Companion,
    Parameter,
    count,
    message,
    port,
)
from .flow import ENABLED
from .reshaping import EACH_STREAM, NUM_STREAMS, operator, sized

NUM_OUTPUTS = count("num_outputs", "Num Outputs", 2, "part")
EACH_OUTPUT = [port(multiplicity="${ num_outputs }")]
MANY = 40  # ports, which take two launches
REVERSAL = [[[0, 2], [0, 1], [0, 0]]]
LENGTH_REFUSALS = [
    Refusal("lengths", lambda make: make(4, [1, -1])),
    Refusal("lengths", lambda make: make(4, [0, 0])),
]


def lengths_of(ports: str) -> Parameter:
    check = f"len(lengths) == {ports} and min(lengths) >= 0 and sum(lengths) > 0"
    return Parameter("lengths", "Lengths", "int_vector", "(1, 1)", check=check)


def turn_cases(merges: bool) -> Iterator[Case]:
    for size, lengths in (1, [3, 0, 50]), (2, [1, 1]), (8, [2, 6, 4]), (12, [2] * MANY):
        many = "b" * len(lengths)
        share = max(lengths) / sum(lengths)
        yield Case(
            {"itemsize": size, "lengths": lengths},
            ports=f"{many}>b" if merges else f"b>{many}",
            stride=share if merges else 1 / share,
            splits_multiples=not merges,
            is_extreme=len(lengths) == MANY,
        )


def vector_map_cases(_: str) -> Iterator[Case]:
    mapping = [[[1, 0], [0, 2]], [[0, 2], [1, 1]]]
    for size in 3, 16:
        yield Case({"item_size": size, "in_vlens": [3, 3], "mapping": mapping}, ports="bb>bb")
    backwards = [[[number, number % 2] for number in range(MANY)[::-1]]]
    yield Case(
        {"item_size": 4, "in_vlens": [2] * MANY, "mapping": backwards},
        ports="b" * MANY + ">b",
        is_extreme=True,
    )


BLOCKS = [
    Block(
        name="selector",
        ports="bb>bb",
        signature="itemsize, input_index, output_index",
        methods=[
            "enabled()",
            "set_enabled(enable)",
            "input_index()",
            "set_input_index(input_index)",
            "output_index()",
            "set_output_index(output_index)",
        ],
        doc="Copies one input to one output, and drops the other inputs at the same pace.\n\n"
        "While it is disabled, it drops them all.",
        differences="An idle input never holds the chosen one up, whatever its rate. "
        "An index may be set before the start.",
        companion=Companion(
            "Selector",
            "Misc",
            [
                ITEM_TYPE,
                ENABLED,
                count("num_inputs", "Number of Inputs", 2),
                count("num_outputs", "Number of Outputs", 2),
                Parameter("input_index", "Input Index", "int", 0).checking(
                    "0 <= input_index < num_inputs"
                ),
                Parameter("output_index", "Output Index", "int", 0).checking(
                    "0 <= output_index < num_outputs"
                ),
                VLEN,
                Parameter(
                    "showports",
                    "Show Msg Ports",
                    "bool",
                    True,
                    "part",
                    options=["False", "True"],  # as in the stock file, True hides them
                    option_labels=["Yes", "No"],
                ),
            ],
            ITEM_SIZE + ", ${input_index}, ${output_index}",
            [
                "set_enabled(${enabled or False})",
                "set_input_index(${input_index})",
                "set_output_index(${output_index})",
            ],
            calls_after_make=["set_enabled(${enabled or False})"],
            inputs=EACH_INPUT,
            outputs=EACH_OUTPUT,
            message_inputs=[
                message(each, hide="${ showports }") for each in ("en", "iindex", "oindex")
            ],
        ),
        cases=lambda _: [
            Case({"itemsize": 3, "input_index": 0, "output_index": 1}, ports="b>bb"),
            Case(
                {"itemsize": 8, "input_index": 1, "output_index": 0},
                formula=lambda _, chosen: chosen,
                ports="bb>b",
                twin=False,  # up to 3.10.6 it consumes items that have not come
                tags=lambda item: item,
            ),
        ],
        refusals=[Refusal("itemsize", lambda make: make(0, 0, 0))],
        benchmarks=[Benchmark(arguments="8, 0, 0", ports="c>c")],
    ),
    Block(
        name="stream_mux",
        ports="bb>b",
        signature="itemsize, lengths",
        doc="Takes its length in items from each input in turn.",
        differences="It needs a port for each length.",
        companion=operator(
            "Stream Mux", [lengths_of("num_inputs"), NUM_INPUTS], "${lengths}", inputs=EACH_INPUT
        ),
        cases=lambda _: turn_cases(merges=True),
        refusals=LENGTH_REFUSALS,
        benchmarks=[Benchmark(arguments="8, [63, 1000]", ports="cc>c")],
    ),
    Block(
        name="stream_demux",
        ports="b>bb",
        signature="itemsize, lengths",
        doc="Gives its length in items to each output in turn.",
        differences="It needs a port for each length.",
        companion=operator(
            "Stream Demux",
            [lengths_of("num_outputs"), NUM_OUTPUTS],
            "${lengths}",
            outputs=EACH_OUTPUT,
        ),
        cases=lambda _: turn_cases(merges=False),
        refusals=LENGTH_REFUSALS,
        benchmarks=[Benchmark(arguments="8, [63, 1000]", ports="c>cc")],
    ),
    Block(
        name="stream_to_streams",
        ports="b>bbb",
        signature="itemsize, nstreams",
        doc="Gives one item to each output in turn.",
        companion=operator(
            "Stream to Streams", [NUM_STREAMS], "${num_streams}", outputs=EACH_STREAM
        ),
        cases=lambda _: sized({"nstreams": 3}, [6], stride=3),
        refusals=[Refusal("nstreams", lambda make: make(4, 0))],
        benchmarks=[Benchmark(arguments="8, 2", ports="c>cc")],
    ),
    Block(
        name="streams_to_stream",
        ports="bbb>b",
        signature="itemsize, nstreams",
        doc="Takes one item from each input in turn.",
        companion=operator(
            "Streams to Stream", [NUM_STREAMS], "${num_streams}", inputs=EACH_STREAM
        ),
        cases=lambda _: sized({"nstreams": 3}, [6], stride=1 / 3, multiple=3),
        refusals=[Refusal("nstreams", lambda make: make(4, 0))],
        benchmarks=[Benchmark(arguments="8, 2", ports="cc>c")],
    ),
    Block(
        name="vector_map",
        ports="b>b",
        signature="item_size, in_vlens, mapping",
        waiting_methods=["set_mapping(mapping)"],
        doc="Builds each output's vector from the elements of the inputs' vectors.\n\n"
        "The mapping has a list for each output, with a pair of an input and an index for each "
        "element. In Companion, all ports on one side have the same length.",
        differences="A new mapping must keep the outputs' lengths. It is in Companion too.",
        companion=Companion(
            "Vector Map",
            "Stream Operators",
            [
                ITEM_TYPE,
                count("num_inputs", "Num Inputs", 1, "part"),
                count("in_vlen", "Input Vector Length", 2),
                Parameter("mapping", "Mapping", "raw", "[[(0, 1), (0, 0)]]").checking(
                    "mapping and len(set(map(len, mapping))) == 1"
                ),
            ],
            "${type.size}, [${in_vlen}] * ${num_inputs}, ${mapping}",
            ["set_mapping(${mapping})"],
            inputs=[port(vlen="${ in_vlen }", multiplicity="${ num_inputs }")],
            outputs=[
                port(
                    vlen="${ len(mapping[0]) if mapping else 1 }",
                    multiplicity="${ len(mapping) if mapping else 1 }",
                )
            ],
            twin_id=None,
        ),
        cases=vector_map_cases,
        setters=[Setter([1, [4], [[[0, 3]] * 3]], "set_mapping", [REVERSAL], [1, [4], REVERSAL])],
        refusals=[
            Refusal("in_vlens", lambda make: make(4, [], REVERSAL)),
            Refusal("each length in mapping", lambda make: make(4, [3], [[]])),
            Refusal("mapping", lambda make: make(4, [2], REVERSAL)),
            Refusal("mapping", lambda make: make(4, [3], REVERSAL).set_mapping([[[0, 0]]])),
        ],
        benchmarks=[
            Benchmark(
                arguments="8, [64], [[(0, 5 * n % 64) for n in range(64)]]",
                label="64 elements, shuffled",
                ports="c>c",
            )
        ],
    ),
]
BLOCKS = light(BLOCKS, but="vector_map")
