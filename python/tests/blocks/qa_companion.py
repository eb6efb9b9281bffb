# SPDX-License-Identifier: GPL-3.0-or-later
"""Every Companion block, of every type, through grcc and into a running flowgraph."""

import functools
import importlib
import itertools
import json
import re
import runpy
from importlib.resources import files
from pathlib import Path

import pytest
from catalog import ALL_BLOCKS
from catalog.common.block import Form
from gnuradio import cuda, gr

platform = pytest.importorskip(
    "gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion"
)
pytestmark = pytest.mark.usefixtures("smallest_rings")

# Each is tried where a block has those parameters.
VARIANTS = [{}, {"vlen": "3", "vector": "[1, 2, 3]"}, {"channels": "3"}, {"forward": "False"}]
SURROUNDINGS = {
    "cuda_recording_source": {"path": "/dev/zero", "format": "cs16"},
    "cuda_recording_sink": {"path": "/dev/null", "format": "cs16"},
    "cuda_difi_source": {"port": 0},
    "cuda_udp_source": {"port": 0},
}


@pytest.fixture
def companion(monkeypatch, companion_home):
    for display in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(display, raising=False)
    made = platform.Platform(name="test", prefs=gr.prefs(), version=gr.version())
    made.build_library()
    return made


def keys_of(companion):
    displays = {f"cuda_{each.pattern}" for each in ALL_BLOCKS if each.form is Form.DISPLAY}
    keys = {key for key in companion.blocks if key.startswith("cuda_")}
    keys -= {f"{key}_bus" for key in keys}  # they differ only in their ports' domain
    return sorted(keys if hasattr(cuda, "pi_sink") else keys - displays)


def add(design, key, **values):
    block = design.new_block(key)
    block.params["id"].set_value(f"block_{len(design.blocks)}")
    if "tagname" in block.params:  # the null sources make no packets
        block.params["tagname"].set_value("")
    for name, value in (SURROUNDINGS.get(key, {}) | values).items():
        block.params[name].set_value(str(value))
    return block


def new_design(companion, name):
    design = companion.make_flow_graph()
    design.options_block.params["id"].set_value(name)
    design.options_block.params["generate_options"].set_value("no_gui")
    add(design, "variable", id="samp_rate", value=10**6)
    return design


def variants_of(block):
    if "formula" in block.params:
        yield from (
            {name: kind, "num_other_inputs": 1, "formula": "abs(in1)"}
            for name in ("out_type", "other_type")
            for kind in block.params[name].options
        )
    menus = block.params.keys() & {"type", "datatype"}
    if "in_type" in block.params:
        menus = ["in_type", "out_type"]
    kinds = [
        dict(zip(menus, chosen, strict=True))
        for chosen in itertools.product(*(block.params[name].options for name in menus))
    ]
    for variant in VARIANTS:
        values = {name: value for name, value in variant.items() if name in block.params}
        if "vlen" in values and block.key.endswith("const_vxx"):
            values["const"] = "[1, 2, 3]"
        if values or not variant:
            yield from (kind | values for kind in kinds)


def design_for(companion, key, variants=None):
    """Each variant between stock null sources and sinks, which it reaches through a head."""
    design = new_design(companion, key)
    tried = [
        add(design, key, **each) for each in variants or variants_of(companion.blocks[key](design))
    ]
    design.rewrite()
    for block in tried:
        for port in (*block.sinks, *block.sources):
            if port.domain == "message":
                continue
            kind = {"type": port.dtype, "vlen": port.vlen}
            head = add(design, "cuda_head", num_items=4, **kind)
            end = add(design, "blocks_null_source" if port.is_sink else "blocks_null_sink", **kind)
            first, last = (end.sources[0], port) if port.is_sink else (port, end.sinks[0])
            design.connect(first, head.sinks[0])
            design.connect(head.sources[0], last)
    design.rewrite()
    design.validate()
    return design, tried


def test_every_block_has_a_companion_block_that_runs(companion, run, tmp_path):
    designs = {key: design_for(companion, key) for key in keys_of(companion)}
    for key, (design, _) in designs.items():
        assert design.is_valid(), design.get_error_messages()
        companion.save_flow_graph(str(tmp_path / f"{key}.grc"), design)
    run("grcc", "-o", ".", *(f"{key}.grc" for key in designs))

    made = set()
    for key, (_, tried) in designs.items():
        module = runpy.run_path(tmp_path / f"{key}.py")
        graph = module[key]()
        for block in tried:
            # The callbacks would hand the empty default to set_taps().
            for callback in block.get_callbacks():
                if not callback.endswith("set_taps([])"):
                    exec(callback, module | {"self": graph, "samp_rate": 10**6})
        graph.start()
        if "port" in SURROUNDINGS.get(key, {}):  # nothing is sent to it
            graph.stop()
        graph.wait()
        for block in vars(graph).values():
            parts = vars(block).values() if isinstance(block, gr.hier_block2) else ()
            made |= {type(block), *map(type, parts)}
    members = (getattr(cuda, name, None) for name in dir(cuda))
    bound = {
        each
        for each in members
        if isinstance(each, type) and issubclass(each, gr.gr_python.basic_block)
    }
    assert bound - made == set()


