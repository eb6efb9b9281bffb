# SPDX-License-Identifier: GPL-3.0-or-later
"""Notes how each stock block is made and set, makes a twin likewise, and hands it later calls."""

import array
import copy
import functools
import inspect
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from gnuradio import gr

from . import twins
from .parts import LOCK, Call, Part, find_part, part_of, part_of_hierarchy

# These say which block it is, so the stock block goes on answering them.
IDENTITY = {
    *("name", "symbol_name", "identifier", "unique_id", "symbolic_id", "to_basic_block"),
    *("alias", "alias_pmt", "alias_set", "set_block_alias", "input_signature", "output_signature"),
}

_code_recipes: "weakref.WeakKeyDictionary[Any, tuple[str, Call]]" = weakref.WeakKeyDictionary()


def _snapshot(value: Any) -> Any:
    """A stock block copies its taps and tags, so the script may go on to change its own."""
    if isinstance(value, list | tuple):
        is_flat = not value or isinstance(value[0], int | float | complex | np.generic)
        items = value if is_flat else map(_snapshot, value)
        return list(items) if isinstance(value, list) else tuple(items)
    if isinstance(value, np.ndarray | array.array | bytearray):
        return copy.copy(value)
    return gr.tag_t(value) if isinstance(value, gr.tag_t) else value


def _call(method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Call:
    named = {name: _snapshot(each) for name, each in keywords.items()}
    return Call(method, tuple(map(_snapshot, arguments)), named)


def _forward(cls: type, name: str) -> None:
    original = getattr(cls, name)
    is_setter = name.startswith(("set_", "declare_"))
    is_own = not hasattr(gr.gr_python.block, name)  # such as squelch_enable()

    @functools.wraps(original)
    def method(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        part = find_part(self)
        if part and part.recipe:
            with LOCK:
                if part.recipe:
                    result = original(self, *arguments, **keywords)
                    if arguments or keywords or result is None:  # some setters give a result
                        part.recipe.append(_call(name, arguments, keywords))
                    return result
        if part and hasattr(part.twin, name):
            if part.is_member and is_setter:  # for getters that the stand-in lacks
                original(self, *arguments, **keywords)
            result = getattr(part.twin, name)(*arguments, **keywords)
            if not part.is_member and (is_setter or (is_own and (arguments or keywords))):
                with suppress(Exception):  # a forked child goes back to the stock block
                    original(self, *arguments, **keywords)
            return result
        return original(self, *arguments, **keywords)

    setattr(cls, name, method)


@functools.cache
def _forward_methods(cls: type) -> None:
    """It changes the class, not the object, so that a subclass's super() reaches the twin too."""
    for name in set(dir(cls)) - IDENTITY:
        is_bound_method = type(inspect.getattr_static(cls, name)).__name__ == "instancemethod"
        if is_bound_method and not name.startswith("_"):
            _forward(cls, name)


def _record_members(hierarchy: Any, inside: Part) -> None:
    """The setters of a hierarchy end at these blocks, and a script may call theirs too."""
    for name, held in vars(hierarchy).items():
        if isinstance(held, gr.gr_python.block) and not (member := part_of(held)).kind:
            _forward_methods(held.__class__)
            member.recipe, member.is_member = [Call("", (), {})], True
            inside.members[name] = member


def _record_block(block: Any, cls: type, kind: str, constructor: Call) -> None:
    _forward_methods(cls)
    part = part_of(block)
    weakref.finalize(block, id, part).atexit = False  # holds it as long as `block` lives
    part.kind, part.recipe = kind, [constructor]


def _record_factory(cls: type, kind: str, is_wanted: Callable[[], bool]) -> None:
    """fft.fft_vcc is no block: its __new__ returns one of two."""
    original = cls.__new__

    @functools.wraps(original)
    def new(subclass: Any, /, *arguments: Any, **keywords: Any) -> Any:
        block = original(subclass, *arguments, **keywords)
        if is_wanted():
            with LOCK:
                _record_block(block, block.__class__, kind, _call("", arguments, keywords))
        return block

    cls.__new__ = staticmethod(new)  # type: ignore[method-assign]


def _record_constructor(cls: type, kind: str, is_wanted: Callable[[], bool]) -> None:
    original = cls.__init__  # type: ignore[misc]

    @functools.wraps(original)
    def constructor(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        original(self, *arguments, **keywords)
        if not is_wanted():
            return
        with LOCK:
            if not isinstance(self, gr.hier_block2):
                _record_block(self, cls, kind, _call("", arguments, keywords))
            elif type(self) is cls:  # a subclass may have wired itself otherwise
                part = part_of_hierarchy(self)
                _record_members(self, part)
                part.kind, part.recipe = kind, [_call("", arguments, keywords)]

    cls.__init__ = constructor  # type: ignore[misc]


def _record_code(kind: str) -> None:
    cls = twins.named(kind)
    original = cls.make

    @functools.wraps(original)
    def make(*arguments: Any, **keywords: Any) -> Any:
        code = original(*arguments, **keywords)
        _code_recipes[code] = kind, _call("make", arguments, keywords)
        return code

    cls.make = staticmethod(make)
    setattr(twins.module_of(kind), f"{cls.__name__}_make", make)


def record_recipes(is_wanted: Callable[[], bool]) -> None:
    """Call it once. It changes the stock classes themselves, however a script came by them."""
    kinds = {twins.named(kind): kind for kind in sorted(twins.BLOCKS, key=len, reverse=True)}
    for cls, kind in kinds.items():  # each once, by its shortest name
        is_block = issubclass(cls, gr.gr_python.basic_block | gr.hier_block2)
        (_record_constructor if is_block else _record_factory)(cls, kind, is_wanted)
    for kind in twins.CODES:
        _record_code(kind)
    for name in "_post", "post":  # scripts call these on block.to_basic_block()
        if hasattr(gr.gr_python.basic_block, name):
            _forward(gr.gr_python.basic_block, name)


def _with_our_codes(value: Any) -> Any:
    if isinstance(value, list) and value and not isinstance(value[0], int | float | complex):
        return [_with_our_codes(each) for each in value]
    if not hasattr(value, "set_frame_size") or value not in _code_recipes:
        return value
    kind, call = _code_recipes[value]
    code = twins.named(twins.CODES[kind]).make(*call.arguments, **call.keywords)
    return code if code.get_input_size() == value.get_input_size() else value


def repeat_setters(part: Part, twin: Any) -> None:
    for method, arguments, keywords in part.recipe[1:]:
        getattr(twin, method)(*arguments, **keywords)


def make_twin(part: Part) -> Any:
    """Raises whatever the twin does, if it refuses an argument or lacks a method."""
    _, arguments, keywords = part.recipe[0]
    twin = twins.named(twins.BLOCKS[part.kind])(
        *map(_with_our_codes, arguments),
        **{name: _with_our_codes(each) for name, each in keywords.items()},
    )
    repeat_setters(part, twin)
    return twin
