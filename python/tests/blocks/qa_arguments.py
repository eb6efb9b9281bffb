# SPDX-License-Identifier: GPL-3.0-or-later
"""A bad argument is refused at once, by name."""

import pytest
from catalog import ALL_BLOCKS
from gnuradio import cuda

REFUSALS = [
    pytest.param(
        block.name.format(suffix), refusal, id=f"{block.name.format(suffix)}-{refusal.subject}"
    )
    for block in ALL_BLOCKS
    for refusal in block.refusals
    for suffix in refusal.types.split() or block.suffixes
]


@pytest.mark.parametrize(("name", "refusal"), REFUSALS)
def test_a_bad_argument_is_named(name, refusal):
    with pytest.raises(ValueError, match=f"^{refusal.subject} "):
        refusal.attempt(getattr(cuda, name))
