# SPDX-License-Identifier: GPL-3.0-or-later
"""gr_cuda_run: a script or a .grc file, with its blocks on the GPU.

GNU Radio reads its settings as it loads, and a script may make them first. So this file is a
program by itself, which imports nothing of GNU Radio, or of this package, before the script does.
"""

import argparse
import atexit
import builtins
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

PACKAGE = "gnuradio.cuda._moving"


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


class ImportWatch:
    """A finder that calls `then` once, when gnuradio.gr has been imported.

    It waits until no thread is inside one of GNU Radio's modules, since `then` needs them whole.
    """

    def __init__(self, then: Callable[[], None]) -> None:
        self._then: Callable[[], None] | None = then
        self._running: set[str] = set()
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (self._then and name.startswith("gnuradio.")):
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, SourceFileLoader):  # which serves this module alone
            vars(spec.loader)["exec_module"] = self._execute
        return spec

    def _execute(self, module: ModuleType) -> None:
        name, loader = module.__name__, vars(module)["__loader__"]
        del loader.exec_module
        self._running.add(name)
        try:
            loader.exec_module(module)
        finally:
            self._running.discard(name)
        if self._then and not self._running and "gnuradio.gr" in sys.modules:
            then, self._then = self._then, None
            parent, _, child = name.rpartition(".")
            setattr(sys.modules[parent], child, sys.modules[name])  # as the import is about to
            then()


class Acceleration:
    """It begins when the script imports GNU Radio."""

    def __init__(self, keep: list[str]) -> None:
        self._keep, self._process = keep, os.getpid()
        self._own_path = sys.path[1:]
        self._cuda: ModuleType | None = None
        self._summary: Callable[[bool], str] = lambda _: (
            "gr_cuda_run: 0 blocks moved, and 0 stayed."
        )
        if "gnuradio.gr" in sys.modules:  # by a sitecustomize
            self._begin()
        else:
            ImportWatch(self._begin)

    def _begin(self) -> None:
        scripts_path = sys.path
        sys.path = self._own_path + scripts_path  # a script may well be named array.py
        try:
            cuda = import_module("gnuradio.cuda")
            cuda.accelerate(self._keep)
            self._cuda, self._summary = cuda, import_module(f"{PACKAGE}.summary").text
        except ImportError as failure:
            say(f"gr_cuda_run: gr-cuda cannot load beside the script's GNU Radio: {failure}")
        finally:
            sys.path = scripts_path

    def a_block_has_failed(self) -> bool:
        try:
            if self._cuda:
                self._cuda.check_errors()
        except RuntimeError as failure:
            say(f"gr_cuda_run: {failure}")
            return True
        return False

    def conclude(self, with_report: bool) -> None:
        """The last exit handler, as the script's threads and handlers may run flowgraphs too."""
        if os.getpid() != self._process:
            return
        say(self._summary(with_report))
        if self.a_block_has_failed():  # too late for an exit status by any other way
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

    module = f"{PACKAGE}.companion"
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


def run() -> None:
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
    acceleration = Acceleration(given.keep)
    atexit.register(acceleration.conclude, given.report)
    sys.argv = given.command
    if not getattr(sys.flags, "safe_path", False):
        sys.path[:1] = map(str, folders)
    try:
        execute(os.path.join(os.getcwd(), path), source)
    except SystemExit as ending:
        if not acceleration.a_block_has_failed() or ending.code not in (0, None):
            raise
        sys.exit(1)
    if acceleration.a_block_has_failed():
        sys.exit(1)


if __name__ == "__main__":
    run()
