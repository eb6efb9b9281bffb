# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_run changes the stock classes for good, so each script has a process of its own."""

import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest
from gnuradio import cuda

IMPORTS = """\
import gc, os, signal, sys, threading, time
import numpy as np
import pmt
from gnuradio import analog, blocks, digital, fft, filter, gr
graph = gr.top_block()
ramp = blocks.vector_source_f(list(range(64)))
sink = blocks.vector_sink_f()
"""


class Ran(NamedTuple):
    status: int
    output: str
    errors: str

    def table(self, head):
        """A table of --report, by its first column."""
        found = re.search(rf"^{head}  .*?\n(.*?)\n\n", self.errors, re.MULTILINE | re.DOTALL)
        rows = (re.split(r"  +", line) for line in (found[1].splitlines() if found else ()))
        return {label: rest for label, *rest in rows}

    def kinds_moved(self):
        return {kind for kind, _ in self.table("Moved").values()}


@pytest.fixture
def launch(tmp_path):
    def run_it(*command, text="", **variables):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | variables,
            input=text,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    return run_it


@pytest.fixture
def script(tmp_path):
    def write(body, start=IMPORTS):
        path = tmp_path / "a folder" / "script"
        path.parent.mkdir(exist_ok=True)
        path.write_text(start + textwrap.dedent(body))
        return "a folder/script"

    return write


@pytest.fixture
def both_ways(launch, script):
    """Runs a script that must end and print as it does in plain Python."""

    def run_both(body, *flags, status=0):
        path = script(body)
        stock, ours = launch(sys.executable, path), launch("gr_cuda_run", "--report", *flags, path)
        assert stock.status == status and stock.output, stock.errors
        assert ours[:2] == stock[:2], ours.errors
        return ours

    return run_both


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


def test_every_stock_class_in_the_map_is_watched(launch, script):
    """Some are factories, and some are hierarchies in Python."""
    body = """
        from gnuradio import cuda
        from gnuradio.cuda._moving import twins
        cuda.accelerate()
        def watched(cls):
            return hasattr(cls.__init__, "__wrapped__") or hasattr(cls.__new__, "__wrapped__")
        print(len(twins.BLOCKS) > 200, [k for k in twins.BLOCKS if not watched(twins.named(k))])
        """
    assert launch(sys.executable, script(body))[:2] == (0, "True []\n")


def test_blocks_move_however_they_are_made(both_ways):
    ran = both_ways("""
        from gnuradio.filter import fir_filter_fff

        class Doubler(fir_filter_fff):
            def __init__(self):
                super().__init__(1, [2])

            def set_gain(self, gain):
                super().set_taps([gain])

        class Nested(gr.hier_block2):
            def __init__(self):
                super().__init__("nested", *[gr.io_signature(1, 1, 4)] * 2)
                self.doubler = Doubler()
                self.connect(self, self.doubler, analog.fm_deemph(48e3), self)

        nested, transform = Nested(), fft.fft_vfc(8, True, [])
        nested.doubler.set_gain(3)
        vectors, stream = blocks.stream_to_vector(4, 8), blocks.vector_to_stream(8, 8)
        graph.connect(ramp, nested, vectors, transform, stream, blocks.complex_to_mag(), sink)
        graph.run()
        print(np.round(sink.data()), type(nested.doubler), nested.doubler.taps())
        print(isinstance(nested.doubler, filter.fir_filter_fff), type(transform), ramp.name())
        """)
    assert ran.kinds_moved() >= {"filter.fir_filter_fff", "filter.iir_filter_ffd", "fft.fft_vfc"}
    assert "nested.doubler" in ran.table("Moved")
    assert ran.table("Stayed") == {"sink": ["vector_sink", "it has no twin"]}


def test_a_block_copies_its_arguments_and_takes_later_calls(both_ways):
    ran = both_ways("""
        taps = [1.0]
        fir, probe = filter.fir_filter_fff(1, taps), blocks.probe_signal_f()
        taps[0] = 9
        graph.connect(ramp, fir, sink)
        graph.connect(fir, probe)
        graph.run()
        print(sink.data(), probe.level(), fir.nitems_written(0))
        fir.set_taps([-1])
        ramp.rewind()
        graph.run()
        print(sink.data(), probe.level(), fir.taps())
        """)
    assert set(ran.table("Moved")) == {"ramp", "fir", "probe"}


