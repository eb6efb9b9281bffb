# SPDX-License-Identifier: GPL-3.0-or-later
"""The real window, under Xvfb and a window manager."""

import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from gnuradio import analog, cuda, gr

TOOLS = ("Xvfb", "openbox", "wmctrl", "xdotool", "xwd")
INSIDE, OUTSIDE = (0x4C, 0xC9, 0xF0), (0xFF, 0x9E, 0x4A)

pytestmark = [
    pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}"),
    pytest.mark.usefixtures("displays", "desktop"),
]


def eventually(probe):
    deadline = time.monotonic() + 60
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def output_of(*command):
    return subprocess.run(command, capture_output=True, check=False).stdout


@pytest.fixture(scope="module")
def desktop():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"]
    quiet = {"stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen([*command, "-noreset"], stdout=subprocess.PIPE, **quiet) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        try:
            patch.setenv("DISPLAY", f":{server.stdout.readline().decode().strip()}")
            patch.delenv("WAYLAND_DISPLAY", raising=False)
            with subprocess.Popen(["openbox"], **quiet) as manager:
                try:
                    eventually(lambda: output_of("wmctrl", "-m"))
                    yield
                finally:
                    manager.terminate()
        finally:
            server.terminate()


def windows():
    return [line.split()[0].decode() for line in output_of("wmctrl", "-l").splitlines()]


def screenshot(window):
    dump = output_of("xwd", "-silent", "-nobdrs", "-id", window)
    header = np.frombuffer(dump[:100], ">u4")
    width, height, row_bytes = (int(header[field]) for field in (4, 5, 12))
    rows = np.frombuffer(dump[-height * row_bytes :], np.uint8).reshape(height, -1, 4)
    return rows[:, :width, 2::-1]


def shows_round_circle(window, width, height):
    picture = screenshot(window)
    rows, columns = np.nonzero((picture == 255).all(axis=2))
    if picture.shape[:2] != (height, width) or len(rows) == 0:
        return False
    radii = np.hypot(rows - rows.mean(), columns - columns.mean())
    colours = all((picture == colour).all(axis=2).sum() > 1000 for colour in (INSIDE, OUTSIDE))
    across, down = np.ptp(columns), np.ptp(rows)
    return colours and abs(across - down) <= 2 and radii.min() > 0.4 * across > 100


def start_visualizer(**arguments):
    sink = cuda.pi_sink(**arguments)
    graph = gr.top_block()
    graph.connect(cuda.noise_source_c(analog.GR_UNIFORM, 2**0.5, 1), sink)
    graph.start()
    return graph, sink


def assert_flowing(sink):
    before = sink.points()
    eventually(lambda: sink.points() > before + 5_000_000)


def test_the_stream_flows_while_the_window_is_resized_and_minimised():
    graph, sink = start_visualizer()
    (window,) = eventually(windows)
    for size in ((1120, 700), (500, 900), (1500, 500)):
        output_of("xdotool", "windowmove", window, "0", "0", "windowsize", window, *map(str, size))
        eventually(lambda size=size: shows_round_circle(window, *size))
        assert_flowing(sink)
    output_of("xdotool", "windowminimize", "--sync", window)
    assert_flowing(sink)
    output_of("xdotool", "windowactivate", "--sync", window, "key", "Escape")
    graph.wait()
    eventually(lambda: not windows())


def test_a_finished_run_is_redrawn_at_a_new_size():
    graph, sink = start_visualizer(max_points=100_000)
    graph.wait()
    (window,) = eventually(windows)
    output_of("xdotool", "windowsize", window, "800", "600")
    eventually(lambda: shows_round_circle(window, 800, 600))
    assert np.array_equal(screenshot(window), sink.frame()[:, :, :3])
    del graph, sink
    eventually(lambda: not windows())


def test_closing_the_window_ends_the_app(tmp_path):
    command = ["gr_cuda_pi", "--png", tmp_path / "last.png"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            (window,) = eventually(windows)
            eventually(lambda: shows_round_circle(window, 1120, 700))
            output_of("wmctrl", "-i", "-c", window)
            output = app.communicate(timeout=60)[0]
        finally:
            app.kill()
    assert app.returncode == 0
    assert output.splitlines()[-1].startswith("pi=3.1")
    assert "Validation" not in output
    assert os.path.getsize(tmp_path / "last.png") > 10_000
