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
        for path in (LIB / folder).rglob("*.*")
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


def test_each_assumption_names_code_and_tests_that_exist():
    files = [*LIB.rglob("qa_*.cc"), *(LIB.parent / "python/tests").rglob("qa_*.py")]
    text = " ".join(path.read_text() for path in files)
    tests = {".".join(each) for each in re.findall(r"TEST\w*\((\w+),\s*(\w+)", text)}
    tests |= set(re.findall(r"def (test_\w+)", text))
    page = (LIB.parent / "docs/scheduler.md").read_text()
    rows = re.findall(r"(?m)^\|.*\| (`.*`) \| (?:† )?(`.*`) \|$", page)
    assert len(rows) == len(re.findall(r"(?m)^\| (?!Assumption)", page))
    for code, named_tests in rows:
        for name in re.findall(r"`(.*?)`", code):
            assert (LIB / (name if "/" in name else f"buffer/{name}")).is_file()
        assert set(re.findall(r"`(.*?)`", named_tests)) <= tests


def test_blocks_and_kernels_have_the_same_families():
    kernels, blocks = ({path.name for path in (LIB / top).iterdir()} for top in ("dsp", "blocks"))
    assert kernels == blocks | {"displays", "fusion"}


def test_a_block_is_told_about_its_call():
    assert found_in(["buffer"], "block_thread")
    assert not found_in(["blocks", "sinks"], "block_thread")
