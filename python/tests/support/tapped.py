# SPDX-License-Identifier: GPL-3.0-or-later
"""tapped.py SCRIPT SECONDS: runs a script from Companion, and keeps the start of each sink's input.

It ends the script as a user would, once it has enough or the time is up, and writes taps.npz.
"""

import os
import random
import runpy
import signal
import sys
import threading
import time

import numpy as np
from gnuradio import gr

TAP_BYTES = 2**16
script, seconds = sys.argv[1], float(sys.argv[2])
taps = {}


class Tap(gr.sync_block):
    def __init__(self, size):
        super().__init__("tap", [(np.uint8, size) if size > 1 else np.uint8], None)
        self.size, self.kept = size, bytearray()

    def work(self, inputs, _outputs):
        if len(self.kept) < TAP_BYTES:
            self.kept += inputs[0][: TAP_BYTES // self.size + 1].tobytes()
        return len(inputs[0])


def connect_and_tap(graph, source, sink, connect=gr.top_block.connect):
    connect(graph, source, sink)
    block = sink[0].to_basic_block()
    if block.output_signature().max_streams() == 0:
        name = next(name for name, each in vars(graph).items() if each is sink[0])
        tap = taps[f"{name}:{sink[1]}"] = Tap(block.input_signature().sizeof_stream_item(sink[1]))
        connect(graph, source, tap)


def end_in_time():
    while not callable(signal.getsignal(signal.SIGTERM)):  # the script sets it after start()
        time.sleep(0.05)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not (
        taps and all(len(tap.kept) >= TAP_BYTES for tap in taps.values())
    ):
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGTERM)


def start_and_watch(graph, *arguments, start=gr.top_block.start):
    start(graph, *arguments)
    threading.Thread(target=end_in_time, daemon=True).start()


def save():
    kept = {f"{name}:{tap.size}": bytes(tap.kept[:TAP_BYTES]) for name, tap in taps.items()}
    np.savez("taps.npz", **{name: np.frombuffer(each, np.uint8) for name, each in kept.items()})


gr.top_block.connect, gr.top_block.start = connect_and_tap, start_and_watch
os.dup2(os.pipe()[0], 0)  # "Press Enter to quit" must wait
random.seed(1)
np.random.seed(1)
sys.argv, sys.path[0] = [script], os.path.dirname(script)
try:
    runpy.run_path(script, run_name="__main__")
except SystemExit as ending:
    if ending.code:
        raise
save()
if cuda := sys.modules.get("gnuradio.cuda"):
    cuda.check_errors()
os._exit(0)  # stock Qt flowgraphs now and then crash while Python takes them apart
