# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of the blocks that have twins can take their place, and gain by it."""

from typing import Any

import pmt
from gnuradio import analog

from . import twins
from .flat_graph import Leaf
from .parts import Part, part_of_hierarchy

NO_GAIN = "it is light, and its samples would cross the link for light blocks alone"


def _is_light(leaf: Leaf) -> bool:
    """A signal source is light only while it fills its buffer with a constant."""
    if leaf.kind.startswith("analog.sig_source_") and leaf.part.recipe:
        calls = (each for each in leaf.part.recipe if each.method in ("", "set_waveform"))
        *_, (_, arguments, keywords) = calls
        given = *arguments, *keywords.values()
        return analog.GR_CONST_WAVE in (
            each for each in given if type(each) is analog.gr_waveform_t
        )
    return leaf.kind in twins.LIGHT


def without_gain(leaves: list[Leaf], on_gpu: set[Leaf]) -> set[Leaf]:
    """The groups of neighbours on the GPU that hold only light blocks, and meet a CPU block.

    A core runs such a block in its cache, quicker than the block before it could fill a ring, or
    the block after it read one. So that CPU block sets the rate, and the link can only lower it.
    """
    at_link = {
        end
        for leaf in leaves
        for feeder in leaf.feeders
        if (leaf in on_gpu) != (feeder in on_gpu)
        for end in (leaf, feeder)
    }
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
        if at_link.intersection(group) and all(map(_is_light, group)):
            idle.update(group)
    return idle


def is_better_whole(hierarchy: Part) -> bool:
    """As a rule a hierarchy's blocks move one by one, so that a script can reach in and set them.

    The exception holds a block with no twin, and has no setter but those that end at its members.
    The script must not have set its other blocks, for which its twin has no stand-ins.
    """
    has_setters = any(name.startswith("set") for name in vars(twins.named(hierarchy.kind)))
    is_mixed = any(part.hierarchy is None and not part.kind for part in hierarchy.descendants())
    is_altered = any(part.kind and part.recipe[1:] for part in hierarchy.descendants())
    return is_mixed and not is_altered and (bool(hierarchy.members) or not has_setters)


def check_all_on_gpu(twin: Any) -> None:
    """A hierarchy of ours may hold the stock one, for an argument that it cannot serve."""
    blocks = part_of_hierarchy(twin).children().values()
    if not all(block.name().startswith("cuda_") for block in blocks):
        raise ValueError("it would hold stock blocks")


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
