# SPDX-License-Identifier: GPL-3.0-or-later
"""The pybind11 code: a file for each module of the catalog, and one that calls them all."""

import ast
import json
from collections.abc import Iterator

from catalog import ALL_BLOCKS, BY_MODULE
from catalog.common.block import Block, Form


def literal(value: object) -> str:
    """A number or a text in C++."""
    if isinstance(value, complex):
        return f"gr_complex({value.real}, {value.imag})"
    return json.dumps(value, ensure_ascii=False)


def default_value(expression: ast.expr) -> str:
    if isinstance(expression, ast.Constant | ast.UnaryOp):
        value = ast.literal_eval(expression)
        return "py::none()" if value is None else literal(value)
    return f"evaluated({literal(ast.unparse(expression))})"


def named_arguments(signature: str) -> str:
    """'a, b=1' gives ', "a"_a, "b"_a = 1'."""
    function = ast.parse(f"def _({signature}): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    names = [f'"{each.arg}"_a' for each in function.args.args]
    defaults = [f" = {default_value(each)}" for each in function.args.defaults]
    defaults = [""] * (len(names) - len(defaults)) + defaults
    return "".join(f", {name}{default}" for name, default in zip(names, defaults, strict=True))


def statements(block: Block, suffix: str) -> Iterator[str]:
    name = block.name.format(suffix)
    arguments = named_arguments(block.signature_of(suffix))
    lines = [f'    bind_block<{name}>(m, "{name}", {literal(block.doc)}{arguments})']
    for method in (*block.methods, *block.waiting_methods):
        word, _, signature = method.removesuffix(")").partition("(")
        guard = ", without_gil()" if method in block.waiting_methods else ""
        lines.append(f'        .def("{word}", &{name}::{word}{named_arguments(signature)}{guard})')
    lines += [
        f'        .def_readonly_static("{each}", &{name}::{each})' for each in block.constants
    ]
    yield "\n".join(lines) + ";"
    if block.alias:
        yield f'    m.attr("{block.alias.format(suffix)}") = m.attr("{name}");'


def source(includes: list[str], body: list[str]) -> str:
    head = ["// Made from grc/catalog/ by grc/generate/bindings.py.", '#include "block_binding.h"']
    return "\n".join([*head, *includes, "namespace gr::cuda::bindings {", *body, "}", ""])


def files() -> dict[str, str]:
    texts = {}
    functions = [f"bind_{each.stem}" for each in ALL_BLOCKS if each.form is Form.BOUND_BY_HAND]
    for module, described in BY_MODULE.items():
        if blocks := [block for block in described if block.form is Form.BOUND]:
            stem = module.replace(".", "_")
            functions.append(f"bind_{stem}")
            body = [
                line
                for block in blocks
                for suffix in block.suffixes
                for line in statements(block, suffix)
            ]
            texts[f"bindings/{stem}.cc"] = source(
                [block.include for block in blocks],
                [f"void bind_{stem}(py::module_& m)\n{{", *body, "}"],
            )
    texts["bindings/catalog.cc"] = source(
        [],
        [
            *(f"void {each}(py::module_& m);" for each in functions),
            "void bind_catalog(py::module_& m)\n{",
            *(f"    {each}(m);" for each in functions),
            "}",
        ],
    )
    by_hand = [block for block in ALL_BLOCKS if block.form in (Form.BOUND_BY_HAND, Form.DISPLAY)]
    texts["bindings/docs.h"] = "\n".join(
        [
            "#pragma once\nnamespace gr::cuda::bindings::docs {",
            *(f"constexpr const char* {each.stem} = {literal(each.doc)};" for each in by_hand),
            "}\n",
        ]
    )
    return texts
