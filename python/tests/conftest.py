# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures. The tests run from any folder: files outside it are named by the environment."""

import faulthandler
import os
import subprocess
import sys
from pathlib import Path

import pytest
from gnuradio import cuda


@pytest.fixture(autouse=True)
def watchdog():
    """Ends a test that hangs, and fails one that leaves a block's failure unchecked."""

    def allow(seconds):
        faulthandler.dump_traceback_later(seconds, exit=True, file=sys.__stderr__)

    allow(180)
    yield allow
    faulthandler.cancel_dump_traceback_later()
    cuda.check_errors()


@pytest.fixture
def recording():
    def find(name):
        path = Path(os.environ.get("GR_CUDA_RECORDINGS", "")) / name
        if not path.is_file():
            pytest.skip(f"{name} is not in the folder GR_CUDA_RECORDINGS")
        return path

    return find


@pytest.fixture
def smallest_rings(monkeypatch):
    monkeypatch.setenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES", "0")


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """One for all tests, since Companion takes seconds to fill its cache of blocks there."""
    home = Path(os.environ.get("GR_CUDA_TEST_HOME") or tmp_path_factory.getbasetemp() / "home")
    home.mkdir(exist_ok=True)
    return str(home)


@pytest.fixture
def companion_home(shared_home, monkeypatch):
    monkeypatch.setenv("HOME", shared_home)


@pytest.fixture(scope="module")
def grc_library(shared_home, tmp_path_factory):
    """Companion's, as gr_cuda_convert uses it. It compiles into one folder."""
    from gnuradio.cuda._moving.companion import Companion

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", shared_home)
        yield Companion(str(tmp_path_factory.mktemp("compiled")))


@pytest.fixture
def examples():
    return Path(os.environ["GR_CUDA_EXAMPLES"])


@pytest.fixture
def run(tmp_path):
    """Runs a command with no display. A variable that is given as None is unset."""

    def run_command(*command, status=0, **variables):
        no_display = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "XDG_RUNTIME_DIR": tmp_path}
        environment = {**os.environ, **no_display, **variables}
        result = subprocess.run(
            command,
            env={name: str(value) for name, value in environment.items() if value is not None},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )
        assert result.returncode == status, result.stdout
        assert "Validation" not in result.stdout, result.stdout
        return result.stdout

    return run_command


@pytest.fixture
def displays():
    if not hasattr(cuda, "pi_sink"):
        pytest.skip("built without the displays")


def pytest_collection_modifyitems(items):
    """GR_CUDA_SHARD=2/4 keeps the third of every four tests."""
    index, count = map(int, os.environ.get("GR_CUDA_SHARD", "0/1").split("/"))
    items[:] = items[index::count]
