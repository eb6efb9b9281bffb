# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_convert, on flowgraphs that are written here, and gr_cuda_run on the same."""

import argparse
import os
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion")
import yaml
from gnuradio.cuda._moving import convert
from gnuradio.cuda._moving.companion import Refusal


def block(name, kind, state="enabled", states=(), **parameters):
    place = {"coordinate": [8 * len(name), 16], "rotation": 180, "state": state, **dict(states)}
    values = {key: str(value) for key, value in parameters.items()}
    return {"name": name, "id": kind, "parameters": values, "states": place}


def flowgraph(blocks, *connections):
    options = {"id": "tried", "generate_options": "no_gui", "run_options": "run"}
    return {
        "options": {"parameters": options, "states": {"coordinate": [0, 0], "state": "enabled"}},
        "blocks": blocks,
        "connections": [each.split() for each in connections],
        "metadata": {"file_format": 1},
    }


def line(middle=None, *others):
    """A ramp, through a block named middle, into the file out."""
    middle = middle or block("middle", "fir_filter_xxx", type="fff", taps="[gain, 0]")
    ramp = block("ramp", "blocks_vector_source_x", type="float", vector="range(9)", repeat=False)
    sink = block("sink", "blocks_file_sink", type="float", file="out")
    blocks = [block("gain", "variable", value="1 + 2"), ramp, middle, sink, *others]
    return flowgraph(blocks, "ramp 0 middle 0", "middle 0 sink 0")


def kinds(saved):
    return {each["name"]: each["id"] for each in saved["blocks"]}


@pytest.fixture
def source(tmp_path):
    def write(saved):
        path = tmp_path / "in.grc"
        path.write_text(saved if isinstance(saved, str) else yaml.safe_dump(saved), "utf-8")
        return path

    return write


@pytest.fixture
def converted(grc_library, source, tmp_path):
    """Gives the new file's contents and the listing. A second pass must change nothing."""

    def convert_twice(saved, keep=(), displays=False):
        paths = source(saved), tmp_path / "once.grc", tmp_path / "twice.grc"
        listings = [
            convert.convert(
                grc_library,
                argparse.Namespace(input=str(old), output=str(new), keep=keep, displays=displays),
            )
            for old, new in (paths[:2], paths[1:])
        ]
        assert paths[1].read_bytes() == paths[2].read_bytes()
        return yaml.safe_load(paths[1].read_bytes()), " ".join(listings[0].split())

    return convert_twice


@pytest.fixture
def output_of(grc_library, run, tmp_path):
    def run_flowgraph(name="once.grc"):
        run(sys.executable, grc_library.compile(str(tmp_path / name)))
        return list(np.fromfile(tmp_path / "out", np.float32))

    return run_flowgraph


def test_both_commands(run, source, companion_home, tmp_path):
    said = run("gr_cuda_convert", source(line()), "new.grc")
    assert said.endswith("2 blocks moved, and 1 stayed. Samples cross the link on 1 connection.\n")
    assert "middle:0  sink:0  to the host" in said
    for name, moved in ("in.grc", 2), ("new.grc", 0):
        assert f"gr_cuda_run: {moved} blocks moved" in run("gr_cuda_run", name)
        assert list(np.fromfile(tmp_path / "out", np.float32)) == [3 * each for each in range(9)]
        (tmp_path / "out").unlink()


def test_all_but_the_ids_is_kept(converted, output_of):
    comment = 'for two blocks:\n\'é\' ${x} """'
    middle = block("middle", "blocks_multiply_const_vxx", "bypassed", type="float", const="gain*2")
    middle["parameters"]["comment"] = comment
    before = line(middle, block("spare", "blocks_add_xx", "disabled", type="float"))
    after, _ = converted(before)
    assert kinds(after)["middle"] == "cuda_multiply_const_vxx"
    assert kinds(after)["spare"] == "cuda_add_xx"
    assert after["connections"] == before["connections"]
    for old, new in zip(before["blocks"], after["blocks"], strict=True):
        assert (new["name"], new["states"]) == (old["name"], old["states"])
        assert new["parameters"].items() >= old["parameters"].items()
    assert output_of() == list(range(9))


