# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that combine many antennas."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from .common import formulas
from .common.block import Block
from .common.checks import Case, Refusal, Setter
from .common.companion import CHANNELS, Companion, Parameter, count, message, port
from .common.values import Array, random_values

ARRAYS = "Arrays"


def correlated(*inputs: Array, channels: int, length: int) -> Array:
    samples = np.stack([formulas.frames_of(each, channels * length) for each in inputs], axis=-1)
    samples = samples.reshape(-1, length, channels, len(inputs)).transpose(0, 2, 3, 1)
    rows, columns = np.triu_indices(len(inputs))
    return (samples @ samples.conj().swapaxes(2, 3))[:, :, rows, columns].ravel()


def beams_of(*inputs: Array, weights: Array) -> Array:
    samples = np.stack([formulas.frames_of(each, weights.shape[2]) for each in inputs])
    beams = np.einsum("bnc,ntc->btc", weights, samples).reshape(len(weights), -1)
    return beams if len(beams) > 1 else beams[0]


def correlator_cases(_: str) -> Iterator[Case]:
    def case(inputs: int, channels: int, length: int, is_extreme: bool = False) -> Case:
        return Case(
            {"inputs": inputs, "channels": channels, "length": length},
            1e-6,
            partial(correlated, channels=channels, length=length),
            ports="c" * inputs + ">c",
            twin=False,
            tags=(lambda item: item // length) if inputs == 1 else False,
            stride=length,
            splits_multiples=True,
            is_extreme=is_extreme,
        )

    yield from (case(1, 1, 7), case(2, 1, 1), case(3, 5, 40))
    for inputs, channels, length in (9, 3, 300), (16, 40, 33), (64, 5, 150), (75, 2, 20):
        yield case(inputs, channels, length, is_extreme=True)


def beamformer_cases(_: str) -> Iterator[Case]:
    for shape in (1, 1, 1), (2, 3, 5), (5, 2, 1), (16, 16, 37), (19, 9, 3), (5, 70, 9):
        beams, inputs, _channels = shape
        weights = random_values("c", int(np.prod(shape))).reshape(shape)
        yield Case(
            {"weights": weights},
            4e-7,
            partial(beams_of, weights=weights),
            ports=f"{'c' * inputs}>{'c' * beams}",
            twin=False,
            tags=(lambda item: item) if inputs == 1 else False,
            is_extreme=inputs > 3,
        )


CHANNELS_OF_WEIGHTS = "${ len(weights[0][0]) }"
HAS_THREE_LEVELS = (
    "len({len(beam) for beam in weights}) == 1 and 0 < len(weights[0]) <= 480 "
    "and len({len(each) for beam in weights for each in beam}) == 1 and len(weights[0][0]) > 0"
)

BLOCKS = [
    Block(
        name="cross_correlator",
        ports="cc>c",
        signature="inputs, channels, length",
        doc="Correlates every pair of inputs, in each channel.\n\n"
        "Each input has vectors of one value for each channel. Every `length` vectors give one:\n"
        "for each channel, the pairs i <= j in row-major order, each the sum of x[i] * conj(x[j]).",
        twin=None,
        companion=Companion(
            "Cross Correlator",
            ARRAYS,
            [
                count("inputs", "Inputs", 2).checking("0 < inputs <= 480"),
                CHANNELS,
                count("length", "Length", 1000),
            ],
            "${inputs}, ${channels}, ${length}",
            inputs=[port("complex", multiplicity="${ inputs }")],
            outputs=[port("complex", vlen="${ channels * inputs * (inputs + 1) // 2 }")],
        ),
        cases=correlator_cases,
        refusals=[
            Refusal("inputs", lambda make: make(0, 1, 1)),
            Refusal("inputs", lambda make: make(481, 1, 1)),
            Refusal("channels", lambda make: make(2, 0, 1)),
            Refusal("channels", lambda make: make(480, 4096, 1)),
            Refusal("length", lambda make: make(2, 1, 0)),
        ],
    ),
    Block(
        name="beamformer",
        ports="c>c",
        signature="weights",
        methods=["weights()", "set_weights(weights)"],
        doc="Each output is a weighted sum of the inputs, with weights for each channel.\n\n"
        "The weights are indexed [beam][input][channel], and their shape gives the ports. A\n"
        "message has them all in that order, as a c32vector or a PDU.",
        twin=None,
        companion=Companion(
            "Beamformer",
            ARRAYS,
            [Parameter("weights", "Weights", "raw", "[[[1], [1]]]", check=HAS_THREE_LEVELS)],
            "${weights}",
            ["set_weights(${weights})"],
            inputs=[port("complex", multiplicity="${ len(weights[0]) }", vlen=CHANNELS_OF_WEIGHTS)],
            outputs=[port("complex", multiplicity="${ len(weights) }", vlen=CHANNELS_OF_WEIGHTS)],
            message_inputs=[message("weights")],
        ),
        cases=beamformer_cases,
        setters=[Setter([[[[2, 1j]]]], "set_weights", [[[[3j, -1]]]], [[[[3j, -1]]]])],
        refusals=[
            Refusal("weights", lambda make: make([])),
            Refusal("weights", lambda make: make([[[1], [2]], [[3]]])),
            Refusal("weights", lambda make: make([[[1], [2, 3]]])),
            Refusal("weights", lambda make: make([[[1]] * 481])),
            Refusal("weights", lambda make: make([[[1]]]).set_weights([[[1, 2]]])),
        ],
    ),
]
