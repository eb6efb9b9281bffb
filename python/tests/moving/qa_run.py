# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_run as a command: what a script finds around it, and how it ends."""

import re
import shutil
import signal
import sys

import pytest
from gnuradio import cuda

pytest_plugins = ["launching"]


def test_a_script_keeps_its_surroundings(launch, script, tmp_path):
    path = script(
        """
        import atexit, sys, beside, __main__
        atexit.register(print, "last")
        print(sys.argv, __name__, __file__, sys.path[0], input(), __main__.beside.name)
        print("its own", file=sys.stderr)
        sys.exit(7)
        """,
        start="",
    )
    (tmp_path / "a folder/beside.py").write_text("name = 'neighbour'")
    arguments = path, "--report", "--", "a b"
    stock = launch(sys.executable, *arguments, text="typed\n")
    ours = launch("gr_cuda_run", *arguments, text="typed\n")
    assert ours[:2] == stock[:2] and ours.status == 7
    assert ours.errors == "its own\ngr_cuda_run: 0 blocks moved, and 0 stayed.\n"


def test_a_script_may_set_gnu_radio_up_before_it_imports_it(launch, script, tmp_path):
    path = script(
        """
        import os, sys
        assert not {"gnuradio", "numpy"} & sys.modules.keys()
        os.environ["GR_CONF_LOG_LOG_LEVEL"] = "error"
        from gnuradio import digital, blocks, gr  # the first imports the others, and we it
        from gnuradio.filter import fir_filter_fff
        graph, ones = gr.top_block(), blocks.vector_source_f([1])
        graph.connect(ones, fir_filter_fff(1, [2]), blocks.null_sink(4))
        graph.run()
        print(gr.logging().default_level())
        """,
        start="",
    )
    (tmp_path / "a folder/zipfile.py").write_text("raise SystemExit('not for gr-cuda')")
    ran = launch("gr_cuda_run", path)
    assert ran[:2] == (0, "log_levels.err\n") and "3 blocks moved" in ran.errors, ran.errors


def test_an_exception_has_the_scripts_traceback(launch, script):
    path = script("def fail(): 1 / 0\nfail()", start="")
    stock, ours = launch(sys.executable, path), launch("gr_cuda_run", path)
    assert ours.status == 1 and ours.errors.startswith(stock.errors)


def test_a_missing_file(launch):
    assert launch("gr_cuda_run", "absent.py") == (
        2,
        "",
        "gr_cuda_run: cannot read absent.py: No such file or directory\n",
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_as_it_would_have(both_ways, number):
    both_ways(
        f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        graph.connect(analog.sig_source_f(8, analog.GR_SIN_WAVE, 1, 1), blocks.null_sink(4))
        graph.start()
        print("started", flush=True)
        os.kill(os.getpid(), {int(number)})
        time.sleep(60)
        """,
        status=-number,
    )


def test_it_says_one_line(launch, script):
    ran = launch(
        "gr_cuda_run",
        script("graph.connect(ramp, filter.fir_filter_fff(1, [1, 2]), sink); graph.run()"),
    )
    cpu = "the CPU backend, and 1 stayed. With no GPU in use, the stock blocks would be quicker."
    ending = cpu if cuda.backend() == "cpu" else "the GPU, and 1 stayed."
    assert ran[:2] == (0, "")
    assert ran.errors.splitlines()[-1] == f"gr_cuda_run: 2 blocks moved to {ending}"


@pytest.mark.parametrize("ending", ["", "sys.exit(0)"])
def test_a_failed_block_fails_the_command(launch, script, ending):
    ran = launch(
        "gr_cuda_run",
        script(f"""
        from gnuradio import cuda

        class Broken(cuda.sync_block):
            def __init__(self):
                super().__init__("broken", [np.float32], [np.float32])

            def work(self, inputs, outputs):
                raise ValueError("on purpose")

        graph.connect(ramp, broken := Broken(), sink)
        graph.run()
        {ending}
        """),
    )
    assert ran.status == 1
    assert re.search("gr_cuda_run: .*broken.*on purpose", ran.errors, re.DOTALL), ran.errors


def test_gr_satellites_decodes_the_same_frame(launch, recording, tmp_path):
    pytest.importorskip("satellites")  # the command on the PATH may be for another Python
    program = shutil.which("gr_satellites") or pytest.skip("gr-satellites is not installed")
    wav = recording("irazu.wav")
    command = program, "IRAZU", "--wavfile", wav, "--samp_rate", "48e3", "--hexdump"
    private = {"HOME": str(tmp_path), "GR_SATELLITES_SUBMIT_TLM": "0"}
    stock = launch(*command, **private)
    ours = launch("gr_cuda_run", "--report", *command, **private)
    assert re.findall(r"pdu length = +(\d+)", stock.output) == ["199"]
    frame = re.compile(r"^[0-9a-f]{4}: .*", re.MULTILINE)
    assert ours.status == 0 and frame.findall(ours.output) == frame.findall(stock.output) != []
    assert "digital.symbol_sync_ff" in ours.kinds_moved()