def test_a_message_connection(converted, grc_library, tmp_path):
    before = line(
        block("middle", "blocks_mute_xx", type="float"), block("strobe", "blocks_message_strobe")
    )
    before["connections"].append(["strobe", "strobe", "middle", "set_mute"])
    after, _ = converted(before)
    assert kinds(after)["middle"] == "cuda_mute_xx"
    script = Path(grc_library.compile(str(tmp_path / "once.grc"))).read_text()
    assert "msg_connect((self.strobe, 'strobe'), (self.middle, 'set_mute'))" in script


def test_a_port_that_only_the_twin_can_hide(converted):
    tone = block("tone", "analog_sig_source_x", samp_rate=1)
    before = line(None, tone, block("strobe", "blocks_message_strobe"))
    before["blocks"].append(block("end", "blocks_null_sink"))
    before["connections"] += [["strobe", "strobe", "tone", "cmd"], ["tone", "0", "end", "0"]]
    assert kinds(converted(before)[0])["tone"] == "cuda_sig_source_x"


def test_a_tag_object_reaches_a_twin(converted, output_of):
    tags = block("mark", "variable_tag_object"), block("marks", "variable", value="[mark]")
    before = line(None, *tags)
    before["blocks"][1]["parameters"]["tags"] = "marks"
    assert kinds(converted(before)[0])["ramp"] == "cuda_vector_source_x"
    assert output_of() == [3 * each for each in range(9)]


def test_a_type_that_the_stock_block_refuses_too_holds_nothing_back(converted):
    spare = block("spare", "blocks_stream_mux", "disabled", lengths="1 / 2, 1")
    assert kinds(converted(line(None, spare))[0])["spare"] == "cuda_stream_mux"


def test_a_value_that_the_twin_refuses_is_not_tried_on_the_stock_block(converted):
    """These taps crash it."""
    clock = block("clock", "digital_pfb_clock_sync_xxx", "disabled", sps=2, loop_bw=0.1, taps="[0]")
    assert "clock digital_pfb_clock_sync_xxx its twin refuses" in converted(line(None, clock))[1]


def test_a_bus(converted, output_of):
    streams = {"type": "float", "num_streams": 2}
    before = line(
        block("middle", "blocks_deinterleave", states={"bus_source": True}, **streams),
        block("adder", "blocks_add_xx", states={"bus_sink": True}, type="float"),
    )
    before["blocks"][1]["parameters"]["vector"] = "range(8)"
    wires = "middle 2 adder 2", "middle 0 adder 0", "middle 1 adder 1", "adder 0 sink 0"
    before["connections"][1:] = map(str.split, wires)
    after, _ = converted(before)
    assert kinds(after)["adder"] == "cuda_add_xx_bus"
    assert after["connections"] == before["connections"]
    assert output_of() == [1, 5, 9, 13]


def test_a_missing_block_is_kept_as_it_is(converted):
    before = line(block("middle", "someones_block", secret="[1, 'two']"))
    after, listing = converted(before)
    assert after["blocks"][2] == before["blocks"][2]
    assert after["connections"] == before["connections"]
    assert "middle someones_block Companion does not have it" in listing


def test_each_reason_for_staying(converted, output_of):
    twice = [block("twice", "blocks_add_xx", "disabled", type=each) for each in ("float", "int")]
    odd = block("odd", "analog_sig_source_x", "disabled", samp_rate=1, freq="float('nan')")
    after, listing = converted(line(None, odd, *twice), keep=["fir_*"])
    assert [each for each in kinds(after).values() if "cuda" in each] == ["cuda_vector_source_x"]
    assert after["blocks"][-2:] == twice
    assert "middle fir_filter_xxx it was kept by name" in listing
    assert "odd analog_sig_source_x its twin refuses" in listing
    assert "sink blocks_file_sink it has no twin" in listing
    assert output_of() == [3 * each for each in range(9)]


def test_the_xml_of_3_7(converted, output_of):
    def element(tag, **children):
        return f"<{tag}>{''.join(f'<{k}>{v}</{k}>' for k, v in children.items())}</{tag}>"

    saved = line()
    xml = "<?xml version='1.0' encoding='utf-8'?><?grc format='1' created='3.7.13'?><flow_graph>"
    for each in {"id": "options", "name": "tried", **saved["options"]}, *saved["blocks"]:
        values = {"id": each["name"], "_enabled": True, "_coordinate": (8, 24)} | each["parameters"]
        parameters = "".join(element("param", key=k, value=v) for k, v in values.items())
        xml += f"<block><key>{each['id']}</key>{parameters}</block>"
    for start, out, end, into in saved["connections"]:
        ends = {"source_block_id": start, "sink_block_id": end}
        xml += element("connection", **ends, source_key=out, sink_key=into)
    after, _ = converted(xml + "</flow_graph>")
    assert kinds(after)["middle"] == "cuda_fir_filter_xxx"
    assert output_of() == [3 * each for each in range(9)]