def test_the_editor_refuses_what_the_block_would(companion, monkeypatch):
    # Companion would compile the same few templates for each of a thousand flowgraphs.
    writer = importlib.import_module("gnuradio.grc.core.generator.top_block")
    monkeypatch.setattr(writer, "Template", functools.cache(writer.Template))
    missed = []
    for key in keys_of(companion):
        parameters = companion.blocks[key](new_design(companion, key)).params
        for name, parameter in parameters.items():
            numeric = parameter.dtype in ("int", "real", "float") and "outbuf" not in name
            is_vector = str(parameter.dtype).endswith("_vector")
            blank = [""] * (is_vector or parameter.dtype in ("bool", "raw", "string"))
            for value in ["0", "-1"] * numeric + ["[]", "[-1] * 3"] * is_vector + blank:
                design = new_design(companion, key)
                block = add(design, key, **{name: value})
                design.rewrite()
                design.rewrite()  # a parameter's type may depend on a later one's value
                design.validate()
                if (name, value) == ("format", "") and "path" in parameters:
                    continue  # only the file's name can say
                if all("not connected" in each for each in block.get_error_messages()):
                    design, _ = design_for(companion, key, [{name: value}])
                    generator = companion.Generator(design, str(Path.home()))
                    generator.write()
                    try:
                        runpy.run_path(generator.file_path)[key]()
                    except (ValueError, TypeError, RuntimeError, SyntaxError) as refusal:
                        missed.append(f"{key} {name}={value}: {refusal}")
    assert not missed, "\n".join(missed)


def test_a_path_stays_text(companion, tmp_path):
    path = tmp_path / 'it\'s "${x}" \\n é\n.cs16'
    design, _ = design_for(companion, "cuda_recording_sink", [{"path": path}])
    generator = companion.Generator(design, str(tmp_path))
    generator.write()
    runpy.run_path(generator.file_path)["cuda_recording_sink"]().run()
    assert path.read_bytes() == bytes(16)


def test_a_blank_window_is_none(companion, tmp_path):
    for key in "cuda_fft_vxx", "cuda_power_spectrum":
        design, (block,) = design_for(companion, key, [{"window": ""}])
        assert design.is_valid(), design.get_error_messages()
        assert "1024, [], " in block.templates.render("make").replace("True, ", "")
        generator = companion.Generator(design, str(tmp_path))
        generator.write()
        runpy.run_path(generator.file_path)[key]().run()


def test_a_block_has_its_stock_twins_category_and_parameters(companion):
    design = companion.make_flow_graph()
    twins = json.loads(files(cuda).joinpath("twins.json").read_text())["companion"]
    for key in keys_of(companion):
        ours = companion.blocks[key](design)
        assert ours.category[0] == "CUDA"
        assert ours.documentation[""]
        for prefix in "", "blocks_", "analog_", "filter_", "digital_", "channels_":
            if (namesake := key.replace("cuda_", prefix)) in companion.blocks:
                assert twins[namesake] == key
    assert len(twins) > 60
    for stock_key, key in twins.items():
        stock, ours = companion.blocks[stock_key], companion.blocks[key](design)
        assert ours.category[1:] == stock.category[1:]
        assert set(stock(design).params) <= set(ours.params), key


def test_a_variable_changes_all_that_it_changes_in_the_twin(companion):
    """If not, a converted flowgraph's slider would do nothing."""

    def in_callbacks(key):
        callbacks = companion.blocks[key].templates.get("callbacks") or ()
        return set(re.findall(r"\w+", " ".join(callbacks)))

    def settable(key):
        parameters = companion.blocks[key].parameters_data
        variable = {each["id"] for each in parameters if each.get("dtype") != "enum"}
        return variable & in_callbacks(key) - {"id", "nthreads"}  # which change no result

    twins = json.loads(files(cuda).joinpath("twins.json").read_text())["companion"]
    missed = {key: settable(stock_key) - in_callbacks(key) for stock_key, key in twins.items()}
    assert {key: names for key, names in missed.items() if names} == {}


def test_a_definition_makes_a_code_or_lists_of_them(companion, tmp_path):
    design, _ = design_for(companion, "cuda_extended_decoder", [{"decoder_list": "codes1"}])
    for ndim in range(3):
        values = {"ndim": ndim, "dim1": 2, "dim2": 3, "framebits": 9, "mode": "fec.CC_TRUNCATED"}
        add(design, "cuda_variable_cc_decoder_def", id=f"codes{ndim}", **values)
    design.rewrite()
    design.validate()
    assert design.is_valid(), design.get_error_messages()
    generator = companion.Generator(design, str(tmp_path))
    generator.write()
    graph = runpy.run_path(generator.file_path)["cuda_extended_decoder"]()
    graph.run()
    assert "cuda_extended_decoder" in cuda.report()
    assert (len(graph.codes1), [len(row) for row in graph.codes2]) == (2, [3, 3])
    assert {code.get_output_size() for code in (graph.codes0, *graph.codes1)} == {9}


def test_a_flowgraph_saved_with_gnuradios_gr_cuda_runs(companion, run, tmp_path):
    """It has only these parameters."""
    design = new_design(companion, "saved")
    chain = [
        add(design, "blocks_vector_source_x", type="short", vector="[1, 2]", repeat=False, vlen=2),
        add(design, "cuda_copy", type="short", vlen=2),
        add(design, "cuda_load", type="short", vlen=2, iterations=10, use_cb=False),
        add(design, "cuda_multiply_const_xx", type="short", const=3, vlen=2),
        add(design, "blocks_vector_sink_x", id="kept", type="short", vlen=2),
    ]
    design.rewrite()
    for first, second in zip(chain, chain[1:], strict=False):
        design.connect(first.sources[0], second.sinks[0])
    for name in "enabled", "showports":
        del chain[1].params[name]
    companion.save_flow_graph(str(tmp_path / "saved.grc"), design)
    run("grcc", "-o", ".", "saved.grc")
    graph = runpy.run_path(tmp_path / "saved.py")["saved"]()
    graph.run()
    assert graph.kept.data() == [3, 6]
