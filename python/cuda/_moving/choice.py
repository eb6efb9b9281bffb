# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of the blocks that have twins can take their place, and gain by it."""

from typing import Any

import pmt

from . import twins
from .flat_graph import Leaf

NO_GAIN = "it is light, and its samples would cross the link for light blocks alone"


def without_gain(on_gpu: set[Leaf]) -> set[Leaf]:
    """The groups of neighbours on the GPU that the CPU feeds, and that hold only light blocks.

    A core runs such a block in its cache, quicker than the block before it could fill a ring.
    """
    neighbours: dict[Leaf, set[Leaf]] = {leaf: set() for leaf in on_gpu}
    for leaf in on_gpu:
        for feeder in on_gpu.intersection(leaf.feeders):
            neighbours[leaf].add(feeder)
            neighbours[feeder].add(leaf)
    idle: set[Leaf] = set()
    unseen = set(on_gpu)
    while unseen:
        group = [unseen.pop()]
        for leaf in group:
            group += neighbours[leaf] & unseen
            unseen -= neighbours[leaf]
        is_fed = any(not on_gpu.issuperset(leaf.feeders) for leaf in group)
        if is_fed and all(leaf.kind in twins.LIGHT for leaf in group):
            idle.update(group)
    return idle


def check_ports(leaf: Leaf, twin: Any) -> None:
    """Raises ValueError unless the twin can be connected as the stock block is."""
    block, counts = twin.to_basic_block(), []
    for side, signature in ("in", "input_signature"), ("out", "output_signature"):
        ours, theirs = getattr(block, signature)(), getattr(leaf.stock, signature)()
        ports = [port for each, port in leaf.ports if each == side]
        for port in ports:
            if isinstance(port, str):
                fits = block.has_msg_port(pmt.intern(port))
            else:
                fits = ours.max_streams() < 0 or port < ours.max_streams()
                fits = fits and ours.sizeof_stream_item(port) == theirs.sizeof_stream_item(port)
            if not fits:
                raise ValueError(f"it has no {side}put {port} like the stock block's")
        counts.append(sum(isinstance(port, int) for port in ports))
        if counts[-1] < ours.min_streams():
            raise ValueError(f"it needs {ours.min_streams()} {side}puts connected")
    if not block.check_topology(*counts):
        raise ValueError(f"it cannot have {counts[0]} inputs and {counts[1]} outputs")
