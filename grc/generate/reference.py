# SPDX-License-Identifier: GPL-3.0-or-later
"""The tables of docs/blocks.md. Each follows a comment that names modules of the catalog.

The index of stock names ends the page.
"""

import re

from catalog import BY_MODULE
from catalog.common.block import Block, Form

from .twins import code_twins, companion_twins, python_twins

INDEX = "<!-- Generated from grc/catalog/, to the end -->\n"
TABLE = re.compile(r"^<!-- Generated from grc/catalog/: (.*) -->\n(?:\|.*\n)*", re.MULTILINE)


def table_row(*cells: str) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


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
    return table_row(call, block.types, summary, differences.strip())


def index(page: str) -> str:
    """Every stock name in full, so that a search for one finds its section."""
    rows = []
    for table in TABLE.finditer(page):
        title = re.findall(r"^## (.*)", page[: table.start()], re.MULTILINE)[-1]
        link = f"[{title}](#{title.lower().replace(' ', '-')})"
        for block in (block for module in table[1].split() for block in BY_MODULE[module]):
            if block.twin and block.replaces_twin:
                names = python_twins(block) | code_twins(block), companion_twins(block)
                cells = [" ".join(f"`{name}`" for name in each) for each in names]
                rows.append(table_row(*cells, link))
    return "\n".join(["| Python | Companion | Section |", "|---|---|---|", *sorted(rows), ""])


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

    return TABLE.sub(table, page[: page.index(INDEX)]) + INDEX + index(page)
