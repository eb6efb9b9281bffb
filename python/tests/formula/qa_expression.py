# SPDX-License-Identifier: GPL-3.0-or-later
"""Formulas against NumPy. The CPU backend compiles them for a GPU too."""

import random
import re

import numpy as np
import pmt
import pytest
from catalog.common.values import KINDS, random_values
from fusing import compiling_at_once
from gnuradio import cuda
from streams import flow, post, wait_until


def make(formula, ports, parameters=None, vlen=1):
    inputs, output = ports.split(">")
    types = [KINDS[letter] for letter in inputs]
    return cuda.expression(formula, types, KINDS[output], parameters or {}, vlen)


def compiled(*arguments):
    with compiling_at_once():
        return make(*arguments)


def wide(values):
    return values.astype(np.result_type(values, np.int64))


def as_output(values, letter):
    if letter in "fc":
        return values
    limits = np.iinfo(KINDS[letter])
    return np.clip(np.rint(np.nan_to_num(values * 1.0)), limits.min, limits.max)


def check(formula, ports, expected, parameters=None, vlen=1, count=30_011, **options):
    block = compiled(formula, ports, parameters, vlen)
    letters, output = ports.split(">")
    inputs = [random_values(letter, count * vlen, seed) for seed, letter in enumerate(letters)]
    actual = flow(block, inputs, output, **options)[0].values
    with np.errstate(all="ignore"):
        wanted = as_output(expected(*map(wide, inputs)), output)
    tolerance = 2e-5 if output in "fc" else 0
    np.testing.assert_allclose(actual, wanted, rtol=tolerance, atol=tolerance)


ONE_REAL = "acos asin atan ceil cos cosh exp floor log log10 log2 round sin sinh sqrt tan tanh abs"
CASES = [
    *[
        (f"{name}(in0)", "f>f", getattr(np, re.sub("^a(?!bs)", "arc", name)))
        for name in ONE_REAL.split()
    ],
    *[(f"{name}(in0)", "c>c", getattr(np, name)) for name in ("conj", "exp", "log", "sqrt")],
    *[(f"{name}(in0)", "c>f", getattr(np, name)) for name in ("abs", "real", "imag")],
    ("arg(in0) + norm(in0) + norm(in1)", "cf>f", lambda z, x: np.angle(z) + abs(z) ** 2 + x * x),
    ("atan2(in0, in1) + hypot(in0, in1)", "ff>f", lambda y, x: np.arctan2(y, x) + np.hypot(y, x)),
    ("complex(in0, in1) * polar(2, in0)", "ff>c", lambda a, b: (a + 1j * b) * 2 * np.exp(1j * a)),
    ("min(in0, in1) - max(in0, 0.5)", "ff>f", lambda a, b: np.minimum(a, b) - np.maximum(a, 0.5)),
    ("isnan(max(sqrt(in0), 0)) + isnan(min(1, log(in0)))", "f>b", lambda x: 2 * (x < 0)),
    ("clamp(in0, -100, 7)", "s>s", lambda x: np.clip(x, -100, 7)),
    ("in0 / in1 - -in1 + +in0", "cc>c", lambda a, b: a / b + b + a),
    ("(in0 * 1e-30) / (in1 * 1e-30)", "cc>c", lambda a, b: a / b),
    ("2j * in0 + .5f - pi", "c>c", lambda z: 2j * z + 0.5 - np.pi),
    ("in0 ** 4 + in0 ** -1 + in0 ** 0", "c>c", lambda z: z**4 + 1 / z + 1),
    ("pow(in0, 0.5 + 1j) + (0 * in0) ** 2.5", "c>c", lambda z: z ** (0.5 + 1j)),
    ("-in0 ** 2 + abs(in0) ** 1.5 + 2 ** 3 ** 2", "f>f", lambda x: -(x**2) + abs(x) ** 1.5 + 512),
    ("1 / 2 + in0 / 2 - 8 / 4 / 2 - 1 - 1", "8>f", lambda x: x / 2 - 2.5),
    ("in0 % 0.75 + in0 % -2", "f>f", lambda x: x % 0.75 + x % -2),
    ("in0 % in1", "i8>i", lambda a, b: a % b),
    ("in0 * in1 >> 31", "ii>i", lambda a, b: a * b >> 31),
    ("abs(in0) - 1", "i>i", lambda x: abs(x) - 1),
    ("~in0 & 0xf0 | in1 ^ 1 << 2", "bb>b", lambda a, b: ~a & 0xF0 | b ^ 1 << 2),
    ("in0 & 1 == 1", "b>b", lambda x: x & 1),
    ("(1 << in0) >> in0", "b>b", lambda x: x < 63),
    ("in0 + in1", "88>8", lambda a, b: a + b),
    ("in0 - 200", "b>b", lambda x: x - 200),
    ("in0 * 16384", "f>s", lambda x: x * 16384),
    ("in0 * 2 ** 31", "f>i", lambda x: x * 2**31),
    ("sqrt(-abs(in0) - 1)", "f>8", lambda x: 0 * x),
    ("int(in0 * 4) + int(sqrt(-1 - abs(in0))) + int(3)", "f>i", lambda x: np.trunc(x * 4) + 3),
    (
        "in0 < 0 ? in1 : in0 >= 1 ? 1 : 2j",
        "fc>c",
        lambda x, z: np.where(x < 0, z, np.where(x >= 1, 1, 2j)),
    ),
    ("in0 > 0 && in1 <= 0 || !in2", "ffb>b", lambda a, b, c: (a > 0) & (b <= 0) | (c == 0)),
    ("(in0 == conj(conj(in0))) + 2 * (in0 != real(in0))", "c>b", lambda z: np.full(len(z), 3)),
    ("in1", "cs>c", lambda _, x: x),
    ("7", "b>f", lambda x: np.full(len(x), 7)),
]


