# SPDX-License-Identifier: GPL-3.0-or-later
"""The displays and the apps on a Vulkan device that misbehaves, by vulkan/qa_fake_device.cc."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gnuradio import cuda
from x_server import start_x_server

pytestmark = pytest.mark.usefixtures("displays")

DEAD = "The Vulkan device has stopped answering"
PI = ("gr_cuda_pi", "--headless", "--points")


@pytest.fixture
def fake(tmp_path):
    """The environment in which the device misbehaves so."""
    layer = {
        "name": "VK_LAYER_GRCUDA_fake_device",
        "type": "GLOBAL",
        "library_path": str(Path(__file__).with_name("libfake-device.so")),
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Misbehaves",
    }
    (tmp_path / "fake.json").write_text(
        json.dumps({"file_format_version": "1.1.0", "layer": layer})
    )
    chosen = {"VK_LAYER_PATH": str(tmp_path), "VK_INSTANCE_LAYERS": layer["name"]}
    return lambda how: chosen | {"GR_CUDA_FAKE_VULKAN": how}


RUN_AND_DROP = """
import sys
from gnuradio import cuda, gr
sink = getattr(cuda, sys.argv[1])(headless=True, width=200, height=200)
graph = gr.top_block()
graph.connect(cuda.null_source(8), cuda.throttle(8, 1e6), sink)
graph.run()
for step in cuda.check_errors, sink.frame:
    try:
        step()
    except RuntimeError as cause:
        print("raised:", cause)
del graph, sink, step
graph = gr.top_block()
graph.connect(cuda.null_source(8), cuda.head(8, 1000), cuda.null_sink(8))
graph.run()
cuda.check_errors()
print("DSP still works")
"""


@pytest.mark.parametrize(
    ("name", "how", "symptom"),
    [
        ("pi_sink", "silent 3", "did not finish its work"),
        ("spectrum_sink_c", "silent 3", "did not finish its work"),
        ("constellation_sink_c", "lost 3", "reports it as lost"),
    ],
)
def test_a_sink_ends_its_graph_and_can_be_dropped(run, fake, name, how, symptom):
    output = run(sys.executable, "-c", RUN_AND_DROP, name, **fake(how))
    of_the_run, of_the_frame = (line for line in output.splitlines() if line.startswith("raised:"))
    assert all(part in of_the_run for part in (name, DEAD, symptom))
    assert DEAD in of_the_frame
    assert output.count(":error:") == 1
    assert "DSP still works" in output


@pytest.mark.parametrize(
    ("command", "how"),
    [
        (("gr_cuda_info",), "silent 0"),
        ((*PI, "1e18"), "lost 0"),
        ((*PI, "1e18"), "silent 3"),
        (("gr_cuda_spectrum", "a.cf32", "--headless", "--png", "a.png"), "silent 2"),
        (("gr_cuda_bench", "--seconds", "0.3", "--only", "pi"), "silent 1"),
    ],
)
def test_an_app_says_so_and_fails(run, fake, tmp_path, command, how):
    (tmp_path / "a.cf32").write_bytes(bytes(80_000))
    assert DEAD in run(*command, status=1, **fake(how))


def test_a_slow_device_is_not_called_dead(run, fake, tmp_path):
    seconds = 100 if "llvmpipe" in run("gr_cuda_info") else 15
    run(*PI, "1000", "--frame-rate", "0", "--png", "pi.png", **fake(f"slow {seconds}"))
    assert (tmp_path / "pi.png").read_bytes().startswith(b"\x89PNG")


HELD_WINDOW = """
import time
from gnuradio import cuda, gr
sink = cuda.constellation_sink_c(width=200, height=200)
graph = gr.top_block()
graph.connect(cuda.null_source(8), cuda.throttle(8, 1e4), sink)
graph.start()
while sink.frames_drawn() == 0:
    time.sleep(0.01)
try:
    sink.frame()
except RuntimeError as cause:
    print("raised:", cause)
samples = sink.samples()
while sink.samples() == samples:
    time.sleep(0.01)
graph.stop()
graph.wait()
cuda.check_errors()
del graph, sink
"""


def test_calls_that_never_return(run, fake):
    """All at once, since these waits take their real time."""

    def starting():
        assert f"{DEAD}: it did not start" in run(*PI, "10", status=1, **fake("vkCreateDevice 0"))

    def shutting_down():
        output = run(*PI, "10", **fake("vkDestroyDevice 0"))
        assert "pi=" in output
        assert f"{DEAD}: it did not shut down" in output

    def submitting_until_sigterm():
        command = [*PI, "10", "--frame-rate", "0", "--png", os.devnull]
        environment = os.environ | fake("vkQueueSubmit 1")
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as app:
            try:
                assert any("hangs in vkQueueSubmit" in line for line in app.stderr)
                app.terminate()
                assert "has stopped answering" in app.communicate(timeout=60)[1]
            finally:
                app.kill()
        assert app.returncode == 1

    def presenting(display):
        output = run(
            sys.executable, "-c", HELD_WINDOW, DISPLAY=display, **fake("vkQueuePresentKHR 0")
        )
        assert "raised: The window has not taken its last frame" in output
        assert DEAD not in output

    with ThreadPoolExecutor(4) as pool:
        cases = [pool.submit(each) for each in (starting, shutting_down, submitting_until_sigterm)]
        if shutil.which("Xvfb"):
            server, display = start_x_server()
            with server:
                try:
                    presenting(display)
                finally:
                    server.terminate()
    for case in cases:
        case.result()


DRAW_A_FRAME = """
import sys, zlib
from gnuradio import cuda, gr
sink = getattr(cuda, sys.argv[1])(headless=True, width=200, height=200)
graph = gr.top_block()
graph.connect(cuda.vector_source_c([0.5 + 0.5j] * 10_000), sink)
graph.run()
cuda.check_errors()
print("picture", zlib.crc32(sink.frame().tobytes()), "shared", sink.shares_memory())
"""


@pytest.mark.parametrize("handle", [1, 2, 3], ids=["semaphore", "trial ring", "real ring"])
def test_a_display_copies_where_a_handle_is_refused(run, fake, handle):
    if cuda.backend() != "cuda":
        pytest.skip("needs a GPU")
    command = sys.executable, "-c", DRAW_A_FRAME, "constellation_sink_c"
    shared = run(*command).splitlines()[-1]
    assert shared.endswith("shared True")
    output = run(*command, **fake(f"unshared {handle}"))
    assert output.splitlines()[-1] == shared.replace("True", "False")
    assert output.count("draws from a copy") == 1
