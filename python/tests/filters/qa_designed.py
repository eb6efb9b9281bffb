# SPDX-License-Identifier: GPL-3.0-or-later
"""Companion's designed filters make what the stock ones make."""

import pytest
from catalog.filters.designed import BLOCKS
from gnuradio import cuda, filter, gr
from gnuradio.fft import window
from gnuradio.filter import firdes

platform = pytest.importorskip(
    "gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion"
)

VALUES = {
    "decim": 2,
    "interp": 3,
    "gain": 5,
    "samp_rate": 1000,
    "cutoff_freq": 120,
    "low_cutoff_freq": 90,
    "high_cutoff_freq": 210,
    "width": 60,
    "win": "window.WIN_KAISER",
    "beta": 4,
    "sym_rate": 250,
    "alpha": 0.2,
    "ntaps": 33,
}


def made_by(design, key, kind):
    """The block's name, its rate and its taps, as it is made and after its callbacks."""
    block = design.new_block(key)
    for name, value in {**VALUES, "type": kind, "id": "it"}.items():
        if name in block.params:
            block.params[name].set_value(str(value))
    block.rewrite()
    scope = {"cuda": cuda, "filter": filter, "firdes": firdes, "window": window}
    made = eval(block.templates.render("make"), scope)
    taps = made.taps()
    made.set_taps([1])
    for callback in block.templates.render("callbacks"):
        eval(f"made.{callback}", scope | {"made": made})
    ports = [port.dtype for port in (*block.sinks, *block.sources)]
    return type(made).__name__, ports, made.relative_rate(), taps, made.taps()


def test_each_type_has_the_twins_taps_and_rate(tmp_path, companion_home):
    companion = platform.Platform(name="test", prefs=gr.prefs(), version=gr.version())
    companion.build_library()
    design = companion.make_flow_graph()
    for block in BLOCKS:
        keys = f"cuda_{block.name}", block.companion.twin_id
        ours, stock = (list(companion.blocks[key](design).params["type"].options) for key in keys)
        assert ours == stock
        for kind in stock:
            assert made_by(design, keys[0], kind) == made_by(design, keys[1], kind)
