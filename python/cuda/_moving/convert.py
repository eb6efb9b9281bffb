# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_convert: a copy of a .grc file, with our blocks in place of the stock ones."""

import argparse
import os
import shutil
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from pathlib import Path

from . import ledger, quiet, twins
from .companion import Companion, Refusal, as_text
from .conversion import Conversion
from .crossings import crossings


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gr_cuda_convert",
        description="Writes a copy of a Companion flowgraph, with its stock blocks' GPU twins.",
        allow_abbrev=False,
    )
    parser.add_argument("input", metavar="IN.grc", help="YAML, or the XML of GNU Radio 3.7")
    parser.add_argument("output", metavar="OUT.grc", help="replaced, if it exists")
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="NAME",
        help="hold back a block, by its name or its kind's id. * matches any text",
    )
    parser.add_argument(
        "--displays",
        action="store_true",
        help="also swap Qt's time, vector, frequency, waterfall and constellation sinks for ours",
    )
    return parser.parse_args()


def check_destination(source: str, output: Path) -> None:
    with suppress(OSError):  # one of them does not exist
        if output.samefile(source):
            raise Refusal(f"the output is {source} itself: give it another name")
    if output.exists() and not output.is_file():
        raise Refusal(f"cannot write {output}: it is not an ordinary file")


def write_whole(output: Path, text: str) -> None:
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".gr_cuda_convert-") as folder:
        draft = Path(folder, output.name)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if output.exists():
            shutil.copymode(output, draft)
        draft.replace(output)


def listing(done: Conversion) -> str:
    moved = [(name, done.blocks[name].key, twin["id"]) for name, twin in done.moved.items()]
    stayed = [(name, done.blocks[name].key, why) for name, why in done.reasons.items()]
    crossing = crossings(done.design)
    text = ledger.table(("Moved", "Kind", "Twin"), sorted(moved))
    text += ledger.table(("Stayed", "Kind", "Why"), sorted(stayed))
    text += ledger.table(("From", "To", "Crosses the link"), crossing)
    return (
        f"{text}{ledger.counted(len(moved), 'block')} moved, and {len(stayed)} stayed. "
        f"Samples cross the link on {ledger.counted(len(crossing), 'connection')}."
    )


def convert(companion: Companion, given: argparse.Namespace) -> str:
    """Returns the listing."""
    output, keep = Path(os.path.realpath(given.output)), twins.KeepList(given.keep)
    try:
        check_destination(given.input, output)
        # The flowgraph's own code may print, and GNU Radio logs.
        with redirect_stdout(sys.stderr), quiet.output_as_errors():
            done = Conversion(companion, given.input, keep, given.displays)
        write_whole(output, as_text(done.result))
    except OSError as failure:
        raise Refusal(f"cannot write {given.output}: {failure.strerror}") from failure
    for warning in *done.warnings, *(f"no block is named {each}" for each in keep.unmatched()):
        print(f"gr_cuda_convert: warning: {given.input}: {warning}", file=sys.stderr)
    return listing(done)


def main() -> None:
    given = options()
    # Each twin is made once, to see that it takes its arguments. That needs no GPU.
    os.environ["GR_CONF_CUDA_BUFFER_BACKEND"] = "cpu"
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(convert(Companion(folder), given))
    except Refusal as refusal:
        sys.exit(f"gr_cuda_convert: {refusal}")
