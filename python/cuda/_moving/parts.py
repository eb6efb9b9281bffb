# SPDX-License-Identifier: GPL-3.0-or-later
"""What is known of each block and hierarchy of a script."""

import threading
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gnuradio import gr

# Held to record a call, and to move blocks, so that no setter falls between a block and its twin.
LOCK = threading.RLock()


class Call(NamedTuple):
    method: str  # "" for a constructor
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


class End(NamedTuple):
    """One end of a wire. Where that is the enclosing hierarchy's own port, it has no part."""

    part: "Part | None"
    stock: Any  # the part's basic_block
    port: int | str  # a message port has a name


Route = tuple["Part | None", int | str, "Part | None", int | str]


def route(source: End, sink: End) -> Route:
    return source.part, source.port, sink.part, sink.port


@dataclass(eq=False)
class Wire:
    source: End
    sink: End
    connected: tuple[Any, Any]  # the blocks that GNU Radio has at its ends now

    @property
    def is_message(self) -> bool:
        return isinstance(self.source.port, str)


@dataclass(eq=False)
class Part:
    """It lives as long as the script's object or a wire to it, and keeps neither alive.

    So a flowgraph that the script drops is destroyed when it would have been, and its files close.
    """

    # For a block with a twin:
    kind: str = ""  # such as "filter.fir_filter_ccf"
    recipe: list[Call] = field(default_factory=list)  # its constructor and setters, until settled
    twin: Any = None  # once it has moved
    is_settled: bool = False  # it has moved, or it stays for good
    is_member: bool = False  # its "twin" is a block inside its hierarchy's twin, and only like it

    # For a Python hierarchy:
    hierarchy: Any = None  # the C++ object
    owner: "weakref.ref[Any] | None" = None  # the Python one
    wires: dict[Route, Wire] = field(default_factory=dict)
    portless: list[End] = field(default_factory=list)  # connected with no wire
    members: dict[str, "Part"] = field(default_factory=dict)  # its attributes that have no twin

    def settle(self, twin: Any = None) -> None:
        """A method that finds no recipe looks for the twin without the lock, so that goes first."""
        self.twin = twin
        self.is_settled, self.recipe = True, []

    def children(self) -> dict["Part", Any]:
        """The blocks and hierarchies that are connected in this one, each with its basic_block."""
        wired = (end for wire in self.wires.values() for end in (wire.source, wire.sink))
        return {end.part: end.stock for end in (*self.portless, *wired) if end.part}

    def descendants(self) -> Iterator["Part"]:
        """At any depth, but for those inside a hierarchy that has moved as one."""
        for part in self.children():
            yield part
            if part.twin is None:
                yield from part.descendants()


_BY_UNIQUE_ID: "weakref.WeakValueDictionary[int, Part]" = weakref.WeakValueDictionary()
unique_id = gr.gr_python.basic_block.unique_id


def find_part(block: Any) -> Part | None:
    """`block` is a C++ block or hierarchy, as any of its bases."""
    return _BY_UNIQUE_ID.get(unique_id(block))


def all_parts() -> list[Part]:
    return list(_BY_UNIQUE_ID.values())


def part_of(block: Any) -> Part:
    with LOCK:
        return _BY_UNIQUE_ID.setdefault(unique_id(block), Part())


def part_of_hierarchy(hierarchy: Any) -> Part:
    """The Python object holds it, so that a cycle through a block is the collector's to find."""
    part: Part = vars(hierarchy).setdefault("_gr_cuda_part", part_of(hierarchy._impl))
    part.hierarchy, part.owner = hierarchy._impl, weakref.ref(hierarchy)
    return part
