# SPDX-License-Identifier: GPL-3.0-or-later
"""What was written against a release, or saved with one, keeps working."""

import os
import re
from pathlib import Path

import pytest
import yaml
from gnuradio import gr
from surface import declarations, surface, ways_to_call

RELEASED = Path(os.environ["GR_CUDA_RELEASED"])


def name_of(path):
    return str(path.relative_to(RELEASED))


@pytest.mark.usefixtures("displays")
def test_nothing_released_has_gone():
    assert sorted(set((RELEASED / "surface.txt").read_text().splitlines()) - surface()) == []


@pytest.mark.parametrize(
    ("arguments", "is_compatible"),
    [
        (["a", "b = 1", "c = 2"], True),
        (["a = 0", "b = 1"], True),
        (["a", "b"], False),
        (["a", "b = 2"], False),
        (["a", "c = 2", "b = 1"], False),
        (["renamed", "b = 1"], False),
    ],
)
def test_only_a_breaking_change_loses_a_line(arguments, is_compatible):
    released = set(ways_to_call("f", ["a", "b = 1"]))
    assert (released <= set(ways_to_call("f", arguments))) == is_compatible


def test_private_members_and_bodies_are_no_part_of_a_header():
    source = """namespace n { class c { int a; public: enum e { x, y }; int f() { return 1; }
        protected: int b; private: struct s { int d; }; }; } // int g;"""
    assert [f"{scope} {text}" for scope, text in declarations(source)] == [
        *("n class c", "n::c enum e", "n::c::e x", "n::c::e y", "n::c int f()", "n::c int b")
    ]


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.grc")), ids=name_of)
def test_a_released_flowgraph_opens_whole(run, tmp_path, companion_home, path):
    platform = pytest.importorskip(
        "gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion"
    )
    companion = platform.Platform(name="test", prefs=gr.prefs(), version=gr.version())
    companion.build_library()
    design, saved = companion.make_flow_graph(str(path)), yaml.safe_load(path.read_text())
    assert len(design.connections) == len(saved["connections"])
    for block in saved["blocks"]:
        if block["id"].startswith("cuda_"):
            opened = design.get_block(block["name"]).params
            for key, value in block["parameters"].items():
                assert str(opened[key].value) == str(value)
    run("grcc", "-o", ".", path)
    (script,) = tmp_path.glob(f"{path.stem}.py")
    compile(script.read_text(), script, "exec")


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/config.conf")), ids=name_of)
def test_a_released_config_gives_its_values(run, tmp_path, path):
    text = re.sub(r"(?m)^#(?=\w)", "", path.read_text())
    (tmp_path / "config.conf").write_text(text)
    unset = {name: None for name in os.environ if name.startswith("GR_CONF_CUDA_BUFFER_")}
    output = run("gr_cuda_info", GR_PREFS_PATH=tmp_path, **unset)
    assert ":warning:" not in output
    given = re.findall(r"(?m)^\w+ = \w+$", text)
    assert given
    assert all(setting in output for setting in given)
