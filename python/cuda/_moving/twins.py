# SPDX-License-Identifier: GPL-3.0-or-later
"""The map from stock blocks to ours, which the build derives from grc/catalog/."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.resources import files
from typing import Any

_MAP = json.loads(files("gnuradio.cuda").joinpath("twins.json").read_text("utf-8"))

BLOCKS: dict[str, str] = _MAP["python"]  # "blocks.add_cc": "cuda.add_cc"
CODES: dict[str, str] = _MAP["codes"]  # classes whose make() gives an argument for a block
COMPANION_IDS: dict[str, str] = _MAP["companion"]
LIGHT = frozenset(_MAP["light"])  # of BLOCKS: those that a core runs as fast as it copies

NO_TWIN = "it has no twin"
KEPT = "it was kept by name"


def module_of(name: str) -> Any:
    """gnuradio.filter.pfb, for "filter.pfb.arb_resampler_ccf"."""
    return import_module(f"gnuradio.{name.rpartition('.')[0]}")


def named(name: str) -> Any:
    return getattr(module_of(name), name.rpartition(".")[2])


def first_line(refusal: BaseException) -> str:
    if "incompatible" in str(refusal) and isinstance(refusal, TypeError):  # pybind11's
        return "it does not take arguments of these types"
    return (str(refusal).strip() or type(refusal).__name__).splitlines()[0]


class KeepList:
    """The names, or shell patterns, of the blocks that the user holds back."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._patterns = list(patterns)
        self._matched: set[str] = set()

    def holds(self, names: Iterable[str]) -> bool:
        found = {each for name in names for each in self._patterns if fnmatchcase(name, each)}
        self._matched |= found
        return bool(found)

    def unmatched(self) -> list[str]:
        return [each for each in self._patterns if each not in self._matched]
