# SPDX-License-Identifier: GPL-3.0-or-later
"""A copy of each Python hierarchy's connections, which GNU Radio does not give back."""

import functools
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pmt
from gnuradio import gr

from .parts import LOCK, End, Part, Wire, part_of, part_of_hierarchy, route, unique_id


def _end(inside: Part, block: Any, port: Any) -> End:
    name = pmt.symbol_to_string(port) if isinstance(port, pmt.pmt_base) else port
    name = name if isinstance(name, str) else operator.index(name)  # NumPy's integers
    if unique_id(block) == unique_id(inside.hierarchy):
        return End(None, block, name)
    return End(part_of(block), block, name)


def _in_use(end: End) -> Any:
    return end.part.twin.to_basic_block() if end.part and end.part.twin is not None else end.stock


def _connect(method: str, inside: Part, *points: Any) -> None:
    connect = getattr(inside.hierarchy, method)
    if len(points) == 1:
        connect(*points)
        inside.portless.append(_end(inside, points[0], 0))
        return
    source, sink = _end(inside, *points[:2]), _end(inside, *points[2:])
    blocks = _in_use(source), _in_use(sink)
    connect(blocks[0], points[1], blocks[1], points[3])
    inside.wires[route(source, sink)] = Wire(source, sink, blocks)


def _disconnect_block(method: str, inside: Part, block: Any) -> None:
    rewire(inside)  # another flowgraph may have moved it
    end = _end(inside, block, 0)
    getattr(inside.hierarchy, method)(_in_use(end))
    inside.portless = [each for each in inside.portless if each.part is not end.part]
    # GNU Radio leaves the block's messages, and its wires to the hierarchy's own ports.
    inside.wires = {
        key: wire
        for key, wire in inside.wires.items()
        if wire.is_message
        or None in (parts := (wire.source.part, wire.sink.part))
        or end.part not in parts
    }


def _disconnect(method: str, inside: Part, *points: Any) -> None:
    if len(points) == 1:
        _disconnect_block(method, inside, *points)
        return
    source, sink = _end(inside, *points[:2]), _end(inside, *points[2:])
    wire = inside.wires.get(route(source, sink))
    blocks = wire.connected if wire else (source.stock, sink.stock)
    getattr(inside.hierarchy, method)(blocks[0], points[1], blocks[1], points[3])
    inside.wires.pop(route(source, sink), None)


def _disconnect_all(method: str, inside: Part) -> None:
    getattr(inside.hierarchy, method)()
    # GNU Radio leaves the messages.
    inside.wires = {key: wire for key, wire in inside.wires.items() if wire.is_message}
    inside.portless = []


def rewire(inside: Part) -> None:
    """Connects each twin in its stock block's place."""
    graph = inside.hierarchy
    for wire in inside.wires.values():
        blocks = _in_use(wire.source), _in_use(wire.sink)
        if list(map(unique_id, blocks)) == list(map(unique_id, wire.connected)):
            continue
        old, new = ((a, wire.source.port, b, wire.sink.port) for a, b in (wire.connected, blocks))
        if wire.is_message:
            # It takes the wire away, and may then fail to find a nested hierarchy's subscriber.
            with suppress(RuntimeError):
                graph.primitive_msg_disconnect(*old)
            graph.primitive_msg_connect(*new)
        else:
            graph.primitive_disconnect(*old)
            graph.primitive_connect(*new)
        wire.connected = blocks


def intercept(name: str, handler: Callable[..., Any]) -> None:
    """Has `handler(name, part, *arguments)` serve a C++ method of every Python hierarchy."""

    def call(hierarchy: Any, *arguments: Any) -> Any:
        with LOCK:
            return handler(name, part_of_hierarchy(hierarchy), *arguments)

    # From 3.10.10 on a hierarchy holds these methods itself, and only a property overrides that.
    setattr(gr.hier_block2, name, property(lambda self: functools.partial(call, self)))


def record_wires() -> None:
    """Call it once."""
    intercept("primitive_connect", _connect)
    intercept("primitive_msg_connect", _connect)
    intercept("primitive_disconnect", _disconnect)
    intercept("primitive_msg_disconnect", _disconnect)
    intercept("disconnect_all", _disconnect_all)
