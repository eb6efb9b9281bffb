# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks whose traffic gr_cuda_bench sets beside the memory's bandwidth."""

from catalog import ALL_BLOCKS, BY_MODULE
from catalog.common.block import Block


def entries(block: Block, benchmarks: dict[str, str]) -> list[str]:
    return [
        f"        {{ {block.name.format(suffix)}::make({arguments}), "
        f"{block.ports_of(suffix).index('>')} }},"
        for suffix, arguments in benchmarks.items()
    ]


def files() -> dict[str, str]:
    """Every pointwise block has a row, with its first type and its defaults if it names none."""
    groups: dict[str, list[str]] = {"pointwise_blocks": [], "running_sum_blocks": []}
    for module, blocks in BY_MODULE.items():
        for block in blocks:
            if module.startswith("pointwise."):
                chosen = block.benchmarks or {block.suffixes[0]: ""}
                groups["pointwise_blocks"] += entries(block, chosen)
            else:
                groups["running_sum_blocks"] += entries(block, block.benchmarks)
    lines = ["// Made from grc/catalog/ by grc/generate/benchmarks.py.", '#include "traffic.h"']
    lines += [block.include for block in ALL_BLOCKS if not block.is_bound_by_hand]
    lines += ["namespace gr::cuda::bench {"]
    for name, rows in groups.items():
        lines += [f"std::vector<fed_block> {name}()\n{{\n    return {{", *rows, "    };\n}"]
    return {"bench/blocks.cc": "\n".join([*lines, "}", ""])}
