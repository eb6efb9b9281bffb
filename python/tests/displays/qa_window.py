# SPDX-License-Identifier: GPL-3.0-or-later
"""The real window, under Xvfb and a window manager."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pmt
import pytest
from gnuradio import analog, blocks, cuda, gr
from pictures import GRID, LIVE, chart_panel, inside, lit, peak_in, spectrum_panels
from x_server import start_daemon, start_x_server

TOOLS = ("Xvfb", "openbox", "wmctrl", "xdotool", "xwd")
INSIDE, OUTSIDE = (0x4C, 0xC9, 0xF0), (0xFF, 0x9E, 0x4A)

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


@pytest.fixture(scope="module")
def desktop():
    server, display = start_x_server()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display)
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


class Analyser:
    """A spectrum window on a tone of -20 dBFS, an eighth of the band above the centre."""

    def __init__(self):
        self.sink = cuda.spectrum_sink_c(
            1024, fc=100e6, bw=1e6, width=900, height=600, frame_rate=20
        )
        self.sink.set_y_axis(-100, 0)
        self.tone = cuda.sig_source_c(1e6, analog.GR_COS_WAVE, 125e3, 0.1)
        self.clicks = blocks.message_debug()
        self.graph = gr.top_block()
        self.graph.connect(self.tone, cuda.throttle(8, 2e5), self.sink)
        self.graph.msg_connect(self.sink, "freq", self.clicks, "store")
        self.do("mousemove", 0, 0)
        self.graph.start()
        (self.window,) = eventually(windows)
        self.do("windowactivate", "--sync", self.window)
        self.traces = spectrum_panels(self.sink.frame())[0]
        self.expect_tone_at(0.625, 0.2)

    def do(self, *command):
        output_of("xdotool", *map(str, command))

    def point_at(self, share):
        left, top, width, height = self.traces
        self.do("mousemove", "--window", self.window, int(left + share * width), top + height // 2)

    def expect_tone_at(self, across, down):
        def is_there():
            picture = screenshot(self.window)
            if not (picture == LIVE).all(axis=2).sum() > 30:
                return False
            return np.allclose(
                peak_in(picture, spectrum_panels(picture)[0]), (across, down), atol=0.015
            )

        eventually(is_there)


@pytest.fixture
def analyser():
    made = Analyser()
    yield made
    eventually(lambda: output_of("xdotool", "key", "Escape") or not windows())
    made.graph.wait()
    assert not made.sink.has_open_window()


def test_the_mouse_zooms_pans_and_tunes(analyser):
    analyser.point_at(0.5)
    analyser.do("click", "--repeat", 3, 4)
    analyser.expect_tone_at(0.5 + 0.125 / 0.8**3, 0.2)
    analyser.do("mousedown", 1)
    analyser.point_at(0.25)
    analyser.do("mouseup", 1)
    place = 0.25 + 0.125 / 0.8**3
    analyser.expect_tone_at(place, 0.2)
    assert analyser.clicks.num_messages() == 0
    analyser.point_at(place)
    analyser.do("click", 1)
    eventually(analyser.clicks.num_messages)
    key, frequency = pmt.to_python(analyser.clicks.get_message(0))
    assert (key, frequency) == ("freq", pytest.approx(100.125e6, abs=2e3))
    analyser.do("key", 0)
    analyser.expect_tone_at(0.625, 0.2)


def test_the_cursor_has_a_read_out_that_follows_the_spectrum(analyser):
    left, top, width, height = analyser.traces

    def read_out():
        patch = screenshot(analyser.window)[top + height // 2 - 24 : top + height // 2 - 3]
        return patch[:, left + width // 10 + 8 : left + width // 2]

    eventually(lambda: read_out().max() < 100)
    analyser.point_at(0.1)
    eventually(lambda: read_out().max() > 200)
    before = read_out()
    analyser.sink.set_frequency_range(7e3, 1e6)
    eventually(lambda: (read_out() != before).any())


def test_the_keys_move_the_levels_pause_and_save(analyser, tmp_path, monkeypatch):
    analyser.point_at(0.5)
    analyser.do("key", "Up")
    analyser.expect_tone_at(0.625, 0.3)
    analyser.do("key", "bracketright", "bracketright", "plus", "Left")
    analyser.expect_tone_at((0.625 - 0.02) / 0.8, 30 / 80)
    analyser.do("key", 0, "space")
    eventually(analyser.sink.paused)
    analyser.tone.set_frequency(-250e3)
    analyser.tone.set_amplitude(1)
    samples = analyser.sink.samples()
    eventually(lambda: analyser.sink.samples() > samples + 10**5)
    analyser.expect_tone_at(0.625, 30 / 80)
    analyser.do("key", "space", "r")
    analyser.expect_tone_at(0.25, 10 / 80)
    analyser.do("key", "a")
    analyser.expect_tone_at(0.25, 10 / 140)

    monkeypatch.chdir(tmp_path)
    analyser.do("key", "s", "s")
    eventually((tmp_path / "gr-cuda-2.png").exists)
    assert (tmp_path / "gr-cuda-1.png").read_bytes().startswith(b"\x89PNG")


def test_a_spectrum_flows_while_its_window_is_resized_and_minimised(analyser):
    analyser.do("windowmove", analyser.window, 0, 0, "windowsize", analyser.window, 1500, 1000)
    eventually(lambda: screenshot(analyser.window).shape[:2] == (1000, 1500))
    analyser.expect_tone_at(0.625, 0.2)
    analyser.do("windowminimize", "--sync", analyser.window)
    samples = analyser.sink.samples()
    eventually(lambda: analyser.sink.samples() > samples + 10**5)
    output_of("wmctrl", "-i", "-a", analyser.window)


def spike_for(kind, **options):
    """A display of 40 values, of which the 26th stands out. The image has them in row 7 of 10."""
    values = np.zeros(40)
    values[25] = 0.8
    if kind == "image":
        sink = cuda.image_sink_f(10, 40, **options)
        sink.set_intensity_range(0, 0.8)
        return sink, np.outer(np.arange(10) == 7, values).ravel()
    sink = getattr(cuda, f"{kind}_sink_f")(40, **options)
    sink.set_y_axis(-1, 1)
    return sink, values


@pytest.mark.parametrize(
    ("kind", "place"), [("time", 25 / 40), ("vector_plot", 25.5 / 40), ("image", 25.5 / 40)]
)
def test_a_chart_zooms_reads_pauses_and_closes(kind, place):
    sink, values = spike_for(kind, width=700, height=400, frame_rate=20)
    size = sink.input_signature().sizeof_stream_item(0)
    graph, gain = gr.top_block(), cuda.multiply_const_ff(1, size // 4)
    source = cuda.vector_source_f(values.tolist(), True, size // 4)
    graph.connect(source, cuda.throttle(size, 16_000 / size), gain, sink)
    output_of("xdotool", "mousemove", "0", "0")
    graph.start()
    (window,) = eventually(windows)
    left, top, width, height = panel = chart_panel(sink.frame())

    def do(*command):
        output_of("xdotool", *map(str, command))

    def spike():
        """How far across it is, in the top third."""
        picture = screenshot(window)
        if picture.shape[:2] != (400, 700):
            return None
        pixels = inside(picture, panel)[: height // 3]
        columns = np.nonzero(pixels[:, :, 1] > 240 if kind == "image" else lit(pixels))[1]
        return (columns.mean() + 0.5) / width if len(columns) else None

    def read_out():
        return screenshot(window)[top + height - 70 : top + height - 43, left + 30 : left + 150]

    do("windowactivate", "--sync", window)
    eventually(lambda: spike() == pytest.approx(place, abs=0.01))
    do("key", "plus")
    eventually(lambda: spike() == pytest.approx(0.5 + (place - 0.5) / 0.8, abs=0.01))
    assert read_out().max() < 150
    do("key", 0, "mousemove", "--window", window, left + 20, top + height - 40)
    eventually(lambda: read_out().max() > 200)

    do("key", "space")
    eventually(sink.paused)
    gain.set_k(0)
    samples = sink.samples()
    eventually(lambda: sink.samples() > samples + 4000 / size)
    assert spike() == pytest.approx(place, abs=0.01)
    do("key", "space")
    eventually(lambda: do("key", "r") or spike() is None)
    eventually(lambda: do("key", "Escape") or not windows())
    graph.wait()


def test_the_spectrum_app_stays_open_after_its_recording(tmp_path):
    np.exp(0.25j * np.pi * np.arange(100_000)).astype(np.complex64).tofile(tmp_path / "a.cf32")
    command = ["gr_cuda_spectrum", "a.cf32", "--rate", "1M", "--csv", "a.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as app:
        try:
            (window,) = eventually(windows)
            eventually((tmp_path / "a.csv").exists)
            eventually(lambda: (screenshot(window) == LIVE).all(axis=2).sum() > 30)
            output_of("wmctrl", "-i", "-c", window)
            output = app.communicate(timeout=60)[0]
        finally:
            app.kill()
    assert app.returncode == 0
    assert "Validation" not in output


def test_closing_the_window_ends_the_spectrum_app_on_a_silent_pipe():
    command = ["gr_cuda_spectrum", "-", "--format", "cf32", "--rate", "1M"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as app:
        try:
            app.stdin.write(bytes(8 * 40_000))
            app.stdin.flush()
            next(line for line in app.stderr if b"3.69e+04 samples" in line)
            (window,) = eventually(windows)
            output_of("wmctrl", "-i", "-c", window)
            assert app.wait(20) == 0
        finally:
            app.kill()


class Silent(gr.sync_block):
    """Gives so many items, and then nothing."""

    def __init__(self, items):
        super().__init__("silent", None, [np.complex64])
        self.left = items

    def work(self, _inputs, outputs):
        count = min(self.left, len(outputs[0]))
        outputs[0][:count] = 0
        self.left -= count
        return count


@pytest.mark.parametrize(("items", "frame_rate"), [(0, 0), (5000, 20)])
@pytest.mark.parametrize("name", ["pi_sink", "spectrum_sink_c", "constellation_sink_c"])
def test_closing_the_window_ends_a_graph_of_silent_sources(name, items, frame_rate):
    sink = getattr(cuda, name)(width=300, height=200, frame_rate=frame_rate)
    shown, aside, add = Silent(items), Silent(0), blocks.add_cc()
    graph = gr.top_block()
    graph.connect(shown, cuda.copy(8), sink)
    graph.connect(shown, add, blocks.null_sink(8))
    graph.connect(aside, (add, 1))
    graph.start()
    (window,) = eventually(windows)
    eventually(lambda: shown.left == 0)
    output_of("wmctrl", "-i", "-c", window)
    graph.wait()
    eventually(lambda: not windows())


def test_a_closed_window_opens_again_and_its_silent_source_lives_on():
    source, sink = Silent(0), cuda.constellation_sink_c(width=300, height=200)
    graph = gr.top_block()
    graph.connect(source, sink)
    for run in 1, 2:
        graph.start()
        (window,) = eventually(windows)
        eventually(lambda window=window: (screenshot(window) == GRID).all(axis=2).any())
        source.left = 1000
        eventually(lambda run=run: sink.samples() == 1000 * run)
        output_of("wmctrl", "-i", "-c", window)
        graph.wait()
        eventually(lambda: not windows())


BESIDE_QT = """
import time
from gnuradio import analog, cuda, gr, qtgui
from PyQt5 import Qt, sip

app = Qt.QApplication([])
stock = qtgui.freq_sink_c(1024, 5, 0, 1e6, "stock", 1, None)
widget = sip.wrapinstance(stock.qwidget(), Qt.QWidget)
widget.show()
ours = [cuda.spectrum_sink_c(256, width=400), cuda.constellation_sink_c(), cuda.pi_sink()]
graph, pace = gr.top_block(), cuda.throttle(8, 1e5)
graph.connect(cuda.noise_source_c(analog.GR_UNIFORM, 1), pace, stock)
for sink in ours:
    graph.connect(pace, sink)
graph.start()
while min(sink.frames_drawn() for sink in ours) < 5 or stock.nitems_read(0) < 10**4:
    app.processEvents()
    time.sleep(0.01)
graph.stop()
graph.wait()
cuda.check_errors()
print("open:", ours[0].has_open_window(), ours[1].has_open_window(), widget.isVisible())
del graph, stock, widget  # before the application, which the stock sink needs
"""


def test_several_windows_work_beside_a_qt_sink(run):
    pytest.importorskip("gnuradio.qtgui")
    output = run(sys.executable, "-c", BESIDE_QT, DISPLAY=os.environ["DISPLAY"])
    assert "open: True True True" in output
