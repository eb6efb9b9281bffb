# SPDX-License-Identifier: GPL-3.0-or-later
"""A flowgraph's blocks without its hierarchies, under the names that its script gives them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gnuradio import gr

from .parts import Part, unique_id
from .twins import KeepList

Port = tuple[Part, str, int | str]  # with "in" or "out"
_BLOCK_TYPES = gr.gr_python.basic_block, gr.hier_block2, gr.gateway.gateway_block


@dataclass(eq=False)
class Leaf:
    part: Part
    stock: Any
    label: str
    is_kept: bool
    ports: set[tuple[str, int | str]] = field(default_factory=set)  # those that are connected
    feeders: list["Leaf"] = field(default_factory=list)  # of its stream inputs

    @property
    def kind(self) -> str:
        return self.part.kind or str(self.stock.name())

    @property
    def is_on_gpu(self) -> bool:
        return self.part.twin is not None or self.kind.startswith("cuda_")


def _variables_of(holder: Any) -> dict[int, str]:
    """The names under which a hierarchy or a module holds blocks, by their unique ids."""
    names: dict[int, str] = {}
    for name, value in list(getattr(holder, "__dict__", {}).items()):
        if issubclass(type(value), _BLOCK_TYPES):
            with suppress(AttributeError, RuntimeError):  # its constructor has failed
                names.setdefault(unique_id(value.to_basic_block()), name)
    return names


def _leaves_in(
    inside: Part, path: str, is_kept: bool, keep: KeepList, is_whole: Callable[[Leaf], bool]
) -> Iterator[Leaf | Part]:
    """Each leaf, and each hierarchy that has been opened."""
    yield inside
    variables = {} if path else _variables_of(sys.modules.get("__main__"))
    variables |= _variables_of(inside.owner and inside.owner())
    for part, stock in inside.children().items():
        name = variables.get(unique_id(stock), stock.alias())
        names = [name, path + name, stock.alias(), stock.name(), part.kind.rpartition(".")[2]]
        leaf = Leaf(part, stock, path + name, keep.holds([*names, part.kind]) or is_kept)
        if part.hierarchy is None or is_whole(leaf):
            yield leaf
        else:
            yield from _leaves_in(part, f"{leaf.label}.", leaf.is_kept, keep, is_whole)


def flatten(top: Part, keep: KeepList, is_whole: Callable[[Leaf], bool]) -> list[Leaf]:
    """A Python hierarchy is opened, unless `is_whole` says that it counts as one block."""
    leaves: dict[Part, Leaf] = {}
    wires: list[tuple[Port, Port]] = []
    for found in _leaves_in(top, "", False, keep, is_whole):
        if isinstance(found, Leaf):  # a script may connect one block in two hierarchies
            leaves.setdefault(found.part, found).is_kept |= found.is_kept
            continue
        for wire in found.wires.values():
            (writer, _, out), (reader, _, into) = wire.source, wire.sink
            start = (writer, "out", out) if writer else (found, "in", out)
            wires.append((start, (reader, "in", into) if reader else (found, "out", into)))
    feeder_of = {sink: source for source, sink in wires}
    for source, sink in wires:
        for part, side, port in source, sink:
            if part in leaves:
                leaves[part].ports.add((side, port))
        if sink[0] in leaves and isinstance(sink[2], int):
            for _ in wires:  # through the hierarchies' own ports, which a bad script may loop
                if source[0] in leaves or source not in feeder_of:
                    break
                source = feeder_of[source]
            if source[0] in leaves:
                leaves[sink[0]].feeders.append(leaves[source[0]])
    return list(leaves.values())
