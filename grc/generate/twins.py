# SPDX-License-Identifier: GPL-3.0-or-later
"""The map from each stock block to the block of ours that can take its place."""

import json

from catalog import ALL_BLOCKS
from catalog.common.block import Form

from .companion import id_of


def twin_id(module: str, stem: str) -> str:
    package = module.partition(".")[0]
    return stem if package in ("fft", "filter") else f"{package}_{stem}"


def files() -> dict[str, str]:
    python, companion, codes, light = {}, {}, {}, []
    for block in ALL_BLOCKS:
        if not (block.twin and block.replaces_twin):
            continue
        if block.form is not Form.PRESET:
            for pattern in filter(None, (block.name, block.alias)):
                for name in map(pattern.format, block.suffixes):
                    stock = block.stock_name(name)
                    python[stock] = f"cuda.{name}"
                    light += [stock] * block.is_light
        if block.code:
            codes[f"{block.twin}.{block.code}"] = f"cuda.{block.code}"
        if block.companion and block.companion.twin_id is not None:
            stem = id_of(block, block.companion)
            companion[block.companion.twin_id or twin_id(block.twin, stem)] = f"cuda_{stem}"
    twins = {"python": python, "companion": companion, "codes": codes, "light": light}
    return {"python/twins.json": json.dumps(twins, indent=2, sort_keys=True) + "\n"}
