# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that tag the start of a frame."""

from collections.abc import Iterator

from ..common.block import Benchmark, Block
from ..common.checks import Case, Refusal
from ..common.companion import Companion, Parameter, port
from ..common.values import taps_of

CCSDS_MARKER = f"{0x1ACFFC1D:032b}"
LONGEST_CODE = f"{0xACDDA4E2F28C20FC:064b}"
WORD = "np.exp(1j * np.arange(128) ** 2)"


def code_cases(suffix: str) -> Iterator[Case]:
    code, threshold = (LONGEST_CODE, 26) if suffix == "bb" else ("0010110", 1)
    yield Case({"access_code": code, "threshold": threshold, "tag_name": "sync"})


def correlator_cases(_: str) -> Iterator[Case]:
    """It finds nothing in noise. qa_frames.py tests the estimates."""
    arguments = {"symbols": taps_of(40, "c"), "sps": 2, "mark_delay": 3}
    yield Case(arguments, 2e-6, ports="c>cc", twin_ends_elsewhere=True)


BLOCKS = [
    Block(
        name="correlate_access_code_tag_{}",
        types="bb ff",
        signature="access_code, threshold, tag_name",
        waiting_methods=[
            "set_access_code(access_code)",
            "set_threshold(threshold)",
            "set_tagname(tagname)",
        ],
        doc="Tags the item after each access code with its number of wrong bits.",
        twin="digital",
        companion=Companion(
            "Correlate Access Code - Tag",
            "Packet Operators",
            [
                Parameter(
                    "access_code",
                    "Access Code",
                    "string",
                    "101010",
                    check="0 < len(access_code) <= 64",
                ),
                Parameter("threshold", "Threshold", "int", 0, check="threshold >= 0"),
                Parameter("tagname", "Tag Name", "string", "sync"),
            ],
            "${access_code}, ${threshold}, ${tagname}",
            [
                "set_access_code(${access_code})",
                "set_threshold(${threshold})",
                "set_tagname(${tagname})",
            ],
        ),
        cases=code_cases,
        refusals=[
            Refusal("access_code", lambda make: make("", 0, "sync")),
            Refusal("access_code", lambda make: make("1" * 65, 0, "sync")),
            Refusal("threshold", lambda make: make("1", -1, "sync")),
        ],
        benchmarks=[
            Benchmark(suffix, f"'{CCSDS_MARKER}', 2, 'sync'", "32 bits") for suffix in ("bb", "ff")
        ],
    ),
    Block(
        name="corr_est_cc",
        ports="c>c",
        signature="symbols, sps, mark_delay, threshold=0.9, "
        "threshold_method=digital.THRESHOLD_ABSOLUTE",
        waiting_methods=[
            *("symbols()", "set_symbols(symbols)"),
            *("mark_delay()", "set_mark_delay(mark_delay)"),
            *("threshold()", "set_threshold(threshold)"),
        ],
        doc="Finds a sync word by correlation, and tags it with its phase, timing and amplitude.\n"
        "The first output is the input, delayed by the word. The second is the correlation.",
        twin="digital",
        differences="No tag depends on where a call ends: `amp_est` is 1 over the largest "
        "magnitude within the word, and the dynamic threshold follows the mean of about the last "
        "1024 items that were not silent. NaN and silence are never peaks. `symbols()` and "
        "`set_symbols()` mean what the constructor does, not its reversed conjugate. "
        "It gives the end of a stream too.",
        companion=Companion(
            "Correlation Estimator",
            "Synchronizers",
            [
                Parameter(
                    "symbols", "Symbols", "complex_vector", "[1, 1, -1]", check="len(symbols) > 0"
                ),
                Parameter("sps", "Samples per Symbol", "float", 1, check="sps > 0"),
                Parameter("mark_delay", "Tag marking delay", "int", 0, check="mark_delay >= 0"),
                Parameter("threshold", "Threshold", "float", 0.9, check="threshold >= 0"),
                Parameter(
                    "threshold_method",
                    "Threshold Method",
                    "enum",
                    options=["digital.THRESHOLD_ABSOLUTE", "digital.THRESHOLD_DYNAMIC"],
                    option_labels=["Absolute", "Dynamic"],
                ),
            ],
            "${symbols}, ${sps}, ${mark_delay}, ${threshold}, ${threshold_method}",
            ["set_mark_delay(${mark_delay})", "set_threshold(${threshold})"],
            outputs=[port("complex"), port("complex", label="corr", optional=True)],
            imports="from gnuradio import digital",
        ),
        cases=correlator_cases,
        refusals=[
            Refusal("the number of symbols", lambda make: make([], 1, 0)),
            Refusal("sps", lambda make: make([1], 0, 0)),
            Refusal("threshold", lambda make: make([1], 1, 0, -0.1)),
        ],
        benchmarks=[
            Benchmark("", f"{WORD}, 4, 1", "128 symbols"),
            Benchmark(
                "", f"{WORD}, 4, 1, 0.9999, digital.THRESHOLD_DYNAMIC", "128 symbols, dynamic"
            ),
        ],
    ),
]
