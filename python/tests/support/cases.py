# SPDX-License-Identifier: GPL-3.0-or-later
"""The catalog's cases, and the stock blocks that judge them."""

from catalog import ALL_BLOCKS
from catalog.common.block import Form, stock

DESCRIBED = {
    block.name.format(suffix): block
    for block in ALL_BLOCKS
    for suffix in block.suffixes
    if block.form is not Form.PRESET
}
_ALL_CASES = [case for block in ALL_BLOCKS for case in block.all_cases()]
CASES = [case for case in _ALL_CASES if not case.is_extreme]
EXTREME_CASES = [case for case in _ALL_CASES if case.is_extreme]


def stock_class(name):
    block = DESCRIBED[name]
    return block.twin and getattr(stock(block.twin), block.twin_name or name)


def make_twin(case):
    return case.twin() if callable(case.twin) else stock_class(case.name)(*case.arguments.values())
