# SPDX-License-Identifier: GPL-3.0-or-later
"""Which blocks have moved and which have stayed, for cuda.report() and gr_cuda_run."""

from collections import Counter
from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    kind: str
    outcome: str  # the twin's name in the report, or why it stayed


# A script that builds one flowgraph many times repeats its entries, so they are counted.
moved: Counter[Entry] = Counter()
stayed: Counter[Entry] = Counter()


def table(rows: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def blocks(count: int) -> str:
    return f"{count} block{'s' * (count != 1)}"


def tables() -> str:
    text = ""
    for entries, head in (moved, ("Moved", "Kind", "Twin")), (stayed, ("Stayed", "Kind", "Why")):
        rows = [
            (label if count == 1 else f"{label} ({count} times)", kind, outcome)
            for (label, kind, outcome), count in list(entries.items())
        ]
        text += table([head, *rows]) + "\n" if rows else ""
    return text
