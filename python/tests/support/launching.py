# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures. Moving changes the stock classes for good, so each script has a process of its own."""

import os
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest

IMPORTS = """\
import gc, os, signal, sys, threading, time
import numpy as np
import pmt
from gnuradio import analog, blocks, digital, fft, filter, gr
graph = gr.top_block()
ramp = blocks.vector_source_f(list(range(64)))
sink = blocks.vector_sink_f()
"""


class Ran(NamedTuple):
    status: int
    output: str
    errors: str

    def table(self, head):
        """A table of --report, by its first column."""
        found = re.search(rf"^{head}  .*?\n(.*?)\n\n", self.errors, re.MULTILINE | re.DOTALL)
        rows = (re.split(r"  +", line) for line in (found[1].splitlines() if found else ()))
        return {label: rest for label, *rest in rows}

    def kinds_moved(self):
        return {kind for kind, _ in self.table("Moved").values()}


@pytest.fixture
def launch(tmp_path):
    def run_it(*command, text="", **variables):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | variables,
            input=text,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    return run_it


@pytest.fixture
def script(tmp_path):
    def write(body, start=IMPORTS):
        path = tmp_path / "a folder" / "script"
        path.parent.mkdir(exist_ok=True)
        path.write_text(start + textwrap.dedent(body))
        return "a folder/script"

    return write


@pytest.fixture
def both_ways(launch, script):
    """Runs a script that must end and print as it does in plain Python."""

    def run_both(body, *flags, status=0):
        path = script(body)
        stock, ours = launch(sys.executable, path), launch("gr_cuda_run", "--report", *flags, path)
        assert stock.status == status and stock.output, stock.errors
        assert ours[:2] == stock[:2], ours.errors
        return ours

    return run_both
