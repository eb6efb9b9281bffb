# SPDX-License-Identifier: GPL-3.0-or-later
"""Puts twins in a saved flowgraph, and takes back each that Companion or the twin objects to.

It edits the file's own data, so that whatever this Companion does not know of is kept.
"""

import ast
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import count
from types import SimpleNamespace
from typing import Any

from . import qt_sinks, twins
from .companion import Companion, Refusal, Saved, complaints_of, port_name

Wire = tuple[str, str, str, str]  # the source's name and port, and the sink's


def is_on_gpu(block: Any) -> bool:
    return block.key.startswith("cuda_") or any(port.domain == "cuda" for port in block.ports())


def has_samples(block: Any) -> bool:
    """Unlike a variable, a widget, or a block with only messages."""
    return not block.is_virtual_or_pad and any(port.domain != "message" for port in block.ports())


def _wires(design: Any) -> set[Wire]:
    """As Companion would save them."""
    return {
        (each.source_block.name, each.source_port.key, each.sink_block.name, each.sink_port.key)
        for each in design.connections
    }


def _names_in(block: Any) -> set[str]:
    texts = (each.value for key, each in block.params.items() if key not in ("id", "comment"))
    return set(re.findall(r"\w+", " ".join(texts)))


def _imports_of(blocks: Iterable[Any]) -> dict[str, str]:
    """A statement for each name that these blocks take from a package."""
    found = {}
    for block in blocks:
        with suppress(Exception):  # a broken block's template, of which Companion complains
            for node in ast.walk(ast.parse(block.templates.render("imports"))):
                for name in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                    alone = copy(node)
                    alone.names = [name]  # type: ignore[attr-defined]
                    found[name.asname or name.name] = ast.unparse(alone)
    return found


def _import_block(statements: list[str], taken: Container[str]) -> Saved:
    name = next(each for n in count() if (each := f"stock_imports_{n}") not in taken)
    states = {"coordinate": [8, 8], "rotation": 0, "state": "enabled"}
    values = {"imports": "\n".join(statements)}
    return {"name": name, "id": "import", "parameters": values, "states": states}


def _tag_variables(design: Any) -> list[Any]:
    """Tag objects, for which the editor holds only their values, and the variables made of them."""
    found: dict[str, Any] = {}
    for each in design.get_variables():  # in the order in which a script makes them
        holds_tags = each.key == "variable" and _names_in(each) & found.keys()
        if holds_tags or each.key == "variable_tag_object":
            found[each.name] = each
    return list(found.values())


def _failure_to_make(block: Any) -> Exception | None:
    """What its constructor raises, for arguments that the editor has let through."""
    names = {**block.parent_flowgraph.namespace, "self": SimpleNamespace()}
    try:
        exec(block.templates.render("imports"), names)
        if not block.is_variable:
            for variable in _tag_variables(block.parent_flowgraph):
                with suppress(Exception):
                    exec(variable.templates.render("var_make"), names)
            exec(f"self.{block.name} = {block.templates.render('make')}", names)
    except Exception as failure:
        return failure
    return None


