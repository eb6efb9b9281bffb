# SPDX-License-Identifier: GPL-3.0-or-later
"""The apps, the examples and the GRC files, as a user runs them."""

import json
import math
import os
import re
import signal
import struct
import subprocess
import sys
from pathlib import Path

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
    compared = ["link", "chain", "latency", "delay", "pointwise", "sums", "dsp", "cpu", "fm"]
    compared += ["report", "sources", "streams", "filters", "analog", "digital", "channels"]
    compared += ["spectra", "packets", "detectors", "codes", "loops", "receivers", "scripts"]
    compared += ["arrays"]
    groups = [*compared, "stock", "load", "startup", "files", "network"]
    groups += ["pi", "displays"] * hasattr(cuda, "pi_sink")
    table = run("gr_cuda_bench", "--seconds", "0.02", "--json", "figures.json", "--only", *groups)
    rows = json.loads((tmp_path / "figures.json").read_text())["rows"]
    assert {row["group"] for row in rows} | {"startup"} == set(groups)
    for row in rows:
        assert row["name"] in table
        if row["group"] in compared:
            assert row["ratio"] == pytest.approx(row["value"] / row["reference"])
            assert row["ratio"] > 0
    assert "link stock" in run("gr_cuda_bench", "--only", "nothing", status=2)


def test_bench_runs_each_shape_beside_stock_blocks(run, tmp_path):
    run("gr_cuda_bench", "--seconds", "0.02", "--json", "figures.json", "--only", "shapes")
    rows = json.loads((tmp_path / "figures.json").read_text())["rows"]
    beside_stock = " ".join(row["name"] for row in rows if row["reference_name"] == "stock blocks")
    for shape in "64 branches", "256 channels", "100 ms", "in turn", "tag", "tiny", "1000 blocks":
        assert shape in beside_stock


def test_the_python_example(run, displays, examples):
    fields = fields_of(run(sys.executable, examples / "monte_carlo_pi.py", "--points", "1000000"))
    assert_near_pi(fields)


def facts_of(report):
    return {line[:18].strip(): line[18:] for line in report.splitlines()}


def test_info_reports_what_is_in_force(run, tmp_path):
    (tmp_path / "config.conf").write_text("[cuda_buffer]\nmin_buffer_bytes = 4096\n")
    facts = facts_of(run("gr_cuda_info", GR_PREFS_PATH=tmp_path))
    assert facts["Config file"] == str(tmp_path / "config.conf")
    assert "min_buffer_bytes = 4096" in facts["Settings"]
    assert facts["Backend"] == cuda.backend()
    assert facts["Python module"].endswith("gnuradio/cuda")
    on_gpu = cuda.backend() == "cuda"
    assert ("granule of" in facts["VMM"]) == on_gpu
    if hasattr(cuda, "pi_sink"):
        assert facts["Vulkan interop"].startswith("yes" if on_gpu else "no")


def test_info_says_how_to_get_what_is_missing(run, tmp_path):
    (tmp_path / "cupy.py").write_text("raise ImportError('absent')")
    bare = {"CUDA_VISIBLE_DEVICES": "", "VK_ICD_FILENAMES": "none", "VK_DRIVER_FILES": "none"}
    facts = facts_of(
        run("gr_cuda_info", PYTHONPATH=tmp_path, GR_CONF_CUDA_BUFFER_BACKEND="cpu", **bare)
    )
    assert "Install the driver" in facts["GPU"]
    assert ("Install the GPU's" if hasattr(cuda, "pi_sink") else "ENABLE_DISPLAY") in facts[
        "Vulkan"
    ]
    assert "pip install cupy" in facts["CuPy"]
    facts = facts_of(run("gr_cuda_info", status=1, GR_CONF_CUDA_BUFFER_DEVICE="first"))
    assert "'first', but it accepts" in facts["Settings"]


def test_the_sample_config_gives_every_default(run, tmp_path):
    sample = Path(os.environ["GR_CUDA_SAMPLE_CONFIG"]).read_text()
    unset = {f"GR_CONF_CUDA_BUFFER_{key}": None for key in ("BACKEND", "GPU_BUSY_WAIT")}
    settings = set()
    for text in "", sample, re.sub(r"(?m)^#(?=\w)", "", sample):
        (tmp_path / "config.conf").write_text(text)
        settings.add(facts_of(run("gr_cuda_info", GR_PREFS_PATH=tmp_path, **unset))["Settings"])
    assert len(settings) == 1
    assert re.findall(r"(?m)^#(\w+)", sample) == re.findall(r"(\w+) (?:=|is)", settings.pop())
