# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of a script's blocks move, and that the script cannot tell."""

import sys

pytest_plugins = ["launching"]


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
