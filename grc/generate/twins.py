# SPDX-License-Identifier: GPL-3.0-or-later
"""The map from each stock block to the block of ours that can take its place."""

import json

from catalog import ALL_BLOCKS

from .companion import id_of

ID_PREFIXES = {"analog": "analog_", "blocks": "blocks_", "fft": "", "filter": ""}


def files() -> dict[str, str]:
    python, companion = {}, {}
    for block in ALL_BLOCKS:
        if block.twin and block.replaces_twin:
            for pattern in filter(None, (block.name, block.alias)):
                for name in map(pattern.format, block.suffixes):
                    python[f"{block.twin}.{name}"] = f"cuda.{name}"
            if block.companion:
                stem = id_of(block, block.companion)
                companion[ID_PREFIXES[block.twin] + stem] = f"cuda_{stem}"
    twins = {"python": python, "companion": companion}
    return {"python/twins.json": json.dumps(twins, indent=2, sort_keys=True) + "\n"}
