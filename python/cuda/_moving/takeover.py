# SPDX-License-Identifier: GPL-3.0-or-later
"""Puts twins in the stock blocks' places, as a flowgraph starts or is unlocked."""

import functools
import os
import weakref
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from typing import Any

from gnuradio import cuda, gr

from . import choice, ledger, quiet, twins
from .flat_graph import Leaf, flatten
from .parts import LOCK, Part, all_parts, part_of_hierarchy
from .recipes import make_twin, record_recipes, repeat_setters
from .wiring import record_wires, rewire

keep = twins.KeepList()
backend = ""  # once a block has asked for it
backend_failure = ""
_is_on = False
_started: "weakref.WeakSet[Part]" = weakref.WeakSet()
_inherited: list[Any] = []  # a parent process's twins, which its threads may have been inside


def _twin_for(leaf: Leaf) -> Any:
    global backend, backend_failure
    # The backend logs its choice, and a setter what the stock block's has said already.
    with quiet.below(gr.log_levels.warn):
        try:
            backend = backend or cuda.backend()
        except (RuntimeError, ValueError) as failure:
            backend_failure = twins.first_line(failure)
            raise
        twin = make_twin(leaf.part)
    if leaf.part.hierarchy is None and (cores := leaf.stock.processor_affinity()):
        twin.set_processor_affinity(cores)  # a hierarchy sets it from C++, which no recipe shows
    return twin


def _settle(leaf: Leaf, twin: Any = None, reason: str = "") -> None:
    leaf.part.settle(twin)
    if twin is None:
        ledger.stayed[ledger.Entry(leaf.label, leaf.kind, reason)] += 1
    else:
        ledger.moved[ledger.Entry(leaf.label, leaf.kind, twin.alias())] += 1


def _moves_whole(leaf: Leaf) -> bool:
    """Moves a hierarchy as one, if that is better. If not, its blocks give their own reasons."""
    part = leaf.part
    if part.kind and not part.is_settled:
        if not leaf.is_kept and choice.is_better_whole(part):
            with suppress(Exception):
                twin = _twin_for(leaf)
                choice.check_all_on_gpu(twin)
                stand_ins = {each: getattr(twin, name) for name, each in part.members.items()}
                for member, stand_in in stand_ins.items():
                    repeat_setters(member, stand_in)
                for member, stand_in in stand_ins.items():
                    member.settle(stand_in)
                _settle(leaf, twin)
        part.settle(part.twin)
    return part.twin is not None


def _decide(leaves: list[Leaf]) -> None:
    ours = {leaf for leaf in leaves if leaf.is_on_gpu}
    undecided = [leaf for leaf in leaves if not leaf.part.is_settled and leaf not in ours]
    reasons = {leaf: twins.KEPT for leaf in undecided if leaf.is_kept}
    reasons |= {leaf: twins.NO_TWIN for leaf in undecided if not leaf.part.kind}

    def leave_those_without_gain() -> None:
        movable = set(undecided) - reasons.keys()
        idle = choice.without_gain(leaves, ours | movable)
        reasons.update(dict.fromkeys(idle & movable, choice.NO_GAIN))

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


def _move(top: Part) -> AbstractContextManager[None]:
    """Start or unlock the flowgraph in the context that this returns."""
    if _is_on or any(part.kind for part in top.descendants()):
        _decide(flatten(top, keep, _moves_whole))
        for part in top, *top.descendants():
            if part.twin is None:
                rewire(part)
    has_twins = any(part.twin is not None for part in top.descendants())
    # GNU Radio logs each edge from a stock block to one of ours, by default to standard output.
    return quiet.below(gr.log_levels.info) if has_twins else nullcontext()


def _go_back_to_stock() -> None:
    """In a forked child, where no twin can run. Its next start() connects the stock blocks."""
    for part in all_parts():
        if part.twin is not None:
            _inherited.append(part.twin)
            part.twin = None
    LOCK.release()


@functools.cache
def _install() -> None:
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=_go_back_to_stock
    )
    record_recipes(lambda: _is_on)
    record_wires()
    start, unlock_top = gr.top_block.start, gr.top_block.unlock

    @functools.wraps(start)
    def move_and_start(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        with LOCK:
            top = part_of_hierarchy(self)
            starting = _move(top)
            _started.add(top)
        with starting:
            start(self, *arguments, **keywords)

    def move_and_unlock(self: Any) -> None:
        with LOCK:
            inside = part_of_hierarchy(self)
            tops = [top for top in _started if top is inside or inside in top.descendants()]
            restarts = [_move(top) for top in tops]
        with ExitStack() as restarting:
            for each in restarts:
                restarting.enter_context(each)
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
