# SPDX-License-Identifier: GPL-3.0-or-later
"""A block as Companion shows it. Text in ${ } is Mako, as in a .block.yml file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

Port = dict[str, object]

MATH = "Math Operators"
PORT_TYPES = {"c": "complex", "f": "float", "i": "int", "s": "short", "b": "byte", "8": "byte"}


@dataclass(frozen=True)
class Parameter:
    id: str
    label: str
    dtype: str
    default: object = None
    hide: str | None = None
    check: str = ""  # in Python. Companion shows an error unless it holds.
    options: Sequence[str] = ()
    option_labels: Sequence[str] = ()
    option_attributes: dict[str, Sequence[object]] = field(default_factory=dict)

    def checking(self, condition: str) -> "Parameter":
        return replace(self, check=condition)


@dataclass(frozen=True)
class Companion:
    label: str
    category: str
    parameters: Sequence[Parameter] = ()  # without a `type`, the block's suffixes give one
    arguments: str = ""  # of the constructor
    callbacks: Sequence[str] = ()
    calls_after_make: Sequence[str] = ()
    inputs: Sequence[Port] | None = None  # None: the block's usual ports
    outputs: Sequence[Port] | None = None
    message_inputs: Sequence[Port] = ()
    message_outputs: Sequence[Port] = ()
    imports: str = ""  # for what users type into the parameters
    flags: Sequence[str] = ()  # besides "python"
    doc: str = ""  # if the block's does not suit
    id: str = ""  # without "cuda_", if it is not the block's name with x for the suffix
    twin_id: str | None = ""  # if not the twin's module and our id. None if the twin has no file
    constructor: str = ""  # if it is not the block's name with the chosen suffix
    # For a block that defines a variable, in place of a constructor and its arguments:
    definition: str = ""  # the variable's value in the script
    editor_value: str = ""  # and in the editor, as Python in the parameters' ids


def count(id: str, label: str, default: int, hide: str | None = None) -> Parameter:
    return Parameter(id, label, "int", default, hide, check=f"{id} > 0")


def width(id: str, label: str) -> Parameter:
    """A count that the block's face shows only if it is not 1."""
    return count(id, label, 1, f"${{ 'part' if {id} == 1 else 'none' }}")


def choice(id: str, label: str, default: str, labels: dict[str, str], **more: Any) -> Parameter:
    """A Python expression, with a menu of the usual ones."""
    menu: dict[str, Any] = {"options": list(labels), "option_labels": list(labels.values())}
    return Parameter(id, label, "raw", default, check=f"{id} is not None", **menu, **more)


def yes_or_no(id: str, label: str, default: bool = False, **more: Any) -> Parameter:
    menu: dict[str, Any] = {"options": ["False", "True"], "option_labels": ["No", "Yes"]}
    return Parameter(id, label, "enum", default, **menu, **more)


def port(dtype: str = "${ type }", **more: object) -> Port:
    """It has the block's vlen or channels, unless `more` says otherwise."""
    return {"domain": "cuda", "dtype": dtype, **more}


def message(id: str, **more: object) -> Port:
    return {"domain": "message", "id": id, "optional": True, **more}


def hidden_message(id: str) -> Port:
    """For a block with SHOW_PORTS."""
    return message(id, hide="${ not showports }")


VLEN = width("vlen", "Vector Length")
CHANNELS = width("channels", "Channels")
NUM_INPUTS = count("num_inputs", "Num Inputs", 2, "part")
EACH_INPUT = [port(multiplicity="${ num_inputs }")]
SAMPLE_RATE = Parameter("samp_rate", "Sample Rate", "real", "samp_rate")
SHOW_PORTS = Parameter("showports", "Show Msg Ports", "bool", False, "part")

# For a block that takes an item's size, and moves items of any type.
ITEM_TYPE = Parameter(
    "type",
    "Type",
    "enum",
    hide="part",
    options=["complex", "float", "int", "short", "byte"],
    option_attributes={
        "size": [f"gr.sizeof_{each}" for each in ("gr_complex", "float", "int", "short", "char")]
    },
)
ITEM_SIZE = "${type.size}*${vlen}"
