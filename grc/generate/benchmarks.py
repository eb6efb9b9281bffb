# SPDX-License-Identifier: GPL-3.0-or-later
"""The rows that apps/bench/library.py measures, as a C++ string that holds Python."""

from collections.abc import Iterator
from inspect import getsource

from catalog import BY_MODULE
from catalog.common import signals
from catalog.common.block import Benchmark, Block


def rows_of(block: Block, family: str) -> Iterator[dict[str, object]]:
    usual = [Benchmark(block.suffixes[0])] if family == "pointwise" else []
    for each in block.benchmarks or usual:
        name = block.name.format(each.suffix)
        has_twin = block.twin and block.replaces_twin and each.has_twin
        yield {
            "family": family,
            "label": f"{name}({each.label or each.arguments})",
            "ours": f"cuda.{name}({each.arguments})",
            "stock": f"{block.stock_name(name)}({each.arguments})" if has_twin else "",
            "ports": each.ports or block.ports_of(each.suffix),
            "has_one_source": each.has_one_source,
            "signal": each.signal,
            "values_below": each.values_below,
        }


def files() -> dict[str, str]:
    rows = [
        row
        for module, blocks in BY_MODULE.items()
        for block in blocks
        for row in rows_of(block, module.partition(".")[0])
    ]
    texts = {"library_rows": f"ROWS = {rows!r}", "signals": f"SIGNALS = {getsource(signals)!r}"}
    return {f"bench/{name}.inc": f'R"rows({text}\n)rows"\n' for name, text in texts.items()}
