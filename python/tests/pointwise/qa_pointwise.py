# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to single pointwise blocks."""

import numpy as np
import pmt
import pytest
from catalog.common.values import KINDS
from gnuradio import blocks, cuda
from streams import assert_close, flow, post, through


def test_a_rotator_changes_its_step_at_the_commanded_item():
    rotator = cuda.rotator_cc(0.125, tag_inc_updates=True)
    for offset, inc in (700, -0.5), (300, 0.25):
        command = pmt.dict_add(
            pmt.to_pmt({"inc": inc}), pmt.intern("offset"), pmt.from_uint64(offset)
        )
        post(rotator, "cmd", command)
    changes = [(900, 900, lambda: rotator.set_phase_inc(1))]
    output = flow(rotator, [np.ones(1000, np.complex64)], "c", changes=changes)[0]
    steps = np.repeat([0, 0.125, 0.25, -0.5, 1], [1, 300, 400, 200, 99])
    assert_close(output.values, np.exp(1j * np.cumsum(steps)), 1e-6)
    assert output.tags == [(300, "rot_phase_inc", 0.25), (700, "rot_phase_inc", -0.5)]


def test_a_rotator_keeps_its_phase_from_one_run_to_the_next():
    rotator, ones = cuda.rotator_cc(0.3), np.ones(101, np.complex64)
    both = np.concatenate([through(rotator, ones), through(rotator, ones)])
    assert_close(both, np.exp(0.3j * np.arange(202)), 1e-6)


@pytest.mark.parametrize(
    ("letter", "values"),
    [
        ("s", [-(2**15), -1, 0]),
        ("i", [-(2**31), 2**31 - 1]),
        ("f", [-0.0, -np.inf, -1e-45, np.nan]),
    ],
)
def test_abs_gives_the_stock_bits_at_the_edges_of_its_types(letter, values):
    makers = (getattr(module, f"abs_{letter * 2}") for module in (cuda, blocks))
    ours, stock = (through(make(), np.array(values, KINDS[letter]), letter) for make in makers)
    assert ours.tobytes() == stock.tobytes()


@pytest.mark.parametrize("message", [pmt.PMT_T, pmt.cons(pmt.intern("any"), pmt.PMT_T)])
def test_a_message_mutes_even_a_nan_and_a_bad_one_is_ignored(message):
    block = cuda.mute_ff()
    post(block, "set_mute", message)
    post(block, "set_mute", pmt.intern("no"))
    assert through(block, np.float32([1, np.nan, np.inf]), "f").tolist() == [0, 0, 0]
    assert block.mute()
    block.set_mute()
    assert not block.mute()
