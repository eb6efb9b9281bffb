# SPDX-License-Identifier: GPL-3.0-or-later
"""What takes a process of its own: settings that are read once, signals, fork and exit."""

import sys

import pytest
from gnuradio import cuda

PRINT_BACKEND = "from gnuradio import cuda; cuda.copy(1); cuda.copy(1); print(cuda.backend())"

ENDLESS_GRAPH = """
import os, signal, threading, time
from gnuradio import blocks, cuda, gr
graph, sink = gr.top_block(), blocks.probe_signal_c()
ones = blocks.vector_source_c([1] * 1000, True)
graph.connect(ones, cuda.multiply_const_cc(2), cuda.copy(8), sink)
def await_flow():
    while sink.level() != 2:
        time.sleep(0.01)
def interrupt():
    await_flow()
    os.kill(os.getpid(), signal.SIGINT)
"""


def python(script):
    return sys.executable, "-c", script


@pytest.fixture
def configured(tmp_path):
    """The environment of a user whose config file holds these lines."""

    def with_lines(lines):
        (tmp_path / "config.conf").write_text(f"[cuda_buffer]\n{lines}\n")
        keys = ("BACKEND", "GPU_BUSY_WAIT")
        return {"GR_PREFS_PATH": tmp_path} | {f"GR_CONF_CUDA_BUFFER_{key}": None for key in keys}

    return with_lines


def test_the_config_file_chooses_the_backend(run, configured):
    assert run(*python(PRINT_BACKEND), **configured("backend = cpu")) == "cpu\n"


def test_a_bad_value_in_the_config_file_is_named(run, configured):
    output = run(*python(PRINT_BACKEND), status=1, **configured("gpu_busy_wait = maybe"))
    assert "ValueError: [cuda_buffer] gpu_busy_wait" in output
    assert "'maybe', but it accepts true or false" in output


KEYS = "gpu_busy_wait, backend, device, min_buffer_bytes, report"


def warnings_in(output):
    return [line for line in output.splitlines() if ":warning:" in line]


@pytest.mark.parametrize(
    ("lines", "variables", "parts"),
    [
        ("gpu_busywait = false", {}, ["no key 'gpu_busywait'", KEYS]),
        ("", {"GR_CONF_CUDA_BUFFER_BACKED": "cpu"}, ["GR_CONF_CUDA_BUFFER_BACKED is no", KEYS]),
        ("", {"GR_CONF_CUDA_BUFFER_report": "on"}, ["GR_CONF_CUDA_BUFFER_report is no", KEYS]),
        ("[cuda-buffer]\nreport = on", {}, ["'report' is under [cuda-buffer]", "[cuda_buffer]"]),
        ("[grc]\ngpu_busy_wait = off", {}, ["'gpu_busy_wait' is under [grc]", "[cuda_buffer]"]),
    ],
)
def test_a_setting_without_effect_gets_one_warning(run, configured, lines, variables, parts):
    (warning,) = warnings_in(run(*python(PRINT_BACKEND), **configured(lines), **variables))
    assert all(part in warning for part in parts)


def test_a_config_file_from_another_editor_gets_no_warning(run, configured):
    lines = "; device = 7\r\n\tBackend=CPU  # for now\r\n[audio]\r\ndevice = hw:0\r"
    assert run(*python(PRINT_BACKEND), **configured(lines)) == "cpu\n"


def test_with_no_gpu_auto_takes_the_cpu_and_says_so_once(run, configured):
    output = run(*python(PRINT_BACKEND), CUDA_VISIBLE_DEVICES="", **configured(""))
    assert "cpu" in output.splitlines()
    assert output.count("CPU backend") == 1


def test_with_no_gpu_cuda_is_an_error(run, configured):
    settings = configured("backend = cuda")
    output = run(*python(PRINT_BACKEND), status=1, CUDA_VISIBLE_DEVICES="", **settings)
    assert "No NVIDIA GPU" in output


@pytest.mark.skipif(cuda.backend() != "cuda", reason="needs a GPU")
def test_a_device_that_does_not_exist_is_no_reason_to_take_the_cpu(run, configured):
    assert "device is 99" in run(*python(PRINT_BACKEND), status=1, **configured("device = 99"))


