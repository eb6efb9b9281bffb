# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_run: a script or a .grc file, with its blocks on the GPU."""

import argparse
import atexit
import builtins
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from gnuradio import cuda

from . import ledger, takeover


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gr_cuda_run",
        description="Runs a Python script or a .grc file, with its stock blocks on the GPU.",
        usage="%(prog)s [--report] [--keep NAME]... FILE [its arguments]",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--report", action="store_true", help="at the end, say which blocks moved, and their speed"
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="NAME",
        help="hold back a block or a hierarchy, by its variable, id or class. * matches any text",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.command[:1] == ["--"]:
        del given.command[0]
    if not given.command:
        parser.error("FILE is missing")
    return given


def say(text: str) -> None:
    """To the process's standard error, wherever the script has pointed sys.stderr."""
    if sys.__stderr__ and not sys.__stderr__.closed:
        print(text, file=sys.__stderr__, flush=True)


def summary() -> str:
    moved, stayed = ledger.moved.total(), ledger.stayed.total()
    place = {"cpu": " to the CPU backend", "cuda": " to the GPU"}.get(takeover.backend, "")
    line = f"gr_cuda_run: {ledger.counted(moved, 'block')} moved{place}, and {stayed} stayed."
    if takeover.backend == "cpu" and moved:
        line += " With no GPU in use, the stock blocks would be quicker."
    if takeover.backend_failure:
        line += f" {takeover.backend_failure}"
    if unmatched := takeover.keep.unmatched():
        line += f" No block is named {' or '.join(unmatched)}."
    return line


def a_block_has_failed() -> bool:
    try:
        cuda.check_errors()
    except RuntimeError as failure:
        say(f"gr_cuda_run: {failure}")
        return True
    return False


def conclude(process: int, with_report: bool) -> None:
    """The last exit handler, since the script's threads and handlers may run flowgraphs too."""
    if os.getpid() != process:
        return
    if with_report:
        say(cuda.report())
    say(summary())
    if a_block_has_failed():  # too late for an exit status by any other way
        for stream in filter(None, (sys.stdout, sys.stderr)):
            if not stream.closed:
                stream.flush()
        os._exit(1)


def compiled(flowgraph: str) -> str:
    """The script that Companion makes of it, in a folder that lasts as long as this process.

    Companion runs the flowgraph's expressions, so it gets a process of its own.
    """
    folder, process = tempfile.mkdtemp(prefix="gr_cuda_run-"), os.getpid()

    @atexit.register
    def remove_folder() -> None:
        if os.getpid() == process:  # not in the script's children
            shutil.rmtree(folder, ignore_errors=True)

    module = f"{__package__}.companion"
    result = subprocess.run(
        [sys.executable, "-c", f"from {module} import main; main()", flowgraph, folder],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        sys.exit(f"gr_cuda_run: {result.stderr.strip()}")
    return result.stdout.splitlines()[-1]


def execute(path: str, source: bytes) -> None:
    """As Python runs a script. runpy would take __main__ away while its threads still run."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(
        __file__=path,
        __builtins__=builtins,
        __cached__=None,
        __annotations__={},
        __loader__=SourceFileLoader("__main__", path),
    )
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(main))
    except Exception as failure:
        own_frames = failure.__traceback__ and failure.__traceback__.tb_next
        sys.excepthook(type(failure), failure.with_traceback(own_frames), own_frames)
        sys.exit(1)


def main() -> None:
    given = options()
    path = given.command[0]
    folders = [Path(path).resolve().parent]
    if Path(path).suffix.lower() == ".grc":
        path = compiled(path)
        folders.insert(0, Path(path).parent)  # with its embedded Python blocks
    try:
        source = Path(path).read_bytes()
    except OSError as failure:
        say(f"gr_cuda_run: cannot read {path}: {failure.strerror}")
        sys.exit(2)
    cuda.accelerate(given.keep)
    atexit.register(conclude, os.getpid(), given.report)
    sys.argv = given.command
    if not getattr(sys.flags, "safe_path", False):
        sys.path[:1] = map(str, folders)
    try:
        execute(os.path.join(os.getcwd(), path), source)
    except SystemExit as ending:
        if not a_block_has_failed() or ending.code not in (0, None):
            raise
        sys.exit(1)
    if a_block_has_failed():
        sys.exit(1)
