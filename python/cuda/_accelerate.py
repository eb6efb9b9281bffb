# SPDX-License-Identifier: GPL-3.0-or-later
"""cuda.accelerate(). The rest of it, in _moving/, is loaded only for a script that calls it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from . import cuda_python
from ._moving import ledger

__all__ = ["accelerate", "report"]


def accelerate(keep: Iterable[str] = ()) -> AbstractContextManager[Any]:
    """Runs the stock blocks that are made from now on as their twins, as gr_cuda_run does.

    `keep` holds blocks back, by their variables, ids or classes. In a `with` statement it
    applies only to the blocks that are made inside. report() says which moved.
    """
    from ._moving.takeover import take_over

    return take_over(keep)


def report() -> str:
    """A table of where the time goes, in the flowgraphs that are running or else the last that ran.

    It ends with a sentence that names the bottleneck. After accelerate(), it begins with the
    blocks that have moved, and those that have stayed.
    """
    return ledger.tables() + str(cuda_python.report())