@pytest.mark.parametrize(
    "ending",
    [
        "graph.start(); await_flow()",
        "threading.Thread(target=graph.run, daemon=True).start(); await_flow()",
        "threading.Thread(target=interrupt).start()\n"
        "try: graph.run()\n"
        "except KeyboardInterrupt: pass\n"
        "cuda.check_errors()",
    ],
    ids=["exit while running", "exit while a daemon thread runs it", "ctrl-c"],
)
def test_the_interpreter_ends_cleanly(run, ending):
    output = run(*python(ENDLESS_GRAPH + ending))
    assert [line for line in output.splitlines() if ":info:" not in line] == []


def test_without_a_vulkan_driver_dsp_works_and_the_sink_says_what_is_missing(run, displays):
    script = ENDLESS_GRAPH + "graph.start(); await_flow(); print('flowed'); cuda.pi_sink()"
    output = run(*python(script), status=1, VK_DRIVER_FILES="/none", VK_ICD_FILENAMES="/none")
    assert "flowed" in output
    assert "Install the GPU's Vulkan driver" in output


def test_a_failure_while_running_is_logged_once_and_raised(run, displays):
    script = """
import os
from gnuradio import cuda, gr
os.mkdir("gone")
graph = gr.top_block()
graph.connect(cuda.null_source(8), cuda.pi_sink(10, png_path="gone/pi.png"))
os.rmdir("gone")
graph.run()
cuda.check_errors()
"""
    output = run(*python(script), status=1)
    assert output.count(":error:") == 1
    assert "RuntimeError: cuda_pi_sink0: Writing gone/pi.png failed" in output


FORK = """
import ctypes, gc, os, signal, sys, time
from gnuradio import blocks, cuda, gr

def doubler():
    graph, sink = gr.top_block(), blocks.vector_sink_f()
    graph.connect(blocks.vector_source_f([1, 2]), cuda.multiply_const_ff(2), sink)
    return graph, sink

def assert_doubles(graph, sink):
    sink.reset()
    graph.run()
    cuda.check_errors()
    assert list(sink.data()) == [2, 4]

def in_child(step):
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        signal.alarm(30)
        try:
            step()
        except RuntimeError as cause:
            print("raised:", cause)
        sys.exit(7)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status == 7, status
"""


def refusals_in(output):
    raised = [line for line in output.splitlines() if line.startswith("raised:")]
    assert all("fork()" in line and "'spawn'" in line for line in raised), output
    return len(raised)


def test_a_child_that_was_forked_before_the_first_use_works(run):
    script = "in_child(lambda: assert_doubles(*doubler())); assert_doubles(*doubler())"
    # With a pool of threads, GNU Radio's ControlPort makes any such child hang as it exits.
    assert refusals_in(run(*python(FORK + script), GR_CONF_THRIFT_NTHREADS=1)) == 0


def test_use_after_fork_names_the_cause_and_the_remedy(run):
    script = """
used, unused = doubler(), doubler()
assert_doubles(*used)
in_child(doubler)
in_child(lambda: assert_doubles(*unused))
in_child(lambda: assert_doubles(*used))
in_child(lambda: print("backend:", cuda.backend()))
assert_doubles(*unused)
"""
    output = run(*python(FORK + script))
    assert refusals_in(output) == 3
    assert f"backend: {cuda.backend()}" in output


def test_a_forked_child_may_drop_its_blocks_and_displays(run, displays):
    script = """
def run_displays():
    sinks = [make(headless=True) for make in (cuda.pi_sink, cuda.spectrum_sink_c)]
    graph, head = gr.top_block(), cuda.head(8, 10000)
    graph.connect(cuda.null_source(8), head)
    for sink in sinks:
        graph.connect(head, sink)
    graph.run()
    return [graph, *sinks]

held = run_displays()
picture = held[2].frame()
in_child(held[1].frame)
in_child(lambda: (held.clear(), gc.collect()))
assert held[1].points() == 10000 and held[2].frame().shape == picture.shape
assert_doubles(*doubler())
"""
    assert refusals_in(run(*python(FORK + script))) == 1


def test_a_child_may_exit_while_its_parents_graph_runs(run):
    script = """
graph.start()
await_flow()
for _ in range(10):
    in_child(lambda: ctypes.CDLL(None).exit(7))
read = sink.nitems_read(0)
while sink.nitems_read(0) == read:
    time.sleep(0.01)
cuda.check_errors()
"""
    assert ":error:" not in run(*python(FORK + ENDLESS_GRAPH + script))
