# SPDX-License-Identifier: GPL-3.0-or-later
"""Puts twins in the stock blocks' places, as a flowgraph starts or is unlocked."""

import ctypes
import functools
import os
import weakref
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from gnuradio import gr

from .. import cuda_python
from . import choice, ledger, twins
from .flat_graph import Leaf, flatten, holds
from .parts import LOCK, Part, part_of_hierarchy
from .recipes import make_twin, record_recipes
from .wiring import record_wires, rewire

keep = twins.KeepList()
backend = ""  # once a block has asked for it
backend_failure = ""
_is_on = False
_started: "weakref.WeakSet[Part]" = weakref.WeakSet()


@contextmanager
def _output_as_errors() -> Iterator[None]:
    """GNU Radio logs to standard output by default, where a script may have its results."""
    flush = ctypes.CDLL(None).fflush
    with ExitStack() as restore:
        with suppress(OSError):  # one of them is closed
            flush(None)
            output = os.dup(1)
            restore.callback(os.close, output)
            os.dup2(2, 1)
            restore.callback(os.dup2, output, 1)
            restore.callback(flush, None)
        yield


def _twin_for(leaf: Leaf) -> Any:
    global backend, backend_failure
    if not backend:
        try:
            with _output_as_errors():  # it logs its choice of the CPU, and unknown settings
                backend = cuda_python.backend()
        except (RuntimeError, ValueError) as failure:
            backend_failure = twins.first_line(failure)
            raise
    return make_twin(leaf.part)


def _settle(leaf: Leaf, twin: Any = None, reason: str = "") -> None:
    leaf.part.twin, leaf.part.is_settled, leaf.part.recipe = twin, True, []
    if twin:
        ledger.moved[ledger.Entry(leaf.label, leaf.kind, twin.alias())] += 1
    else:
        ledger.stayed[ledger.Entry(leaf.label, leaf.kind, reason)] += 1


def _is_stock_leaf(part: Part) -> bool:
    return part.hierarchy is None and not part.kind


def _moves_whole(leaf: Leaf) -> bool:
    """A hierarchy's blocks move one by one, since a script may reach in and set them.

    One that has no setters, and holds a block with no twin, moves as one if it can.
    """
    part = leaf.part
    if part.kind and not part.is_settled:
        has_setters = any(name.startswith("set") for name in vars(twins.named(part.kind)))
        if not (leaf.is_kept or has_setters) and holds(part, _is_stock_leaf):
            with suppress(Exception):  # its blocks then give their own reasons
                twin = _twin_for(leaf)
                if all(end.stock.name().startswith("cuda_") for end in _blocks_in(twin)):
                    _settle(leaf, twin)
        part.is_settled, part.recipe = True, []
    return part.twin is not None


def _blocks_in(hierarchy: Any) -> list[Any]:
    """One of ours may hold the stock block, for an argument that it cannot serve."""
    return [wire.sink for wire in part_of_hierarchy(hierarchy).wires if wire.sink.part]


def _decide(leaves: list[Leaf]) -> None:
    ours = {leaf for leaf in leaves if leaf.part.twin or leaf.kind.startswith("cuda_")}
    undecided = [leaf for leaf in leaves if not leaf.part.is_settled and leaf not in ours]
    reasons = {leaf: twins.KEPT for leaf in undecided if leaf.is_kept}
    reasons |= {leaf: twins.NO_TWIN for leaf in undecided if not leaf.part.kind}

    def leave_those_without_gain() -> None:
        movable = set(undecided) - reasons.keys()
        reasons.update(dict.fromkeys(choice.without_gain(ours | movable) & movable, choice.NO_GAIN))

    leave_those_without_gain()  # first, so that a flowgraph with no use for CUDA never starts it
    made = {}
    for leaf in undecided:
        if leaf not in reasons:
            try:
                twin = _twin_for(leaf)
                choice.check_ports(leaf, twin)
                made[leaf] = twin
            except Exception as refusal:
                reasons[leaf] = f"its twin refuses: {twins.first_line(refusal)}"
    leave_those_without_gain()
    for leaf in undecided:
        _settle(leaf, None if leaf in reasons else made[leaf], reasons.get(leaf, ""))


def _rewire_all(inside: Part) -> bool:
    if not inside.twin:
        rewire(inside)
    return False


def _move(top: Part) -> None:
    if holds(top, lambda part: bool(part.kind)) or _is_on:
        _decide(flatten(top, keep, _moves_whole))
        _rewire_all(top)
        holds(top, _rewire_all)


@functools.cache
def _install() -> None:
    record_recipes(lambda: _is_on)
    record_wires()
    start, unlock_top = gr.top_block.start, gr.top_block.unlock

    @functools.wraps(start)
    def move_and_start(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        with LOCK:
            top = part_of_hierarchy(self)
            _move(top)
            _started.add(top)
        start(self, *arguments, **keywords)

    def move_and_unlock(self: Any) -> None:
        with LOCK:
            inside = part_of_hierarchy(self)
            for top in list(_started):
                if top is inside or holds(top, lambda part: part is inside):
                    _move(top)
        if isinstance(self, gr.top_block):
            unlock_top(self)
        else:
            self._impl.unlock()

    gr.top_block.start = move_and_start
    gr.top_block.unlock = gr.hier_block2.unlock = move_and_unlock


def take_over(patterns: Iterable[str]) -> AbstractContextManager[Any]:
    global _is_on, keep
    _install()
    before = _is_on
    _is_on, keep = True, twins.KeepList([patterns] if isinstance(patterns, str) else patterns)

    def restore() -> None:
        global _is_on
        _is_on = before

    ending = ExitStack()
    ending.callback(restore)
    return ending
