# SPDX-License-Identifier: GPL-3.0-or-later
"""Every Companion block, of every type, through grcc and into a running flowgraph."""

import runpy
from pathlib import Path

import pytest
from gnuradio import cuda, gr

platform = pytest.importorskip(
    "gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion"
)

# Each is tried where a block has those parameters.
VARIANTS = [{}, {"vlen": "3", "vector": "[1, 2, 3]"}, {"channels": "3"}, {"forward": "False"}]
SOURCES_AND_SINKS = {"cuda_pi_sink", "cuda_null_source", "cuda_null_sink"}


def add(design, key, **values):
    block = design.new_block(key)
    block.params["id"].set_value(f"block_{len(design.blocks)}")
    for name, value in values.items():
        block.params[name].set_value(str(value))
    return block


def variants_of(block):
    kinds = (
        [{"type": kind} for kind in block.params["type"].options]
        if "type" in block.params
        else [{}]
    )
    for variant in VARIANTS:
        values = {name: value for name, value in variant.items() if name in block.params}
        if "vlen" in values and block.key.endswith("const_vxx"):
            values["const"] = "[1, 2, 3]"
        if values or not variant:
            yield from (kind | values for kind in kinds)


def design_for(companion, key):
    """Each variant between null sources and sinks, which it reaches through a head."""
    design = companion.make_flow_graph()
    design.options_block.params["id"].set_value(key)
    design.options_block.params["generate_options"].set_value("no_gui")
    add(design, "variable", id="samp_rate", value=10**6)
    trial = companion.blocks[key](design)
    tried = [add(design, key, **values) for values in variants_of(trial)]
    design.rewrite()
    for block in tried:
        for port in (*block.sinks, *block.sources):
            if port.domain != "cuda":
                continue
            kind = {"type": port.dtype, "vlen": port.vlen}
            head = add(design, "cuda_head", num_items=4, **kind)
            end = add(design, "cuda_null_source" if port.is_sink else "cuda_null_sink", **kind)
            first, last = (end.sources[0], port) if port.is_sink else (port, end.sinks[0])
            design.connect(first, head.sinks[0])
            design.connect(head.sources[0], last)
    design.rewrite()
    return design, tried


def test_every_block_has_a_companion_block_that_runs(tmp_path, monkeypatch, smallest_rings):
    monkeypatch.setenv("HOME", str(tmp_path))
    companion = platform.Platform(name="test", prefs=gr.prefs(), version=gr.version())
    companion.build_library()
    made = set()
    for key in sorted(
        {key for key in companion.blocks if key.startswith("cuda_")} - SOURCES_AND_SINKS
    ):
        design, tried = design_for(companion, key)
        design.validate()
        assert design.is_valid(), design.get_error_messages()
        generator = companion.Generator(design, str(tmp_path))
        generator.write()
        module = runpy.run_path(Path(generator.file_path))
        if key == "cuda_expression" and cuda.backend() == "cpu":
            with pytest.raises(RuntimeError, match="compiles, but it needs the CUDA backend"):
                module[key]()
            made.add(cuda.expression)
            continue
        graph = module[key]()
        for block in tried:
            # The callbacks would hand the empty default to set_taps().
            for callback in block.get_callbacks():
                if not callback.endswith("set_taps([])"):
                    exec(callback, module | {"self": graph, "samp_rate": 10**6})
        graph.run()
        made |= {type(block) for block in vars(graph).values()}
    bound = {
        each
        for each in vars(cuda).values()
        if isinstance(each, type) and issubclass(each, gr.gr_python.basic_block)
    }
    assert bound - made == set()
