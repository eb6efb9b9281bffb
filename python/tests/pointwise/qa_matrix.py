# SPDX-License-Identifier: GPL-3.0-or-later
"""A new matrix, by message or by call."""

import numpy as np
import pmt
import pytest
from gnuradio import cuda
from streams import flow, post


@pytest.mark.parametrize(
    "row",
    [
        pmt.init_f32vector(2, [3, 4]),
        pmt.make_tuple(pmt.from_long(3), pmt.from_double(4)),
        pmt.to_pmt([3.0, 4.0]),
    ],
)
@pytest.mark.parametrize("letter", "fc")
def test_a_message_sets_the_matrix_and_a_bad_one_is_ignored(letter, row):
    block = getattr(cuda, f"multiply_matrix_{letter * 2}")([[1, 2]])
    for message in pmt.make_tuple(row), pmt.make_tuple(row, row), pmt.intern("none"):
        post(block, block.MSG_PORT_NAME_SET_A, message)
    flow(block, [np.zeros(2, np.complex64)] * 2, letter)
    assert block.set_A([[5]]) is False
    assert block.get_A() == [[3, 4]]
