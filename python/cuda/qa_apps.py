# SPDX-License-Identifier: GPL-3.0-or-later
"""The apps, the examples and the GRC files, as a user runs them."""

import json
import math
import os
import signal
import struct
import subprocess
import sys

import pytest
from gnuradio import cuda


def fields_of(output):
    return dict(pair.split("=") for pair in output.splitlines()[-1].split())


def assert_near_pi(fields):
    standard_error = math.sqrt(math.pi * (4 - math.pi) / int(fields["points"]))
    assert abs(float(fields["pi"]) - math.pi) < 5 * standard_error


def test_pi_with_no_display_reports_and_saves_a_png(run, displays, tmp_path):
    output = run("gr_cuda_pi", "--points", "2e6", "--seed", "3", "--png", "out.png")
    assert output.splitlines()[-1].startswith("pi=")
    fields = fields_of(output)
    assert fields["points"] == "2000000"
    assert fields["zero_copy"] == str(cuda.backend() == "cuda").lower()
    assert_near_pi(fields)
    header = struct.unpack(">x3s12xII", (tmp_path / "out.png").read_bytes()[:24])
    assert header == (b"PNG", 1120, 700)


def test_pi_depends_on_the_seed_and_not_on_the_backend(run, displays):
    def estimate(seed, **variables):
        command = ("gr_cuda_pi", "--headless", "--points", "1000000", "--seed", seed)
        return fields_of(run(*command, **variables))["pi"]

    assert estimate("3") == estimate("3", GR_CONF_CUDA_BUFFER_BACKEND="cpu")
    assert estimate("3") != estimate("4")


@pytest.mark.skipif(cuda.backend() != "cuda", reason="needs a GPU")
def test_pi_of_1e11_points(run, displays):
    fields = fields_of(run("gr_cuda_pi", "--headless", "--points", "1e11"))
    assert fields["points"] == str(10**11)
    assert_near_pi(fields)


def test_pi_shows_progress_and_ends_on_ctrl_c(displays):
    command = ["gr_cuda_pi", "--headless", "--points", "1e18"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as app:
        assert any("points  pi = 3." in line for line in app.stderr)
        app.send_signal(signal.SIGINT)
        output = app.communicate()[0]
    assert app.returncode == 0
    assert_near_pi(fields_of(output))


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["--help"], 0, "--headless"),
        (["--points", "-5"], 2, "--points takes a whole number"),
        (["--points", "1.5"], 2, "--points takes a whole number"),
        (["--points", "many"], 2, "--points takes a whole number"),
        (["--colour"], 2, "--colour"),
        (["stray"], 2, "--help"),
        (["--png", "/no/such/folder/pi.png"], 1, "/no/such/folder/pi.png"),
        (["--points", "10", "--png", "."], 1, "Is a directory"),
    ],
)
def test_pi_usage(run, displays, arguments, status, text):
    assert text in run("gr_cuda_pi", *arguments, status=status)


def test_bench_reports_each_figure_beside_its_reference(run, tmp_path):
    compared = ["link", "chain", "latency", "delay", "pointwise", "dsp", "cpu", "fm"]
    groups = [*compared, "stock", "load", "startup", *["pi", "displays"] * hasattr(cuda, "pi_sink")]
    table = run("gr_cuda_bench", "--seconds", "0.02", "--json", "figures.json", "--only", *groups)
    rows = json.loads((tmp_path / "figures.json").read_text())["rows"]
    assert {row["group"] for row in rows} | {"startup"} == set(groups)
    for row in rows:
        assert row["name"] in table
        if row["group"] in compared:
            assert row["ratio"] == pytest.approx(row["value"] / row["reference"])
            assert row["ratio"] > 0
    assert "link stock" in run("gr_cuda_bench", "--only", "nothing", status=2)


def test_the_python_example(run, displays, examples):
    fields = fields_of(run(sys.executable, examples / "monte_carlo_pi.py", "--points", "1000000"))
    assert_near_pi(fields)


needs_grcc = pytest.mark.skipif(
    not os.path.exists(os.path.join(os.path.dirname(sys.executable), "grcc")),
    reason="this Python has no GNU Radio Companion",
)


@needs_grcc
def test_the_grc_example(run, displays, examples, tmp_path):
    run("grcc", "-o", ".", examples / "monte_carlo_pi.grc", HOME=tmp_path)
    script = (
        "import monte_carlo_pi as m; graph = m.monte_carlo_pi(points=10**6); graph.run();"
        "print(f'pi={graph.display.estimate()} points={graph.display.points()}')"
    )
    assert_near_pi(fields_of(run(sys.executable, "-c", script)))


@needs_grcc
def test_grc_blocks_connect_to_each_other_and_to_stock_blocks(run, tmp_path):
    blocks = {
        "zeros": ("cuda_null_source", {"type": "byte"}),
        "bytes": ("blocks_head", {"type": "byte", "num_items": "2000"}),
        "convert": ("cuda_interleaved_uchar_to_complex", {"scale_factor": "127.5"}),
        "gain": ("cuda_multiply_const_xx", {"const": "3j"}),
        "again": ("cuda_copy", {"type": "complex"}),
        "power": ("cuda_complex_to_mag_squared", {}),
        "first": ("cuda_head", {"type": "float", "num_items": "1000"}),
        "kept": ("blocks_vector_sink_x", {"type": "float"}),
        "dropped": ("cuda_null_sink", {"type": "float"}),
    }
    names = list(blocks)
    edges = [*zip(names[:-2], names[1:-1], strict=True), ("first", "dropped")]
    states = {"state": "enabled", "coordinate": [0, 0], "rotation": 0}
    design = {
        "options": {"parameters": {"id": "mixed", "generate_options": "no_gui"}, "states": states},
        "blocks": [
            {"name": f"my_{name}", "id": kind, "parameters": parameters, "states": states}
            for name, (kind, parameters) in blocks.items()
        ],
        "connections": [[f"my_{source}", "0", f"my_{sink}", "0"] for source, sink in edges],
        "metadata": {"file_format": 1},
    }
    (tmp_path / "mixed.grc").write_text(json.dumps(design))
    run("grcc", "-o", ".", "mixed.grc", HOME=tmp_path)
    script = "import mixed; graph = mixed.mixed(); graph.run(); print(graph.my_kept.data())"
    assert json.loads(run(sys.executable, "-c", script).splitlines()[-1]) == [18] * 1000
