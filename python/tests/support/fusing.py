# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a flowgraph with and without fusion."""

import contextlib
import os
import re
from unittest import mock

from gnuradio import cuda

ON_GPU = cuda.backend() == "cuda"


@contextlib.contextmanager
def compiling_at_once(wanted=True):
    """A GPU then runs fused kernels from the first item. The CPU backend only compiles them."""
    before = cuda.cuda_python._compile_at_once(wanted)
    try:
        yield
    finally:
        cuda.cuda_python._compile_at_once(before)


def fusion(wanted):
    return mock.patch.dict(os.environ, GR_CONF_CUDA_BUFFER_FUSE=str(wanted))


def fused_blocks():
    """Of the last flowgraph, without cuda_ and their numbers."""
    return re.findall(r"^cuda_(\S*\D)\d+ .* fused$", cuda.report(), re.MULTILINE)


def refusals():
    return re.findall(r"^Not fused: .*?, as (.*)\.$", cuda.report(), re.MULTILINE)


def assert_same_both_ways(run, compiles=ON_GPU):
    """`run()` makes and runs a flowgraph, and gives its outputs. The fused run is the last."""
    with fusion(False):
        apart = run()
        assert not fused_blocks()
    with fusion(True), compiling_at_once(compiles):
        fused = run()
    for ours, expected in zip(fused, apart, strict=True):
        assert ours.items == expected.items > 0
        differing = (ours.values.view("u1") != expected.values.view("u1")).nonzero()[0]
        assert not len(differing), f"from value {differing[0] // ours.values.itemsize} on"
        assert ours.tags == expected.tags
    return fused
