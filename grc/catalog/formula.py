# SPDX-License-Identifier: GPL-3.0-or-later
"""The block that compiles a user's formula."""

from dataclasses import replace

from .common.block import Block, Form
from .common.companion import MATH, SHOW_PORTS, VLEN, Companion, Parameter, hidden_message, port

TYPE = Parameter(
    "type",
    "Input Type",
    "enum",
    hide="part",
    options=["complex", "float", "int", "short", "byte", "signed_byte"],
    option_labels=["Complex", "Float", "Int", "Short", "Byte", "Signed Byte"],
    option_attributes={
        "port": ["complex", "float", "int", "short", "byte", "byte"],
        "numpy": ["complex64", "float32", "int32", "int16", "uint8", "int8"],
    },
)
NO_OTHERS = "${ num_other_inputs == 0 }"

BLOCKS = [
    Block(
        name="expression",
        signature="formula, in_types, out_type, parameters={{}}, vlen=1",
        form=Form.BOUND_BY_HAND,
        doc="Applies a formula to each value of in0, in1 and so on, in one kernel.\n\n"
        "    expression('10 * log10(norm(in0) + floor)', [np.complex64], np.float32,\n"
        "               {'floor': 1e-12})\n\n"
        "The types are NumPy's complex64, float32, int32, int16, int8 and uint8. A\n"
        "mistake raises ValueError that points at it.",
        twin=None,
        differences="See [An expression](writing-blocks.md#an-expression).",
        companion=Companion(
            "Expression",
            MATH,
            [
                Parameter("formula", "Formula", "string", "gain * in0").checking(
                    "len(formula.strip()) > 0"
                ),
                Parameter("parameters", "Parameters", "raw", "{'gain': 1}").checking(
                    "isinstance(parameters, dict)"
                ),
                Parameter("num_inputs", "Num Inputs", "int", 1, "part").checking(
                    "num_inputs > 0 and num_other_inputs >= 0 "
                    "and num_inputs + num_other_inputs <= 256"
                ),
                TYPE,
                Parameter("num_other_inputs", "Num Other Inputs", "int", 0, "part"),
                replace(
                    TYPE,
                    id="other_type",
                    label="Other Input Type",
                    default="float",
                    hide="${ 'part' if num_other_inputs else 'all' }",
                ),
                replace(TYPE, id="out_type", label="Output Type"),
                VLEN,
                SHOW_PORTS,
            ],
            "\n    ${formula},"
            "\n    ['${type.numpy}']*${num_inputs} + ['${other_type.numpy}']*${num_other_inputs},"
            "\n    '${out_type.numpy}',\n    ${parameters},\n    ${vlen}",
            ["set_parameters(${parameters})"],
            inputs=[
                port("${ type.port }", multiplicity="${ num_inputs }"),
                port(
                    "${ other_type.port }",
                    label="other",
                    multiplicity="${ num_other_inputs }",
                    optional=NO_OTHERS,
                    hide=NO_OTHERS,
                ),
            ],
            outputs=[port("${ out_type.port }")],
            message_inputs=[hidden_message("set")],
            doc="Applies a formula to each value, in one kernel: "
            "10 * log10(norm(in0 * conj(in1)) + floor)\n\n"
            "The inputs are in0, in1 and so on, from the top; the other inputs, of a second type, "
            "go on counting. Parameters is a dict such as {'floor': my_slider}, and follows its "
            "variables while running. It needs a GPU.",
        ),
        cases=None,
    ),
]