def test_a_setter_with_a_result_and_a_port_from_numpy(both_ways):
    ran = both_ways("""
        pll = analog.pll_carriertracking_cc(0.1, 1, -1)
        pll.set_lock_threshold(1e9)
        pll.squelch_enable(True)
        graph.connect(ramp, blocks.float_to_complex(), (pll, np.int64(0)))
        graph.connect(pll, blocks.complex_to_mag(), sink)
        graph.run()
        print(sink.data())
        """)
    assert "pll" in ran.table("Moved")


def test_a_hierarchy_that_was_altered_inside_does_not_move_as_one(both_ways):
    ran = both_ways("""
        bank = filter.pfb.channelizer_ccf(2, [1] * 4)
        bank.s2ss.set_tag_propagation_policy(gr.TPP_DONT)
        tags = blocks.stream_to_tagged_stream(4, 1, 8, "length")
        graph.connect(ramp, tags, blocks.float_to_complex(), bank, blocks.complex_to_mag(), sink)
        graph.connect((bank, 1), blocks.null_sink(8))
        graph.run()
        print(len(sink.tags()))
        """)
    assert "bank.pfb" in ran.table("Stayed")


def test_a_channelizer_moves_as_one_and_keeps_its_members(both_ways):
    ran = both_ways("""
        bank = filter.pfb.channelizer_ccf(4, [1] * 8)
        graph.connect(ramp, blocks.float_to_complex(), bank)
        sinks = [blocks.vector_sink_c() for _ in range(4)]
        for port, each in enumerate(sinks):
            graph.connect((bank, port), each)
        bank.set_channel_map([3, 2, 1, 0])
        graph.run()
        print([np.round(np.abs(each.data()[:12]), 1) for each in sinks])
        bank.set_channel_map([1, 0, 2, 3])
        print(bank.pfb.channel_map())
        """)
    assert "bank" in ran.table("Moved")


def test_messages_reach_a_twin(both_ways):
    ran = both_ways("""
        ones, last = blocks.vector_source_f([1], True), blocks.probe_signal_f()
        mute, strobe = blocks.mute_ff(True), blocks.message_strobe(pmt.PMT_F, 10)
        graph.connect(ones, filter.fir_filter_fff(2, [3]), mute, last)
        graph.msg_connect(strobe, "strobe", mute, "set_mute")
        graph.start()
        while not last.level():
            time.sleep(0.01)
        graph.stop()
        graph.wait()
        print(last.level())
        """)
    assert "mute" in ran.table("Moved")


def test_tags_reach_a_twin(both_ways):
    ran = both_ways("""
        tag = gr.tag_utils.python_to_tag((8, pmt.intern("key"), pmt.from_long(5), pmt.PMT_F))
        tagged = blocks.vector_source_f([1] * 16, False, 1, [tag])
        tag.offset = 2
        graph.connect(tagged, filter.fir_filter_fff(2, [3]), sink)
        graph.run()
        print([(each.offset, pmt.to_long(each.value)) for each in sink.tags()])
        """)
    assert "tagged" in ran.table("Moved")


def test_a_block_that_is_added_under_the_lock_moves(both_ways):
    ran = both_ways("""
        def wait_for(level):
            while probe.level() != level:
                time.sleep(0.01)
            print(level)

        ones, probe = blocks.vector_source_f([1], True), blocks.probe_signal_f()
        first, second = filter.fir_filter_fff(1, [2]), filter.fir_filter_fff(1, [3])
        graph.connect(ones, first, probe)
        graph.start()
        wait_for(2)
        graph.lock()
        graph.disconnect(ones, first, probe)
        graph.connect(ones, second, probe)
        graph.unlock()
        wait_for(3)
        graph.stop()
        graph.wait()
        """)
    assert set(ran.table("Moved")) == {"ones", "first", "second", "probe"}


def test_a_second_run_logs_nothing_new(both_ways):
    ran = both_ways("""
        from gnuradio import fec
        code = fec.cc_encoder_make(64, 7, 2, [109, 79], 0, fec.CC_TERMINATED)
        encoder, bits = fec.extended_encoder(code, None, "11"), blocks.vector_sink_b()
        graph.connect(blocks.vector_source_b([1, 0] * 32), encoder, bits)
        graph.run()
        graph.run()
        print(bits.data())
        """)
    assert "encoder" in ran.table("Moved")