class Conversion:
    def __init__(
        self, companion: Companion, path: str, keep: twins.KeepList, with_displays: bool
    ) -> None:
        self._companion, self._path = companion, path
        self._source = companion.read(path)
        self._stock = companion.load(self._source, path)
        complaints = complaints_of(self._stock)
        self._broken = {each.block for each in complaints}
        self.warnings = [*companion.failed_connections(), *map(str, complaints)]
        self._refuse_if_broken()
        self.blocks = {block.name: block for block in self._stock.blocks}
        self.moved: dict[str, Saved] = {}
        self.reasons: dict[str, str] = {}  # for those that stay
        ids = twins.COMPANION_IDS | (qt_sinks.DISPLAYS if with_displays else {})
        names = Counter(saved["name"] for saved in self._source.get("blocks", ()))
        for saved in self._source.get("blocks", ()):
            block = self.blocks[saved["name"]]
            is_kept = keep.holds([block.name, block.key])
            if names[block.name] > 1:  # which is legal, if all but one are disabled
                if has_samples(block):
                    self.reasons[block.name] = "another block has the same name"
            elif block.is_dummy_block:
                self.reasons[block.name] = "Companion does not have it"
            elif block.key in ids and is_kept:
                self.reasons[block.name] = twins.KEPT
            elif block.key in ids:
                try:
                    self.moved[block.name] = self._twin_of(block, saved, ids[block.key])
                except ValueError as refusal:
                    self.reasons[block.name] = str(refusal)
            elif has_samples(block) and not is_on_gpu(block):
                self.reasons[block.name] = twins.NO_TWIN
        self._take_back_the_objectionable()

    def _refuse_if_broken(self) -> None:
        """Where Companion must guess at a flowgraph, nothing can show that its copy is the same."""
        missing = [f" {block.name}(" for block in self._stock.blocks if block.is_dummy_block]
        failed = self._companion.failed_connections()
        faults = [each for each in failed if not any(name in each for name in missing)]
        if faults and not self._stock.is_valid():
            raise Refusal("\n".join(f"{self._path}: {each}" for each in faults))

    def _twin_of(self, block: Any, saved: Saved, twin_id: str) -> Saved:
        """It is given each of the stock block's defaults too, since ours may differ."""
        classes = self._companion.platform.blocks
        if twin_id not in classes:
            raise ValueError(f"Companion does not have {twin_id}: see GRC_BLOCKS_PATH")
        if (block.bus_sink or block.bus_source) and f"{twin_id}_bus" in classes:
            twin_id += "_bus"
        twin = classes[twin_id](self._stock)
        values = {name: each.get_value() for name, each in block.params.items() if name != "id"}
        if block.key in qt_sinks.DISPLAYS:
            values = qt_sinks.display_parameters(block.key, values)
        else:
            given = saved["parameters"].items()
            values = {name: each for name, each in given if name not in twin.params} | values
            if "showports" in twin.params and "showports" not in block.params:
                values["showports"] = "True"  # as the stock block does. Hidden ones lose wires.
        for name, ours in twin.params.items():
            if name in values and ours.is_enum() and values[name] not in ours.options:
                raise ValueError(f"its twin's parameter {name} cannot be {values[name]}")
        return saved | {"id": twin_id, "parameters": dict(sorted(values.items()))}

    def _take_back_the_objectionable(self) -> None:
        while True:
            blocks = [self.moved.get(each["name"], each) for each in self._source.get("blocks", ())]
            self.result = self._source | {"blocks": blocks}
            self.design = self._companion.load(self.result, self._path)
            if lost := self._lost_imports():
                blocks.append(_import_block(lost, self.blocks))
                self.design = self._companion.load(self.result, self._path)
            found = self._objections() or dict(self._split_from_their_codes())
            if not found:
                return
            self.reasons |= found
            self.moved = {name: each for name, each in self.moved.items() if name not in found}

    def _lost_imports(self) -> list[str]:
        """Any expression may rely on a stock block's import, which its twin need not have."""
        before = _imports_of(self._stock.get_enabled_blocks())
        lost = before.keys() - _imports_of(self.design.get_enabled_blocks()).keys()
        used = set().union(*map(_names_in, self.design.blocks))
        return [before[name] for name in sorted(lost & used)]

    def _objections(self) -> dict[str, str]:
        """Of the first kind that has any, since the rest may be only what follows from those."""
        blocks = {block.name: block for block in self.design.blocks}
        found = {
            name: text
            for name in self.moved
            if (text := self._objection_to(self.blocks[name], blocks[name], name in self._broken))
        }
        if found:
            return found
        for wire in sorted(_wires(self._stock) ^ _wires(self.design)):
            for name, port in (wire[0], f"output {wire[1]}"), (wire[2], f"input {wire[3]}"):
                if name in self.moved:
                    found[name] = f"Companion would lose the connection at its twin's {port}"
        new = [each for each in complaints_of(self.design) if each.block not in self._broken]
        for complaint in new:
            if complaint.block in self.moved:
                found[complaint.block] = f"its twin refuses: {complaint.text}"
        if new and not found:
            return dict.fromkeys(self.moved, f"with it moved, Companion refuses {new[0]}")
        return found

    @staticmethod
    def _objection_to(stock: Any, twin: Any, is_broken: bool) -> str:
        """A block that could not run before is not held to account for it."""
        ours = {port_name(port): port for port in twin.ports()}
        for port in stock.ports():
            if any(port.connections()) and port.dtype != "bus":
                same = ours.get(port_name(port))
                if not same or (same.dtype, same.vlen) != (port.dtype, port.vlen):
                    return f"its twin has no {port_name(port)} like this block's"
        if twin.key in qt_sinks.DISPLAYS.values():
            return ""  # it would open its window
        refusal = _failure_to_make(twin)
        if refusal is None or is_broken or isinstance(refusal, NameError):
            return ""
        # Not for our ArgumentError: a stock block may crash on a value that its twin refuses.
        if type(refusal) is TypeError and type(_failure_to_make(stock)) is TypeError:
            return ""
        return f"its twin refuses: {twins.first_line(refusal)}"

    def _split_from_their_codes(self) -> Iterator[tuple[str, str]]:
        """A variable with a twin defines a code, and moves with the blocks that use it."""
        for code in self.blocks.values():
            if code.is_variable and code.key in twins.COMPANION_IDS:
                users = [name for name, each in self.blocks.items() if code.name in _names_in(each)]
                staying = [name for name in (code.name, *users) if name not in self.moved]
                for name in (code.name, *users) if staying else ():
                    if name in self.moved:
                        yield name, f"it shares a code with {staying[0]}, which stays"
