# SPDX-License-Identifier: GPL-3.0-or-later
"""The folder rules of docs/architecture.md, read from its table."""

import re
from pathlib import Path

LIB = Path(__file__).parent
TABLE = re.findall(
    r"^\| `(\w+)/` \|.*\|(.*)\|$", (LIB.parent / "docs/architecture.md").read_text(), re.MULTILINE
)
USES = {folder: {folder, *re.findall(r"\w+", uses)} for folder, uses in TABLE[1:]}
SCHEDULER = r"#include <gnuradio/(cuda/)?(\w*block\w*|\w*buffer\w*|sync_\w+|io_signature)\.h>"


def found_in(folders, pattern):
    sources = [
        path
        for folder in folders
        for path in (LIB / folder).glob("*.*")
        if not path.name.startswith("qa_")
    ]
    assert sources
    return {
        f"{path.relative_to(LIB)}: {match[0]}"
        for path in sources
        for match in re.finditer(pattern, path.read_text())
    }


def test_the_table_has_every_folder():
    assert set(USES) == {path.name for path in LIB.iterdir() if path.is_dir()} - {"__pycache__"}


def test_a_folder_includes_only_what_it_may_use():
    for folder in USES.keys() - {"testing"}:
        assert not found_in([folder], rf'#include "(?!({"|".join(USES[folder])})/).*/.*"')


def test_only_three_folders_know_the_scheduler():
    assert found_in(["buffer"], SCHEDULER)
    assert not found_in(USES.keys() - {"buffer", "blocks", "sinks", "testing"}, SCHEDULER)


def test_the_buffer_and_the_blocks_do_not_ask_for_the_backend():
    question = r"is_gpu\(|\bbackend\(\)|cpu_backend\.h|cuda_backend\.h"
    assert found_in(["memory"], question)
    assert not found_in(["buffer", "blocks"], question)


def test_public_headers_include_no_private_one():
    assert not found_in(["../include/gnuradio/cuda"], '#include ".*"')
