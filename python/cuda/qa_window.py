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
INSIDE, OUTSIDE, GRID = (0x4C, 0xC9, 0xF0), (0xFF, 0x9E, 0x4A), (0x39, 0x44, 0x5A)

pytestmark = [
    pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}"),
    pytest.mark.usefixtures("displays", "desktop"),
]


def eventually(probe):
    deadline = time.monotonic() + 20
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def output_of(*command):
    return subprocess.run(command, capture_output=True, check=False, timeout=20).stdout


def start_daemon(*command, stdout=subprocess.DEVNULL):
    """It ends with this process: an X server that ends first takes its clients down."""
    launcher = ["setpriv", "--pdeathsig", "TERM", *command]
    return subprocess.Popen(launcher, stdout=stdout, stderr=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def desktop():
    screen = ("-screen", "0", "1600x1200x24", "-nolisten", "tcp", "-noreset")
    server = start_daemon("Xvfb", "-displayfd", "1", *screen, stdout=subprocess.PIPE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", f":{server.stdout.readline().decode().strip()}")
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        manager = start_daemon("openbox")
        eventually(lambda: output_of("wmctrl", "-m"))
        with server.stdout:
            yield
        manager.terminate()
        manager.wait()


def windows():
    return [line.split()[0].decode() for line in output_of("wmctrl", "-l").splitlines()]


def screenshot(window):
    dump = output_of("xwd", "-silent", "-nobdrs", "-id", window)
    if not dump:  # it is not on the screen yet
        return np.zeros((1, 1, 3))
    header = np.frombuffer(dump[:100], ">u4")
    width, height, row_bytes = (int(header[field]) for field in (4, 5, 12))
    rows = np.frombuffer(dump[-height * row_bytes :], np.uint8).reshape(height, -1, 4)
    return rows[:, :width, 2::-1]


def shows_round_circle(window, width, height):
    picture = screenshot(window)
    grid = (picture == GRID).all(axis=2)
    rows, columns = (np.flatnonzero(grid.sum(axis=axis) > 100) for axis in (1, 0))
    if picture.shape[:2] != (height, width) or len(rows) < 2 or len(columns) < 2:
        return False
    square = picture[rows[0] : rows[-1], columns[0] : columns[-1]]
    radius = len(square) / 2
    inside, outside = (
        np.hypot(*(np.argwhere((square == colour).all(axis=2)) - radius).T) - radius
        for colour in (INSIDE, OUTSIDE)
    )
    is_square = square.shape[0] == square.shape[1] > 0.7 * min(width, height)
    return is_square and abs(inside.max(initial=-99)) < 4 and abs(outside.min(initial=99)) < 4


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
    output_of("wmctrl", "-i", "-a", window)
    eventually(lambda: shows_round_circle(window, *size))
    eventually(lambda: output_of("xdotool", "key", "Escape") or not windows())
    graph.wait()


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
