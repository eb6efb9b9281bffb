# SPDX-License-Identifier: GPL-3.0-or-later
"""Which blocks have moved and which have stayed, for cuda.report() and gr_cuda_run."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    kind: str
    outcome: str  # the twin's name in the report, or why it stayed


# A script that builds one flowgraph many times repeats its entries, so they are counted.
moved: Counter[Entry] = Counter()
stayed: Counter[Entry] = Counter()


def table(head: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    """With a blank line after it, or nothing at all if it has no rows."""
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *rows))
    return "\n".join(lines) + "\n\n" if rows else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _rows(entries: Counter[Entry]) -> list[tuple[str, ...]]:
    return [
        (label if count == 1 else f"{label} ({count} times)", kind, outcome)
        for (label, kind, outcome), count in list(entries.items())
    ]


def tables() -> str:
    first = table(("Moved", "Kind", "Twin"), _rows(moved))
    return first + table(("Stayed", "Kind", "Why"), _rows(stayed))
