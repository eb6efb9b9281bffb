# SPDX-License-Identifier: GPL-3.0-or-later
"""What the tests in python/tests/ do with a block."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .values import Array


@dataclass
class Case:
    """A block with its arguments, to be judged by its stock twin, a float64 formula, or both."""

    arguments: dict[str, Any]
    tolerance: float = 0  # of the largest output; 0 asks for equality
    formula: Callable[..., Any] | None = None
    name: str = ""  # the Block fills this in
    ports: str = ""  # and this, unless the case connects other ports than usual
    twin: Callable[[], Any] | bool = True  # True: the stock block of that name and arguments
    twin_tolerance: float | None = None  # where the stock block is less exact than the formula
    twin_ends_elsewhere: bool = False  # it makes other use of the last few items
    tags: Callable[[int], int] | bool = True  # True: the twin's. Else where an item's tag goes
    stride: float = 1  # input items for each output item
    lead: int = 0  # input items that it takes before the first output
    multiple: int = 1  # the least output of a call
    splits_multiples: bool = False  # it gives the items after the last whole output multiple too
    period: float | None = None  # of outputs that are angles
    values: Callable[[Array], Array] = field(default=lambda x: x)  # adapts the random input
    compared: Callable[[Array], Array] = field(default=lambda x: x)  # adapts the output
    is_extreme: bool = False  # too slow to be cut into calls in every way

    def __str__(self) -> str:
        def brief(value: object) -> object:
            return f"{len(value)} long" if isinstance(value, list | np.ndarray) else value

        arguments = ",".join(f"{name}={brief(value)}" for name, value in self.arguments.items())
        return f"{self.name}({arguments}){self.ports}"


LONG_VECTOR = 100_003
STEEP_RATE = 10_007


def with_and_without_vectors(**options: Any) -> Callable[[str], list[Case]]:
    """The cases of a block whose only argument is vlen."""
    return lambda _: [Case({"vlen": vlen}, **options) for vlen in (1, 3)]


def rounding_of(suffix: str) -> float:
    """The tolerance for a few operations on that type."""
    return 4e-7 if suffix[0] in "fc" else 0


@dataclass(frozen=True)
class Setter:
    """A block made with `before`, once `method` has had `arguments`, is one made with `after`."""

    before: Sequence[Any]
    method: str
    arguments: Sequence[Any]
    after: Sequence[Any]
    suffix: str = ""
    ports: str = ""  # if not the block's usual ones


@dataclass(frozen=True)
class Refusal:
    """`attempt`, given the block's constructor, raises an error that begins with `subject`."""

    subject: str
    attempt: Callable[[Any], object]
    types: str = ""  # if not all of the block's