def test_a_dropped_flowgraph_closes_its_file(both_ways):
    both_ways("""
        def write():
            graph = gr.top_block()
            graph.connect(ramp, filter.fir_filter_fff(1, [2]), blocks.file_sink(4, "out"))
            graph.run()

        gc.disable()
        write()
        print(np.fromfile("out", np.float32))
        print(any(os.path.realpath(f"/proc/self/fd/{n}").endswith("/out") for n in range(99)))
        """)


def test_a_forked_child_runs_stock_blocks(both_ways):
    ran = both_ways(
        """
        import multiprocessing

        def again(_):
            fresh, its_sink = gr.top_block(), blocks.vector_sink_f()
            ones = blocks.vector_source_f([1])
            fresh.connect(ones, filter.fir_filter_fff(1, [7]), its_sink)
            fresh.run()
            ramp.rewind()
            sink.reset()
            graph.run()
            return its_sink.data(), sink.data(), fir.taps()

        fir, kept = filter.fir_filter_fff(1, [2]), blocks.multiply_const_ff(1)
        graph.connect(ramp, fir, kept, filter.fir_filter_fff(1, [1]), sink)
        graph.run()
        fir.set_taps([3])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(again, range(2)), again(0))
        """,
        "--keep",
        "kept",
    )
    assert "fir" in ran.table("Moved")


def test_each_reason_for_staying(both_ways):
    ran = both_ways(
        """
        held, by_class = filter.fir_filter_fff(1, [1]), blocks.rms_ff(1)
        light = blocks.multiply_const_ff(2)
        graph.connect(ramp, held, light, by_class, sink)
        odd = analog.sig_source_f(8, analog.GR_CONST_WAVE, float("nan"), 1)
        graph.connect(odd, blocks.head(4, 1), blocks.null_sink(4))
        graph.run()
        print(sink.data())
        """,
        *("--keep", "held", "--keep", "rms_*", "--keep", "nobody"),
    )
    why = {label: reason for label, (_, reason) in ran.table("Stayed").items()}
    assert why["held"] == why["by_class"] == "it was kept by name"
    assert why["light"].startswith("it is light")
    assert why["odd"].startswith("its twin refuses: ") and "wave_freq" in why["odd"]
    assert ran.errors.endswith("No block is named nobody.\n")


def test_light_blocks_move_only_with_a_heavy_one_or_with_no_crossing(both_ways):
    ran = both_ways("""
        def to_cpu(*chain):
            graph.connect(*chain, blocks.head(4, 8), blocks.vector_sink_f())

        constant = analog.sig_source_f(8, analog.GR_CONST_WAVE, 0, 1)
        tone = analog.sig_source_f(8, analog.GR_CONST_WAVE, 1, 1)
        tone.set_waveform(analog.GR_SIN_WAVE)
        noise, zeros = analog.noise_source_f(analog.GR_GAUSSIAN, 1), blocks.null_source(4)
        before_heavy, resident = blocks.null_source(4), blocks.null_source(4)
        for source in constant, tone, noise:
            to_cpu(source)
        to_cpu(zeros, logic := blocks.not_ii())
        to_cpu(before_heavy, filter.fir_filter_fff(1, [1]))
        graph.connect(resident, blocks.head(4, 8), blocks.null_sink(4))
        graph.connect(ramp, sink)
        graph.run()
        print(sink.data())
        """)
    assert ran.table("Moved").keys() >= {"tone", "noise", "before_heavy", "resident"}
    for label in "constant", "zeros", "logic", "ramp":
        assert ran.table("Stayed")[label][1].startswith("it is light")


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


def test_one_call_does_the_same_for_the_blocks_made_under_it(launch, script):
    body = """
        from gnuradio import cuda
        with cuda.accelerate(keep=["held"]):
            moves, held = filter.fir_filter_fff(1, [2]), filter.fir_filter_fff(1, [3])
        graph.connect(ramp, moves, held, filter.fir_filter_fff(1, [5]), sink)
        graph.run()
        assert sink.data() == [30 * each for each in range(64)]
        print(cuda.report(), file=sys.stderr)
        """
    ran = launch(sys.executable, script(body))
    assert ran.status == 0 and set(ran.table("Moved")) == {"moves"}, ran.errors


def test_gr_satellites_decodes_the_same_frame(launch, recording, tmp_path):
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
