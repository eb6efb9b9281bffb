# SPDX-License-Identifier: GPL-3.0-or-later
"""The .block.yml files. They are written as JSON, which is YAML too."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from catalog import ALL_BLOCKS
from catalog.common.block import Block
from catalog.common.companion import PORT_TYPES, Companion, Parameter, Port, port

VALUE_TYPES = {"c": "complex", "f": "real", "i": "int", "s": "int", "b": "int"}
VALUE_TYPES |= {"d": "real", "z": "complex"}  # taps in doubles


def id_of(block: Block, companion: Companion) -> str:
    return companion.id or block.pattern


def has_taps(block: Block) -> bool:
    """Such a block's suffix has a letter each for the input, the output and the taps."""
    return len(block.suffixes[0]) == 3


def type_parameter(block: Block) -> Parameter:
    suffixes = block.suffixes
    attributes: dict[str, Sequence[object]]
    if has_taps(block):
        options = suffixes
        labels = [
            f"{PORT_TYPES[each[0]].title()} to {PORT_TYPES[each[1]].title()} "
            f"({VALUE_TYPES[each[2]].title()} Taps)"
            for each in suffixes
        ]
        attributes = {
            "input": [PORT_TYPES[each[0]] for each in suffixes],
            "output": [PORT_TYPES[each[1]] for each in suffixes],
            "taps": [f"{VALUE_TYPES[each[2]]}_vector" for each in suffixes],
        }
    else:
        options, labels = [PORT_TYPES[each[0]] for each in suffixes], []
        attributes = {
            "fcn": suffixes,
            "const_type": [VALUE_TYPES[each[0]] for each in suffixes],
            "vec_type": [f"{VALUE_TYPES[each[0]]}_vector" for each in suffixes],
        }
    return Parameter("type", "Type", "enum", None, "part", "", options, labels, attributes)


def parameter_entry(parameter: Parameter) -> dict[str, object]:
    entry = {key: value for key, value in asdict(parameter).items() if value and key != "check"}
    return entry if parameter.default is None else entry | {"default": str(parameter.default)}


def ports_on(side: str, block: Block, companion: Companion) -> list[Port]:
    """`side` is "input" or "output"."""
    ids = {parameter.id for parameter in companion.parameters}
    given: Sequence[Port] | None = getattr(companion, f"{side}s")
    if given is None:
        letters = block.ports_of(block.suffixes[0]).split(">")[side == "output"]
        if has_taps(block):
            given = [port(f"${{ type.{side} }}")]
        elif block.types or "type" in ids:
            given = [port()] if letters else []
        else:
            given = [port(PORT_TYPES[letter]) for letter in letters]
    widths = ids & {"vlen", "channels"}
    width: Port = {"vlen": f"${{ {widths.pop()} }}"} if widths else {}
    return [*(width | each for each in given), *getattr(companion, f"message_{side}s")]


def block_file(block: Block, companion: Companion) -> dict[str, object]:
    parameters = list(companion.parameters)
    if block.types and {"type", "in_type"}.isdisjoint(each.id for each in parameters):
        parameters.insert(0, type_parameter(block))
    suffix = "${type}" if has_taps(block) else "${type.fcn}"
    make = f"cuda.{companion.constructor or block.name.format(suffix)}({companion.arguments})"
    template = {"make": "\nself.${id}.".join([make, *companion.calls_after_make])}
    if companion.definition:
        template = {"var_make": "self.${id} = ${id} = " + companion.definition}
    return {
        "id": f"cuda_{id_of(block, companion)}",
        "label": f"CUDA {companion.label}",
        "category": f"[CUDA]/{companion.category}",
        "flags": ["python", *companion.flags],
        "parameters": [parameter_entry(each) for each in parameters],
        "inputs": ports_on("input", block, companion),
        "outputs": ports_on("output", block, companion),
        "asserts": [f"${{ {each.check} }}" for each in parameters if each.check],
        **({"value": f"${{ {companion.editor_value} }}"} if companion.definition else {}),
        "templates": {
            "imports": f"{companion.imports}\nfrom gnuradio import cuda".lstrip(),
            **template,
            "callbacks": companion.callbacks,
        },
        "documentation": companion.doc or block.doc,
        "file_format": 1,
    }


def with_buses(file: dict[str, Any]) -> dict[str, object]:
    """Companion numbers a bus after the ports of the stream domain, and loses it behind others."""

    def as_streams(ports: list[Port]) -> list[Port]:
        return [each | {"domain": "stream"} if each["domain"] == "cuda" else each for each in ports]

    return file | {
        "id": f"{file['id']}_bus",
        "label": f"{file['label']} (Bus)",
        "category": "[CUDA]/With Buses",
        **{side: as_streams(file[side]) for side in ("inputs", "outputs")},
    }


def has_many_ports(file: dict[str, Any]) -> bool:
    return any("multiplicity" in each for each in (*file["inputs"], *file["outputs"]))


def files() -> dict[str, str]:
    domain = Path(__file__).parent.with_name("cuda.domain.yml")
    made = [block_file(block, block.companion) for block in ALL_BLOCKS if block.companion]
    made += map(with_buses, list(filter(has_many_ports, made)))
    texts = {f"grc/{each['id']}.block.yml": json.dumps(each, indent=2) + "\n" for each in made}
    return texts | {f"grc/{domain.name}": domain.read_text("utf-8")}
