# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's examples run, or are quoted from what does."""

import json
import os
import re
import sys
from importlib import resources
from pathlib import Path

import pytest
from generate import reference
from gnuradio import cuda

MANUAL = Path(os.environ["GR_CUDA_MANUAL"])
PAGE = (MANUAL / "docs/writing-blocks.md").read_text()


def listings(text, languages):
    found = re.findall(rf"^```(?:{languages})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("index", range(len(listings(PAGE, "python"))))
def test_a_python_example(run, index):
    script = listings(PAGE, "python")[index]
    if cuda.backend() == "cpu" and "cufft" in script:
        pytest.skip("cuFFT needs a GPU")
    run(sys.executable, "-c", script)


def test_the_quoted_mistake():
    with pytest.raises(ValueError) as raised:
        cuda.expression("in0 ^ 2", ["float32"], "float32")
    assert f"```\n{raised.value}\n```" in PAGE


def test_the_cpp_listings_are_the_example_modules(examples):
    module = "".join(each.read_text() for each in (examples / "gr-limiter").glob("*.*"))
    for listing in listings(PAGE, "cpp|cmake"):
        assert listing in module


def test_the_reference_is_current():
    page = (MANUAL / "docs/blocks.md").read_text()
    assert page == reference.updated(page), "build the target `reference`"


def test_the_reference_can_be_searched_by_stock_name():
    page = (MANUAL / "docs/blocks.md").read_text()
    twins = json.loads(resources.files(cuda).joinpath("twins.json").read_bytes())
    for name in *twins["python"], *twins["companion"], *twins["codes"]:
        assert f"`{name}`" in page
    (line,) = (line for line in page.splitlines() if "`digital.costas_loop_cc`" in line)
    assert line.endswith("| `digital_costas_loop_cc` | [Loops](#loops) |")


def test_the_readmes_flowgraph(run):
    (script,) = listings((MANUAL / "README.md").read_text(), "python")
    assert len(script.splitlines()) <= 10
    assert run(sys.executable, "-c", script).splitlines()[-1] == "125000.0"


def test_help_describes_every_block_and_names_its_arguments():
    for name in dir(cuda):
        member = getattr(cuda, name, None)
        if not name.startswith("_") and callable(member):
            assert len(member.__doc__) > 7, name
            own = vars(member).values() if isinstance(member, type) else [member]
            assert not any("arg0:" in str(each.__doc__) for each in own), name
