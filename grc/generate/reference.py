# SPDX-License-Identifier: GPL-3.0-or-later
"""The tables of docs/blocks.md. Each follows a comment that names modules of the catalog."""

import re

from catalog import BY_MODULE
from catalog.common.block import Block, Form

TABLE = re.compile(r"^<!-- Generated from grc/catalog/: (.*) -->\n(?:\|.*\n)*", re.MULTILINE)


def row(block: Block) -> str:
    call = f"`{block.pattern}({block.signature_of(block.suffixes[-1])})`"
    if block.form is Form.PRESET:
        call = f"`cuda_{block.pattern}`, in Companion"
    if block.form is Form.HIERARCHY:
        call += " †"
    summary = block.doc.partition("\n")[0]
    if formula := re.match(r"out\b[^=]*= .*?(?=[,.] [A-Za-z]|$)", summary):
        summary = f"`{formula[0]}`{summary[formula.end() :]}"
    differences = block.differences if block.twin else f"No stock twin. {block.differences}"
    cells = call, block.types, summary, differences.strip()
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def updated(page: str) -> str:
    shown = [module for names in TABLE.findall(page) for module in names.split()]
    if sorted(shown) != sorted(BY_MODULE):
        raise ValueError(f"the page must name each of these once: {' '.join(BY_MODULE)}")

    def table(old: re.Match[str]) -> str:
        rows = [row(block) for module in old[1].split() for block in BY_MODULE[module]]
        head = [
            old[0].splitlines()[0],
            "| Block | Types | Result | Differences |",
            "|---|---|---|---|",
        ]
        return "\n".join([*head, *rows, ""])

    return TABLE.sub(table, page)
