# SPDX-License-Identifier: GPL-3.0-or-later
"""What the Python hierarchies share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from gnuradio import gr

from .cuda_python import ArgumentError


class Chain(gr.hier_block2):  # type: ignore[misc]
    """Blocks in a row, from the first one's input to the last one's output."""

    def __init__(self, *blocks: Any) -> None:
        sides = blocks[0].input_signature(), blocks[-1].output_signature()
        ports = (gr.io_signature(1, 1, side.sizeof_stream_item(0)) for side in sides)
        super().__init__(f"cuda_{type(self).__name__}", *ports)
        self.connect(self, *blocks, self)


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise ArgumentError(complaint)


def require_positive(**arguments: float) -> None:
    for name, value in arguments.items():
        require(0 < value < math.inf, f"{name} must be above 0, and finite")


def require_passband(name: str, edge: float, stop: float, ripple: float, atten: float) -> None:
    """optfir.low_pass() crashes if its grid has no point below `edge`, in cycles a sample."""
    optfir = import_module("gnuradio.filter.optfir")
    deviations = [optfir.passband_ripple_to_dev(ripple), optfir.stopband_atten_to_dev(atten)]
    order = optfir.remezord([edge, stop], (1, 0), deviations, 1)[0]
    require(order * edge >= 1 / 4, f"{name} is too narrow beside the transition band")


@contextmanager
def blaming(arguments: str) -> Iterator[None]:
    """For a filter's design, whose own refusal would name none of the block's arguments."""
    try:
        yield
    except (ArithmeticError, IndexError, RuntimeError, ValueError) as cause:
        raise ArgumentError(f"{arguments} must allow for the filter: {cause}") from cause
