# SPDX-License-Identifier: GPL-3.0-or-later
"""What there is to say about a block, apart from its C++."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from importlib import import_module
from typing import Any

from .checks import Case, Refusal, Setter
from .companion import Companion


def stock(module: str) -> Any:
    """One of GNU Radio's Python modules, such as "filter.pfb"."""
    return import_module(f"gnuradio.{module}")


class Form(Enum):
    """How a block comes to be in Python."""

    BOUND = auto()  # C++, whose binding is generated
    BOUND_BY_HAND = auto()  # C++, with a bind_NAME() in python/cuda/bindings/
    DISPLAY = auto()  # C++, in the displays' own library and module
    HIERARCHY = auto()  # a class in python/cuda/, as the stock one is a Python class
    PRESET = auto()  # only in Companion, where it makes another block


@dataclass(frozen=True)
class Benchmark:
    """A row of gr_cuda_bench, beside the memory's bandwidth and the stock twin."""

    suffix: str = ""
    arguments: str = ""  # in Python, with np, math and GNU Radio's modules at hand
    label: str = ""  # if the arguments are too long to read
    ports: str = ""  # if not the block's usual ones
    values_below: int = 0  # for integer inputs that must stay below a bound, as bits do
    signal: str = ""  # in place of noise: a call of signals.py, in Python, for `count` values
    has_one_source: bool = False  # for all inputs, as behind vector_to_streams
    has_twin: bool = True  # False if the stock block does not take these arguments


@dataclass(frozen=True, kw_only=True)
class Block:
    name: str  # in Python and C++, with {} for the type suffix: "add_{}"
    types: str = ""  # the suffixes, in Companion's order: "cc ff"
    ports: str = "{0}>{1}"  # a letter of values.KINDS for each. {0} is the suffix's first.
    header: str = ""  # in <gnuradio/cuda/>, if it is not the name without the suffix
    alias: str = ""  # a second Python name, where the stock module has one

    # The constructor's arguments as Python writes them. {zero} is 0 in the first letter's type.
    signature: str = ""
    methods: Sequence[str] = ()  # likewise: "set_k(k)"
    waiting_methods: Sequence[str] = ()  # those that may wait for the GPU, so release the GIL
    constants: Sequence[str] = ()  # static members
    form: Form = Form.BOUND

    doc: str  # for help() and Companion. The reference has its first line.
    twin: str | None = "blocks"  # the module of the stock block of this name
    twin_name: str = ""  # in that module, where another block of ours has taken the name
    replaces_twin: bool = True  # False if its ports differ
    is_light: bool = False  # the twin is about as quick as a copy, so it gains nothing alone
    code: str = ""  # for a code's definition: the class, here and in the twin, that has make()
    differences: str = ""  # from the twin, in Markdown
    companion: Companion | None  # None if another block's Companion file makes this one too

    cases: Callable[[str], Iterable[Case]] | None  # by suffix. None if a test file does it all.
    example: Callable[[], Sequence[Any]] | None = None  # arguments, if no case has the twin's
    setters: Sequence[Setter] = ()
    refusals: Sequence[Refusal] = ()
    benchmarks: Sequence[Benchmark] = ()  # a pointwise block that names none has one anyway

    @property
    def suffixes(self) -> list[str]:
        return self.types.split() or [""]

    @property
    def stem(self) -> str:
        return self.name.replace("_{}", "").format("")

    @property
    def include(self) -> str:
        return f"#include <gnuradio/cuda/{self.header or self.stem}.h>"

    @property
    def pattern(self) -> str:
        """The name with an x for each letter of the suffix, as in Companion's ids."""
        return self.name.format("x" * len(self.suffixes[0]))

    def signature_of(self, suffix: str) -> str:
        return self.signature.format(zero={"c": 0j, "f": 0.0}.get(suffix[:1], 0))

    def stock_name(self, name: str) -> str:
        """Such as "blocks.add_cc", for one of this block's Python names."""
        return f"{self.twin}.{self.twin_name or name}"

    def ports_of(self, suffix: str) -> str:
        return self.ports.format(*suffix)

    def all_cases(self) -> list[Case]:
        return [
            replace(case, name=self.name.format(suffix), ports=case.ports or self.ports_of(suffix))
            for suffix in self.suffixes
            for case in (self.cases(suffix) if self.cases else ())
        ]


def light(blocks: list[Block], but: str = "") -> list[Block]:
    """Marks them so, apart from those with these stems."""
    heavy = set(but.split())
    assert heavy <= {block.stem for block in blocks}, but
    return [replace(block, is_light=block.stem not in heavy) for block in blocks]