@pytest.mark.parametrize(("formula", "ports", "expected"), CASES, ids=[case[0] for case in CASES])
def test_a_formula(formula, ports, expected):
    check(formula, ports, expected)


def test_every_function_has_a_case():
    with pytest.raises(ValueError) as raised:
        make("nothing(in0)", "f>f")
    functions = re.search("There are: (.*)", str(raised.value))[1].split(", ")
    assert set(functions) == set(re.findall(r"(\w+)\(", " ".join(case[0] for case in CASES)))


@pytest.mark.parametrize("vlen", [1, 3])
@pytest.mark.parametrize("pieces", [None, [1, 7, 2, 4099, 15]])
def test_calls_of_any_size_and_ring_wraps(smallest_rings, vlen, pieces):
    count = 20_000 if pieces else 5_000_003 // vlen
    check("in0 ^ in1", "bb>b", np.bitwise_xor, None, vlen, count, pieces=pieces)
    check(
        "10 * log10(norm(in0 * conj(in1)) + floor(floor))",
        "cc>f",
        lambda a, b: 10 * np.log10(abs(a * b) ** 2 + 2),
        {"floor": 2.5},
        vlen,
        count // 4,
        pieces=pieces,
    )


def test_the_limits_themselves(smallest_rings):
    parameters = {f"p{index}": index for index in range(128)}
    formula = "+".join([*(f"in{port}" for port in range(256)), *parameters, *["0"] * 617])
    check(formula, "b" * 256 + ">i", lambda *x: sum(x) + sum(range(128)), parameters, count=1003)


@pytest.mark.parametrize(
    ("marked", "complaint"),
    [
        ("[]", "expected a value, not the end"),
        ("in0 +[]  \n", "expected a value, not the end"),
        ("(in0 + 1[]", "expected ')', not the end"),
        ("in0 [in1]", "expected an operator, not 'in1'"),
        ("in0[)]", "expected an operator"),
        ("in0[,] 1", "expected an operator"),
        ("in0 /[/] 2", "expected a value, not '/'"),
        ("1 +\r\n\t[in2]", "'in2' is no input or parameter. There are: gain, in0, in1, pi"),
        ("10 * [lg](in0)", "'lg' is no function"),
        ("[atan2](in0)", "atan2() takes 2 values, not 1"),
        ("[log10](in1)", "'log10' takes no complex value"),
        ("in1 [<] 1", "'<' takes no complex value"),
        ("in1 [?] 1 : 2", "'?' takes no complex value"),
        ("in0 ? 1[]", "expected ':'"),
        ("in0 [&] 1", "'&' takes integers. Use int()"),
        ("0 < in0 [<] 1", "comparisons do not chain"),
        ("[in0] * gain", "the result is complex"),
        ("[2x]", "no number"),
        ("[1.2.3]", "no number"),
        ("[1e39]", "no number"),
        ("[1e-60]", "no number"),
        ("[0x]", "no number"),
        ("[9223372036854775808]", "no number"),
        ("in0[;] }", "no meaning"),
        ("in0 [=] 1", "no meaning"),
        ("in0 [\N{MINUS SIGN}] 1", "no meaning"),
        ("in0[\0]", "no meaning"),
        ("(" * 100 + "[(]" + "(" * 10_000, "at most 100 deep"),
        ("-" * 100 + "[-]in0", "at most 100 deep"),
        ("in0" + "+1" * 1000 + "[+]1", "at most 1000 operations"),
    ],
    ids=lambda text: repr(text[:24]),
)
def test_a_mistake_is_pointed_at(marked, complaint):
    before, culprit, after = re.split(r"[\[\]]", marked)
    with pytest.raises(ValueError) as raised:
        make(before + culprit + after, "fc>f", {"gain": 1j})
    heading, _, mark = str(raised.value).split("\n")
    lines = before.split("\n")
    assert heading.startswith(f"formula, line {len(lines)}, column {len(lines[-1]) + 1}: ")
    assert complaint in heading
    assert mark == " " * (4 + len(lines[-1])) + "^" * max(1, len(culprit))


