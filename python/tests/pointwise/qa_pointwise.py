# SPDX-License-Identifier: GPL-3.0-or-later
"""What is particular to single pointwise blocks."""

import numpy as np
import pmt
from gnuradio import cuda
from streams import assert_close, flow, post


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
