# SPDX-License-Identifier: GPL-3.0-or-later
"""Convolutional codes, and the count of bit errors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .common.block import Benchmark, Block, Form, stock
from .common.checks import Case, Refusal
from .common.companion import CHANNELS, Companion, Parameter, choice, count, port, yes_or_no
from .common.values import Array

CODING = "Error Coding"
USUAL = [79, 109]
MODES = "STREAMING", "TERMINATED", "TAILBITING", "TRUNCATED"


def code(kind: str, frame_size: int, mode: str, polys: Sequence[int] = USUAL, **more: Any) -> Any:
    """Our "encoder" or "decoder", which the stock blocks take too."""
    options = {"k": 7, "rate": len(polys), "mode": getattr(stock("fec"), f"CC_{mode}")} | more
    return getattr(stock("cuda"), f"cc_{kind}").make(frame_size, polys=polys, **options)


def encoded(bits: Array, polys: Sequence[int] = USUAL) -> Array:
    """The symbols of a stream from state 0, along the first axis."""
    symbols = np.zeros((len(bits), len(polys), *bits.shape[1:]), np.uint8)
    for number, poly in enumerate(polys):
        symbols[:, number] = poly < 0
        for age in range(min(abs(poly).bit_length(), len(bits))):
            symbols[age:, number] ^= bits[: len(bits) - age] & (abs(poly) >> age & 1)
    return symbols.reshape(len(bits) * len(polys), *bits.shape[1:])


def encoder_case(frame_size: int, mode: str, puncpat: str, **more: Any) -> Case:
    def arguments() -> dict[str, Any]:
        made = code("encoder", frame_size, mode, **more)
        return {"encoder_obj_list": made, "threading": None, "puncpat": puncpat}

    # The stock encoder keeps its register in the code, so each run needs a new one.
    return Case(
        arguments(),
        twin=lambda: stock("fec").extended_encoder(**arguments()),
        stride=1 / 2,
        lead=frame_size,
    )


def decoder_case(frame_size: int, mode: str, polys: Sequence[int], channels: int = 1) -> Case:
    """A stream of zeros and ones that ends each frame in state 0 suits three of the modes."""

    def bits_of(steps: int) -> Array:
        places = np.arange(steps * channels).reshape(steps, channels)
        is_tail = np.arange(steps) % frame_size >= frame_size - 6
        return ((places**2 % 1009 % 2) * ~is_tail[:, None]).astype(np.uint8)

    def symbols_like(noise: Array) -> Array:
        symbols = encoded(bits_of(len(noise) // channels // 2 + 1), polys).ravel()[: len(noise)]
        return (2 * symbols.astype(np.float32) - 1 + noise / 4).astype(np.float32)

    def whole_frames(symbols: Array) -> Array:
        steps = max(len(symbols) // channels // 2 - 12 * (mode == "STREAMING"), 0)
        return bits_of(steps - steps % frame_size).ravel()

    arguments = {"decoder_obj_list": code("decoder", frame_size, mode, polys), "threading": None}
    return Case(
        arguments | {"channels": channels},
        formula=whole_frames,
        twin=False,
        tags=lambda item: (item + 1) // 2,
        stride=2,
        lead=2 * frame_size,
        values=symbols_like,
    )


def dimension(number: int) -> Parameter:
    hide = f"${{ 'none' if int(ndim) >= {number} else 'all' }}"
    return count(f"dim{number}", f"Dimension {number}", 1, hide)


def definition(kind: str, states: list[Parameter], doc: str, differences: str) -> Block:
    """A variable, or with parallelism a list of them, or a list of lists."""
    modes = {f"fec.CC_{each}": each.title() for each in MODES}
    arguments = [
        count("framebits", "Frame Bits", 2048),
        Parameter("k", "Constraint Length (K)", "int", 7),
        Parameter("rate", "Rate Inverse (1/R)", "int", 2),
        Parameter("polys", "Polynomials", "int_vector", USUAL),
        Parameter("state_start", "Start State", "int", 0),
        *states,
        choice("mode", "Streaming Behavior", "fec.CC_STREAMING", modes),
        Parameter("padding", "Byte Padding", "bool", False, check="padding is not None"),
    ]
    parallelism = Parameter("ndim", "Parallelism", "enum", 0, options=["0", "1", "2"])
    in_script = ", ".join(f"${{{each.id}}}" for each in arguments)
    loops = "''.join(' for _ in range(%s)]' % size for size in [dim1, dim2][: int(ndim)][::-1])"
    return Block(
        name=f"variable_cc_{kind}_def",
        ports=">",
        form=Form.PRESET,
        doc=doc,
        twin="fec",
        code=f"cc_{kind}",
        differences=differences,
        companion=Companion(
            f"CC {kind.title()} Definition",
            f"{CODING}/{kind.title()}s",
            [*[UNUSED] * len(states), parallelism, dimension(1), dimension(2), *arguments],
            imports="from gnuradio import fec",
            flags=["show_id"],
            twin_id=f"variable_cc_{kind}_def",
            definition=f"${{'[' * int(ndim)}}cuda.cc_{kind}.make({in_script})${{{loops}}}",
            editor_value=f"cuda.cc_{kind}.make({', '.join(each.id for each in arguments)})",
        ),
        cases=None,
    )


def coder_list(kind: str) -> Parameter:
    default = f"cuda.cc_{kind}.make(2048, 7, 2, {USUAL})"
    return Parameter(
        f"{kind}_list", f"{kind.title()} Objects", "raw", default, check=f"{kind}_list"
    )


def coder_row(kind: str, label: str, more: str = "", polys: Sequence[int] = USUAL) -> Benchmark:
    """`label` begins with the mode."""
    mode = f"fec.CC_{label.partition(',')[0].upper()}"
    arguments = f"cuda.cc_{kind}.make(2048, 7, 2, {polys}, mode={mode}), None, {more}"
    return Benchmark("", arguments, label, values_below=2, has_twin="channels" not in more)


UNUSED = Parameter("value", "Unused", "string", "unused", "all")  # the stock decoders have it
THREADING = Parameter(
    "threadtype",
    "Threading Type",
    "enum",
    options=["capillary", "ordinary", "none"],
    option_attributes={"arg": ["'capillary'", "'ordinary'", "None"]},
)
PATTERN = Parameter("puncpat", "Puncture Pattern", "string", "'11'").checking(
    "'1' in puncpat and set(puncpat) <= set('01') and len(puncpat) <= 32"
)
IN_TEST_MODE = "${ 'part' if test_mode == 'True' else 'all' }"

BLOCKS = [
    definition(
        "encoder",
        [],
        "`cc_encoder.make(frame_size, k, rate, polys, start_state=0, mode=fec.CC_STREAMING, "
        "padded=False)` defines a convolutional code.",
        "It refuses polynomials of over `k` bits, and a `rate` above 32.",
    ),
    definition(
        "decoder",
        [Parameter("state_end", "End State", "int", -1)],
        "`cc_decoder.make(frame_size, k, rate, polys, start_state=0, end_state=-1, "
        "mode=fec.CC_STREAMING, padded=False)` defines one to decode. `k` is 7 and `rate` is 2.",
        "It refuses a polynomial that lacks the first or last tap, which stock decodes wrongly.",
    ),
    Block(
        name="extended_encoder",
        ports="b>b",
        signature="encoder_obj_list, threading, puncpat=None",
        form=Form.HIERARCHY,
        doc="Encodes bits, one in each byte, and drops the symbols at the zeros of puncpat.\n"
        "With any code but a CUDA CC Encoder Definition, it is the stock block, on the CPU.",
        twin="fec",
        differences="Padding is zeros, where the stock block leaves old bytes. A `puncpat` of "
        "`None` works. With threads, each tag still comes out once.",
        companion=Companion(
            "FEC Extended Encoder",
            CODING,
            [coder_list("encoder"), THREADING, PATTERN],
            "${encoder_list}, ${threadtype.arg}, ${puncpat}",
        ),
        cases=lambda _: [
            encoder_case(50, "STREAMING", "11", start_state=45),
            encoder_case(43, "TERMINATED", "110110", polys=[109, -79], start_state=22),
        ],
        refusals=[
            Refusal("encoder_obj_list", lambda make: make([], None)),
            Refusal("encoder_obj_list", lambda make: make(code("decoder", 8, MODES[0]), None)),
            Refusal("puncpat", lambda make: make(code("encoder", 8, MODES[0]), None, "00")),
        ],
        benchmarks=[
            coder_row("encoder", "streaming", "'11'"),
            coder_row("encoder", "terminated", "'11'"),
            coder_row("encoder", "streaming, rate 3/4", "'110110'"),
        ],
    ),
    Block(
        name="extended_decoder",
        ports="f>b",
        signature="decoder_obj_list, threading, ann=None, puncpat='11', "
        "integration_period=10000, flush=None, rotator=None, channels=1",
        form=Form.HIERARCHY,
        doc="A Viterbi decoder, from soft symbols of about 1 for a one and -1 for a zero.\n"
        "With any code but a CUDA CC Decoder Definition, it is the stock block, on the CPU.",
        twin="fec",
        differences="A stream has no more errors at the edges of frames than elsewhere. A NaN "
        "counts as 0. It does not tag the ends of frames with the code's name.",
        companion=Companion(
            "FEC Extended Decoder",
            CODING,
            [
                UNUSED,
                coder_list("decoder"),
                THREADING,
                Parameter("ann", "Annihilator", "raw", "None"),
                PATTERN,
                CHANNELS,
            ],
            "${decoder_list}, ${threadtype.arg}, ${ann or None}, ${puncpat}, channels=${channels}",
        ),
        cases=lambda _: [
            decoder_case(300, "STREAMING", [79, -109]),
            decoder_case(41, "TAILBITING", [121, 91], channels=3),
        ],
        example=lambda: [code("decoder", 8, MODES[0]), None],
        refusals=[
            Refusal("decoder_obj_list", lambda make: make([[code("decoder", 8, MODES[1])]], None)),
            Refusal(
                "decoder_obj_list",
                lambda make: make([code("decoder", 8, MODES[0])] * 2, "ordinary"),
            ),
            Refusal("puncpat", lambda make: make(code("decoder", 8, MODES[0]), None, None, "12")),
            Refusal("channels", lambda make: make(code("decoder", 8, MODES[0]), None, channels=0)),
        ],
        benchmarks=[
            coder_row("decoder", "streaming"),
            coder_row("decoder", "terminated"),
            coder_row("decoder", "streaming, other polynomials", polys=[121, 91]),
            coder_row("decoder", "streaming, rate 3/4", "None, '110110'"),
            coder_row("decoder", "streaming, 256 channels", "channels=256"),
        ],
    ),
    Block(
        name="ber_bf",
        ports="bb>f",
        signature="test_mode=False, berminerrors=100, ber_limit=-7.0",
        waiting_methods=["total_errors()"],
        doc="log10 of the bit error rate so far between two streams of packed bytes, once a call.\n"
        "In test mode it gives one value and ends: once there are berminerrors errors, or some "
        "errors and a value below ber_limit.",
        twin="fec",
        differences="Calls are longer, so there are fewer outputs, and a test counts more errors "
        "before it ends. `total_errors()` stays true at `ber_limit`. It logs nothing.",
        companion=Companion(
            "BER",
            CODING,
            [
                yes_or_no("test_mode", "Test Mode"),
                Parameter("berminerrors", "BER Min. Errors", "int", 100, IN_TEST_MODE),
                Parameter("berlimit", "BER Limit", "float", -7.0, IN_TEST_MODE),
            ],
            "${test_mode}, ${berminerrors}, ${berlimit}",
            inputs=[port("byte", label="in0"), port("byte", label="in1")],
        ),
        cases=None,
        example=list,
        refusals=[Refusal("ber_limit", lambda make: make(True, 100, np.nan))],
        benchmarks=[Benchmark()],
    ),
]
