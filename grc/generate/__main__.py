# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes what the build needs into a folder, or brings the reference page up to date."""

import argparse
from pathlib import Path

from . import benchmarks, bindings, companion, reference, twins


def write_folder(folder: Path, files: dict[str, str]) -> None:
    """Leaves a file alone if it is right already, so that nothing is rebuilt for it."""
    wanted = {folder / name: text.encode() for name, text in files.items()}
    for path in {*folder.glob("*/*")} - wanted.keys():
        path.unlink()
    for path, data in wanted.items():
        if not path.exists() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--build", type=Path, metavar="FOLDER")
    job.add_argument("--reference", type=Path, metavar="PAGE")
    given = parser.parse_args()
    if given.reference:
        page = reference.updated(given.reference.read_text("utf-8"))
        given.reference.write_text(page, "utf-8")
    else:
        files = benchmarks.files() | bindings.files() | companion.files() | twins.files()
        write_folder(given.build / "generated", files)


main()
