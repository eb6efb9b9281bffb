# SPDX-License-Identifier: GPL-3.0-or-later
"""The public surface, as lines of which a compatible change removes none.

Run as a script, it prints them for the gr-cuda that is in reach.
"""

import inspect
import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml
from gnuradio import cuda

APPS = [f"gr_cuda_{each}" for each in ("bench", "convert", "info", "pi", "run", "spectrum")]
OPENS_A_SCOPE = r"(?:template <.*?> )?(namespace|class|struct|enum(?: class)?) ?([\w:]*)"


def split_arguments(text):
    """At the commas that are outside all brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "([{<") - (letter in ")]}>")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def ways_to_call(name, arguments, ending=""):
    """A line for each number of arguments that a call may give, and one for each default."""
    pairs = [each.partition(" = ")[::2] for each in arguments]
    names = [argument for argument, _ in pairs]
    for count in range(sum(not default for _, default in pairs), len(pairs) + 1):
        yield f"{name}({', '.join(names[:count])}){ending}"
    yield from (f"{name}: {argument} = {default}" for argument, default in pairs if default)


def python_overloads(function):
    """The arguments of each, without their types, which pybind11's releases spell differently."""
    if inspect.isfunction(function):
        parameters = inspect.signature(function).parameters.values()
        yield [str(each.replace(annotation=each.empty)).replace("=", " = ") for each in parameters]
        return
    for text in re.findall(r"(?m)^(?:\d+\. )?\w+\((?!\*args)(.*)\) -> ", function.__doc__ or ""):
        yield [re.sub(r": .*?(?= = |$)", "", each, count=1) for each in split_arguments(text)]


def python_facts(name, member):
    yield name
    if isinstance(member, type):
        for base in member.__mro__:
            if base.__module__.startswith("gnuradio.cuda"):
                for key in vars(base):
                    if key == "__init__" or not key.startswith("_"):
                        yield from python_facts(f"{name}.{key}", getattr(member, key))
            elif base.__module__.startswith("gnuradio.gr"):
                yield f"{name} is a gr.{base.__name__}"
    elif callable(member):
        for arguments in python_overloads(member):
            yield from ways_to_call(name, arguments)


def python_surface():
    for name in dir(cuda):
        member = getattr(cuda, name, None)
        if not name.startswith("_") and member is not None and not inspect.ismodule(member):
            yield from python_facts(f"python {name}", member)


def declarations(source):
    """(scope, text) of each that is not private or in a function's body."""
    source = re.sub(r"/\*.*?\*/|//[^\n]*|^#[^\n]*|\bCUDA_API\b", "", source, flags=re.S | re.M)
    source = re.sub(r"(= |\w)\{\}(?=[,)])", r"\1()", " ".join(source.split()))
    source = re.sub(r"(extern template|using device_block::)[^;]*;", "", source)
    source = re.sub(r"(\benum [^{;]*)\{(.*?)\}", r"\1{\2,}", source)
    scopes = [["", True]]  # name, and whether what follows is visible
    for text, mark in re.findall(r"(.*?)([;{}]|\b(?:public|protected|private):)", source):
        text, visible = text.strip(), all(shown for _, shown in scopes)
        path = "::".join(name for name, _ in scopes if name)
        kind = re.match(OPENS_A_SCOPE, text)
        if visible and mark == "}":
            yield from ((path, each) for each in split_arguments(text))  # an enum's
        elif visible and text and not (kind and kind[1] == "namespace"):
            yield path, re.sub(r"\) : .*", ")", text)
        if mark == "{":
            scopes.append([kind[2], kind[1] != "class"] if kind else ["", False])
        elif mark == "}":
            scopes.pop()
        elif mark != ";":
            scopes[-1][1] = mark != "private:"


def header_surface():
    root = Path(os.environ["GR_CUDA_HEADERS"])
    for path in root.glob("gnuradio/cuda/*.h"):
        yield f"header {path.relative_to(root)}"
        for scope, text in declarations(path.read_text()):
            function = re.fullmatch(r"([^(]*)\((.*)\)([^()]*)", text)
            if function:
                name, arguments, ending = function.groups()
                ending = re.sub(r" = (0|default)| override", "", ending)
                yield from ways_to_call(f"c++ {scope}: {name}", split_arguments(arguments), ending)
            else:
                yield f"c++ {scope}: {text}"


def companion_surface():
    for folder in os.environ["GRC_BLOCKS_PATH"].split(":"):
        for path in Path(folder).glob("cuda_*.block.yml"):
            block = yaml.safe_load(path.read_text())
            name = f"grc {block['id']}"
            yield name
            for parameter in block.get("parameters", []):
                yield f"{name} {parameter['id']}"
                for option in parameter.get("options", []):
                    yield f"{name} {parameter['id']} may be {option}"
            for side in "inputs", "outputs":
                ports = block.get(side, [])
                messages = [port["id"] for port in ports if port.get("domain") == "message"]
                yield from (f"{name} {side} {key}" for key in messages)
                yield from (f"{name} {side} {key}" for key in range(len(ports) - len(messages)))


def printed_by(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=100)
    return result.stdout + result.stderr


def app_surface():
    for app in filter(shutil.which, APPS):
        options = re.findall(r"(?m)^  (-\w)?(?: \[ )?(--[\w-]+)", printed_by(app, "-h"))
        yield from (f"app {app} {flag}" for flags in options for flag in flags if flag)
    groups = printed_by("gr_cuda_bench", "--only", "?").split("takes: ")[1].split(" (")[0]
    yield from (f"app gr_cuda_bench --only {group}" for group in groups.split())
    settings = re.search(r"(?m)^Settings(.*)", printed_by("gr_cuda_info"))[1]
    yield from (f"setting {key}" for key in re.findall(r"(\w+) (?:=|is)", settings))


def surface():
    return {*python_surface(), *header_surface(), *companion_surface(), *app_surface()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
