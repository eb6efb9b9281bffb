# SPDX-License-Identifier: GPL-3.0-or-later
"""GNU Radio logs to standard output by default, where a script may have its results."""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from gnuradio import gr

_lock = threading.Lock()
_floors: list[Any] = []  # the user's level, and one for each thread that is inside below()


@contextmanager
def below(level: Any) -> Iterator[None]:
    """Drops the messages of lower levels."""
    logging = gr.logging()
    with _lock:
        _floors[:] = [*(_floors or [logging.default_level()]), level]
        logging.set_default_level(max(_floors, key=int))
    try:
        yield
    finally:
        with _lock:
            del _floors[_floors.index(level, 1)]
            logging.set_default_level(max(_floors, key=int))
            if len(_floors) == 1:
                _floors.clear()


@contextmanager
def output_as_errors() -> Iterator[None]:
    """Sends what the whole process writes to standard output to standard error."""
    flush = ctypes.CDLL(None).fflush
    with ExitStack() as restore:
        with suppress(OSError):  # one of them is closed
            flush(None)
            output = os.dup(1)
            restore.callback(os.close, output)
            os.dup2(2, 1)
            restore.callback(os.dup2, output, 1)
            restore.callback(flush, None)
        yield
