# SPDX-License-Identifier: GPL-3.0-or-later
"""The one description of each block, in a module for each family or part of one.

The build derives the Companion files, the bindings, the benchmark rows and the map of twins from
these, and the tests and docs/blocks.md follow them too. The build may run where GNU Radio's
Python modules cannot load, so a description imports those only in a function, through `stock()`.
"""

import pkgutil
from importlib import import_module

from .common.block import Block


def _described() -> dict[str, list[Block]]:
    names = [each.name for each in pkgutil.walk_packages(__path__, f"{__name__}.")]
    found = {name.partition(".")[2]: getattr(import_module(name), "BLOCKS", []) for name in names}
    return {name: blocks for name, blocks in found.items() if blocks}


BY_MODULE = _described()  # under names such as "pointwise.arithmetic"
ALL_BLOCKS = [block for blocks in BY_MODULE.values() for block in blocks]
