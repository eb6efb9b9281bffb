# SPDX-License-Identifier: GPL-3.0-or-later
"""GNU Radio's own examples, converted and under gr_cuda_run. GR_CUDA_ALL_EXAMPLES=1 takes all."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gnuradio import gr

pytest.importorskip("gnuradio.grc.core.platform", reason="this Python has no GNU Radio Companion")
from gnuradio.cuda._moving import convert
from gnuradio.cuda._moving.companion import Refusal, is_hierarchy

FOLDER = Path(gr.prefix(), "share/gnuradio/examples")
SAMPLE = [
    "filter/polyphase_channelizer_demo.grc",
    "filter/resampler_demo.grc",
    "digital/mpsk_stage6.grc",
]
ALL = sorted(str(each.relative_to(FOLDER)) for each in FOLDER.rglob("*.grc"))
ALL = [each for each in ALL if not each.startswith("cuda/")]
HARDWARE = re.compile(r"\b(uhd|soapy|audio|iio|video_sdl)\.\w+\(|tuntap")
NETWORK = re.compile(r"\b(zeromq|network)\.\w+\(|socket|ctrlport|xmlrpc", re.IGNORECASE)
# By the reference, these give other noise, or an exact frequency where stock rounds to 32 bits.
DIFFERING = "*noise_source*", "random_uniform*", "*fading_model*", "*channel_model*", "sig_source*"
CLOCK = re.compile(r"symbol_sync|clock_sync|clock_recovery")
TAPPED = Path(__file__).with_name("tapped.py")


def run_tapped(launcher, script, folder):
    """Its status and output, and the start of each sink's input. A hang has the status None."""
    folder.mkdir()
    # In a namespace of its own, an example that uses the network can reach nothing.
    isolation = ["unshare", "-rn"] if NETWORK.search(Path(script).read_text()) else []
    try:
        done = subprocess.run(
            [*isolation, *launcher, TAPPED, script, "3"],
            cwd=folder,
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=30,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return None, "it hung", {}
    taps = dict(np.load(folder / "taps.npz")) if (folder / "taps.npz").exists() else {}
    return done.returncode, done.stdout[-2000:].decode(errors="replace"), taps


def agree(name, theirs, ours, has_clock):
    """As far as both go. The name ends with the item's size, and 4 bytes may be a float."""
    size = int(name.rpartition(":")[2])
    count = min(len(theirs), len(ours)) // 4 * 4
    if len(theirs) and not len(ours):
        return False
    if np.array_equal(theirs[:count], ours[:count]):
        return True
    theirs, ours = (each[:count].view(np.float32).astype(float) for each in (theirs, ours))
    errors = np.abs(ours - theirs) / max(np.abs(theirs).max(), 0.1)  # it may be all rounding
    # docs/loops.md: two clocks are now and then a step of their interpolator apart.
    return size % 4 == 0 and (errors.mean() <= 3e-3 if has_clock else errors.max() <= 1e-3)


@pytest.mark.parametrize("name", ALL if os.environ.get("GR_CUDA_ALL_EXAMPLES") else SAMPLE)
def test_an_example(grc_library, tmp_path, name):
    path, ours = str(FOLDER / name), str(tmp_path / "converted.grc")
    if name not in ALL:
        pytest.skip("GNU Radio's examples are not installed")
    try:
        grc_library.compile(path)
    except Refusal:
        pytest.skip("Companion cannot compile it")
    given = argparse.Namespace(input=path, output=ours, keep=(), displays=False)
    convert.convert(grc_library, given)
    grc_library.compile(ours)

    script = grc_library.compile(path)
    if is_hierarchy(grc_library.read(path)) or HARDWARE.search(Path(script).read_text()):
        return
    status, _, expected = run_tapped([sys.executable], script, tmp_path / "stock")
    if status != 0:
        pytest.skip("it compiles once converted, but it does not run as it is")
    has_clock = bool(CLOCK.search(Path(script).read_text()))

    def unlike_stock(taps):
        return {tap for tap in expected if not agree(tap, expected[tap], taps[tap], has_clock)}

    for step, kept in ("all", ()), ("most", DIFFERING):
        launcher = ["gr_cuda_run", *(f"--keep={each}" for each in kept)]
        status, output, found = run_tapped(launcher, script, tmp_path / step)
        assert status == 0, output
        if not unlike_stock(found):
            return
    again = run_tapped([sys.executable], script, tmp_path / "again")[2]
    assert unlike_stock(found) <= unlike_stock(again), output