def test_displays_only_if_asked(converted, displays, grc_library, tmp_path):
    sinks = [block(each, f"qtgui_{each}_sink_x") for each in ("freq", "waterfall", "const")]
    blocks = [block("samp_rate", "variable", value=1000), block("zeros", "blocks_null_source")]
    before = flowgraph(blocks + sinks, *(f"zeros 0 {each['name']} 0" for each in sinks))
    before["options"]["parameters"]["generate_options"] = "qt_gui"
    assert converted(before)[0]["blocks"][2:] == sinks
    after, listing = converted(before, displays=True)
    ours = ["cuda_spectrum_sink_c", "cuda_spectrum_sink_c", "cuda_constellation_sink_c"]
    assert list(kinds(after).values())[2:] == ours
    assert listing.endswith("on 0 connections.")
    assert "cuda.spectrum_sink_c(" in Path(grc_library.compile(f"{tmp_path}/once.grc")).read_text()


def test_a_time_sink_keeps_its_trigger(converted, displays, grc_library, tmp_path):
    trigger = {"tr_mode": "qtgui.TRIG_MODE_NORM", "tr_slope": "qtgui.TRIG_SLOPE_NEG", "tr_level": 3}
    blocks = [
        block("zeros", "blocks_null_source", type="float"),
        block("scope", "qtgui_time_sink_x", type="float", srate=10, **trigger),
        block("plot", "qtgui_vector_sink_f", vlen=1),
    ]
    before = flowgraph(blocks, "zeros 0 scope 0", "zeros 0 plot 0")
    before["options"]["parameters"]["generate_options"] = "qt_gui"
    converted(before, displays=True)
    script = Path(grc_library.compile(f"{tmp_path}/once.grc")).read_text()
    assert "set_trigger_mode(cuda.TRIG_MODE_NORM, cuda.TRIG_SLOPE_NEG, 3, 0, 0, " in script
    assert "cuda.time_sink_f(1024, 10, " in script
    assert "cuda.vector_plot_sink_f(1, " in script


def test_a_bad_connection_is_named(converted, tmp_path):
    before = line()
    before["connections"][1] = ["middle", "7", "sink", "0"]
    with pytest.raises(Refusal, match=r"in\.grc: the connection between middle\(7\) and sink\(0\)"):
        converted(before)
    assert not (tmp_path / "once.grc").exists()


@pytest.mark.parametrize("text", ["", "[1, 2", "a: b", "<flow_graph><block>"])
def test_what_is_no_flowgraph_leaves_the_output_alone(converted, tmp_path, text):
    (tmp_path / "once.grc").write_text("earlier")
    with pytest.raises(Refusal, match=r"in\.grc"):
        converted(text)
    assert (tmp_path / "once.grc").read_text() == "earlier"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_it_never_overwrites_its_input(converted, source, tmp_path, link):
    path = source(line())
    before = path.read_bytes()
    link(path, tmp_path / "once.grc")
    with pytest.raises(Refusal, match="itself"):
        converted(line())
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("vector", "values"), [("bytearray([1, 2])", [3, 6]), ("5", [15]), ("1, 2", [3, 6]), ("", [])]
)
def test_each_way_to_write_a_vector(source, output_of, vector, values):
    saved = line()
    saved["blocks"][1]["id"] = "cuda_vector_source_x"
    saved["blocks"][1]["parameters"]["vector"] = vector
    source(saved)
    assert output_of("in.grc") == values


def test_an_expression_keeps_the_import_of_a_block_that_moves(converted, output_of):
    before = line()
    before["blocks"][0]["parameters"]["value"] = "len(filter.firdes.hilbert(3))"
    after, _ = converted(before)
    assert kinds(after)["middle"] == "cuda_fir_filter_xxx"
    assert output_of() == [3 * each for each in range(9)]


def test_nothing_moves_if_our_packages_name_is_taken(converted, output_of):
    after, _ = converted(line(None, block("cuda", "parameter", value=1)))
    assert kinds(after)["middle"] == "fir_filter_xxx"
    assert output_of() == [3 * each for each in range(9)]
