# SPDX-License-Identifier: GPL-3.0-or-later
"""Where the samples of a Companion flowgraph go between the host and the GPU."""

from collections.abc import Iterator
from typing import Any

from .conversion import is_on_gpu


def _writers(port: Any, passed: tuple[Any, ...] = ()) -> Iterator[Any]:
    """The output that feeds an input, behind any virtual and bypassed blocks."""
    if port in passed:
        return
    for connection in port.connections():
        source, block = connection.source_port, connection.source_block
        if not block.enabled:
            continue
        if block.key == "virtual_source":
            stream = block.params["stream_id"].value
            for other in block.parent_flowgraph.get_enabled_blocks():
                if other.key == "virtual_sink" and other.params["stream_id"].value == stream:
                    yield from _writers(other.sinks[0], (*passed, port))
        elif block.get_bypassed():
            yield from _writers(block.sinks[0], (*passed, port))
        else:
            yield source


def crossings(design: Any) -> list[tuple[str, str, str]]:
    """Each as its source, its sink and its direction. A pad's other side is not known."""
    found = []
    for block in design.get_enabled_blocks():
        if block.is_virtual_or_pad or block.get_bypassed():
            continue
        for sink in block.sinks:
            for source in _writers(sink):
                writer = source.parent_block
                is_stream = "message" not in (source.domain, sink.domain)
                if (
                    is_stream
                    and writer.key != "pad_source"
                    and is_on_gpu(writer) != is_on_gpu(block)
                ):
                    way = "to the GPU" if is_on_gpu(block) else "to the host"
                    found.append((f"{writer.name}:{source.key}", f"{block.name}:{sink.key}", way))
    return sorted(found)
