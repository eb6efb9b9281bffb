# SPDX-License-Identifier: GPL-3.0-or-later
"""The map from each stock block to the block of ours that can take its place."""

import json

from catalog import ALL_BLOCKS
from catalog.common.block import Block, Form

from .companion import id_of


def python_twins(block: Block) -> dict[str, str]:
    """Our Python name for each stock one."""
    if block.form is Form.PRESET:
        return {}
    patterns = filter(None, (block.name, block.alias))
    names = [pattern.format(suffix) for pattern in patterns for suffix in block.suffixes]
    return {block.stock_name(name): f"cuda.{name}" for name in names}


def code_twins(block: Block) -> dict[str, str]:
    return {f"{block.twin}.{block.code}": f"cuda.{block.code}"} if block.code else {}


def companion_twins(block: Block) -> dict[str, str]:
    """Our Companion id for the stock one."""
    if not (block.twin and block.companion) or block.companion.twin_id is None:
        return {}
    stem, package = id_of(block, block.companion), block.twin.partition(".")[0]
    usual_id = stem if package in ("fft", "filter") else f"{package}_{stem}"
    return {block.companion.twin_id or usual_id: f"cuda_{stem}"}


def files() -> dict[str, str]:
    blocks = [block for block in ALL_BLOCKS if block.twin and block.replaces_twin]
    python, companion, codes = (
        {stock: ours for block in blocks for stock, ours in twins_of(block).items()}
        for twins_of in (python_twins, companion_twins, code_twins)
    )
    light = [stock for block in blocks if block.is_light for stock in python_twins(block)]
    twins = {"python": python, "companion": companion, "codes": codes, "light": light}
    return {"python/twins.json": json.dumps(twins, indent=2, sort_keys=True) + "\n"}
