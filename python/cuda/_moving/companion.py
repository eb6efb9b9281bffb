# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads, checks, compiles and writes .grc files, through GNU Radio Companion's library."""

import inspect
import logging
import os
import sys
from copy import deepcopy
from typing import Any, NamedTuple

from gnuradio import gr

Saved = dict[str, Any]  # a .grc file's contents, or one block's


class Refusal(Exception):
    """Its text is for the user."""


class Complaint(NamedTuple):
    block: str
    place: str  # a port or a parameter, or "" for the whole block
    text: str

    def __str__(self) -> str:
        return f"block {self.block}{self.place and ', '}{self.place}: {self.text}"


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def port_name(port: Any) -> str:
    return f"{'input' if port.is_sink else 'output'} {port.key}"


def is_hierarchy(saved: Saved) -> bool:
    options = saved["options"].get("parameters", {})
    return str(options.get("generate_options")).startswith("hb")


def complaints_of(design: Any) -> list[Complaint]:
    """Those that stop Companion from compiling it."""
    found = []
    for element, text in design.iter_error_messages():
        if element.is_connection:
            element = element.sink_port
        block = element if element.is_block else element.parent_block or design.options_block
        place = port_name(element) if element.is_port else ""
        place = f"parameter {element.key}" if element.is_param else place
        found.append(Complaint(block.name, place, one_line(text)))
    return found


class Companion:
    """Hierarchical blocks that a flowgraph needs, and that Companion lacks, go to `folder`."""

    def __init__(self, folder: str) -> None:
        try:
            from gnuradio.grc.core import Messages, platform
        except ImportError as cause:
            raise Refusal(
                "a .grc file needs GNU Radio Companion's library, which conda-forge packages as "
                f"gnuradio-grc: {cause}"
            ) from cause
        logging.disable()  # it logs a traceback for each expression that it also complains of
        self._messages: list[str] = []
        Messages.MESSENGERS_LIST[:] = [self._messages.append]
        versions = gr.major_version(), gr.api_version(), gr.minor_version()
        self._folder = folder
        settings = {"prefs": gr.prefs(), "version": gr.version(), "version_parts": versions}
        if "install_prefix" in inspect.signature(platform.Platform.Config).parameters:
            settings["install_prefix"] = gr.prefix()  # 3.10.12 needs it, and 3.10.5 refuses it
        self.platform = platform.Platform(name="gr-cuda", **settings)
        self.platform.build_library()
        self.platform.config.hier_block_lib_dir = folder

    def read(self, path: str) -> Saved:
        try:
            saved = self.platform.parse_flow_graph(path)
        except OSError as failure:
            raise Refusal(f"cannot read {path}: {failure.strerror}") from failure
        except UnicodeError as failure:
            raise Refusal(f"{path} is not UTF-8 text, as Companion needs: {failure}") from failure
        except Exception as failure:  # from the YAML or the XML parser, or what follows them
            raise Refusal(f"{path} is not a flowgraph: {one_line(failure)}") from failure
        if not isinstance(saved, dict) or not {"options", "metadata"} <= saved.keys():
            raise Refusal(f"{path} is not a whole flowgraph: it needs options and metadata")
        return saved

    def load(self, saved: Saved, path: str) -> Any:
        """The flowgraph as the editor has it. That runs its expressions and its imports."""
        self._messages.clear()
        design = self.platform.make_flow_graph()
        design.grc_file_path = os.path.abspath(path)
        try:
            design.import_data(deepcopy(saved))
            design.rewrite()
            design.validate()
        except Exception as failure:
            raise Refusal(f"{path}: Companion cannot load it: {failure!r}") from failure
        return design

    def failed_connections(self) -> list[str]:
        """Of the last load(). Each names its blocks and ports."""
        found = (one_line(each).partition("Connection between") for each in self._messages)
        return [f"the connection between{rest}" for _, start, rest in found if start]

    def compile(self, path: str, saved: Saved | None = None) -> str:
        """Returns the script's path. `saved` is what read() gave, if the caller has it."""
        saved = saved or self.read(path)
        saved["options"].setdefault("parameters", {})["output_language"] = "python"
        design = self.load(saved, path)
        if complaints := complaints_of(design):
            lines = (*self.failed_connections(), *complaints)
            raise Refusal("\n".join(f"{path}: {each}" for each in lines))
        try:
            generator = self.platform.Generator(design, self._folder)
            generator.write()
        except Exception as failure:
            raise Refusal(f"{path}: Companion cannot compile it: {failure!r}") from failure
        return str(generator.file_path)


def as_text(saved: Saved) -> str:
    """In Companion's layout.

    Its save_flow_graph() would drop a missing block's connections and any unknown parameter, and
    it adds a line to each comment that has one ending in "blocks:".
    """
    from gnuradio.grc.core.io import yaml

    saved = deepcopy(saved)
    for block in saved["options"], *saved.get("blocks", ()):
        if "coordinate" in block["states"]:
            block["states"]["coordinate"] = yaml.ListFlowing(block["states"]["coordinate"])
    connections = saved.get("connections", [])
    connections[:] = (yaml.ListFlowing(c) if isinstance(c, list) else c for c in connections)
    sections = ({name: value} for name, value in saved.items())
    return "\n".join(yaml.dump(each, indent=2, sort_keys=False) for each in sections)


def main() -> None:
    """For gr_cuda_run: compiles FLOWGRAPH into FOLDER, and ends its output with the script."""
    flowgraph, folder = sys.argv[1:]
    try:
        companion = Companion(folder)
        saved = companion.read(flowgraph)
        if is_hierarchy(saved):
            raise Refusal(f"{flowgraph} is a hierarchical block, which cannot run by itself")
        print("\n" + companion.compile(flowgraph, saved))
    except Refusal as refusal:
        sys.exit(str(refusal))