def test_random_text_is_compiled_or_pointed_at():
    words = [
        "in0",
        "in1",
        "in2",
        "k",
        "2",
        ".5",
        "1j",
        "abs(",
        "min(",
        "int(",
        "(",
        ")",
        ")",
        ",",
        "+",
        "-",
        "*",
        "/",
        "%",
        "**",
        "&",
        "<<",
        "<",
        "==",
        "&&",
        "!",
        "~",
        "?",
        ":",
    ]
    generator, accepted = random.Random(1), 0
    while accepted < 25:
        formula = " ".join(generator.choices(words, k=generator.randint(4, 9)))
        try:
            compiled(formula, "fcs>c", {"k": 2})
            accepted += 1
        except ValueError as refusal:
            assert str(refusal).startswith("formula, line 1")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("1", [], "float32"), "number of inputs"),
        (("1", ["uint8"] * 257, "float32"), "number of inputs"),
        (("1", [float], "float32"), "not float64"),
        (("1", [">f4"], "float32"), "not >f4"),
        (("1", ["float32"], complex), "not complex128"),
        (("1", ["float32"], "float32", {}, 0), "vlen"),
        (("1" + " " * 65536, ["float32"], "float32"), "length of formula"),
        (("1", ["float32"], "float32", {f"p{n}": 1 for n in range(129)}), "number of parameters"),
        *[
            (("1", ["float32"], "float32", {name: 1}), "cannot name a parameter")
            for name in ("in0", "pi", "", "2x", "a b")
        ],
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_argument_is_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        cuda.expression(*arguments)


def test_parameters_change_between_two_items():
    block = make("gain * in0 + offset", "f>c", {"gain": np.float32(1), "offset": 0j})
    both = pmt.to_pmt({"gain": 5, "offset": 0})

    def by_message(message, gain):
        post(block, "set", pmt.intern("nonsense"))
        post(block, "set", message)
        wait_until(lambda: block.parameters()["gain"] == gain)

    actions = [
        lambda: block.set_parameter("gain", 2.5),
        lambda: block.set_parameters({"gain": 3, "offset": 1j}),
        lambda: by_message(pmt.cons(pmt.intern("gain"), pmt.from_double(4)), 4),
        lambda: by_message(both, 5),
    ]
    changes = [(100 * n, 100 * n, action) for n, action in enumerate(actions, 1)]
    (output,) = flow(block, [np.ones(500, np.float32)], "c", changes=changes, tag_every=250)
    assert output.values.tolist() == np.repeat([1, 2.5, 3 + 1j, 4 + 1j, 5], 100).tolist()
    assert [tag[0] for tag in output.tags] == [0, 250]


def test_a_refused_change_changes_nothing():
    block = make("a * in0 + b", "f>f", {"a": 1, "b": 2})
    for changes, kind in ({"c": 1}, ValueError), ({"b": 1j}, ValueError), ({"b": "1"}, TypeError):
        with pytest.raises(kind, match=f"'{next(iter(changes))}'"):
            block.set_parameters({"a": 9} | changes)
    assert block.parameters() == {"a": 1, "b": 2}
