# SPDX-License-Identifier: GPL-3.0-or-later
"""Counts, with ncu, the fp64 instructions in the kernels of the table's cases and the displays.

A GeForce runs fp64 at 1/64 of the rate at which it issues instructions. So fp64 cannot bound a
kernel in which 64 times their count is less than the count of all. The status is 1 if it could.
"""

import csv
import subprocess
import sys
from collections import Counter, defaultdict

from cases import CASES
from catalog.common.values import KINDS, random_values
from gnuradio import cuda, gr
from streams import item_size

ALL, FP64 = "smsp__inst_executed.sum", "smsp__inst_executed_pipe_fp64.sum"
STREAM_BYTES = 2**21
DISPLAYS = "spectrum_sink_c", "constellation_sink_c", "pi_sink", "time_sink_c"
DISPLAYS += "vector_plot_sink_f", "image_sink_f"


def feed(graph, block, port, letter):
    size = item_size(block.input_signature(), port)
    values = random_values(letter, (4096 // size + 1) * size // KINDS[letter]().itemsize)
    source = cuda.vector_source_b(values.view("B").tolist(), True, size)
    graph.connect(source, cuda.head(size, STREAM_BYTES // size + 1), (block, port))


def run_block(block, ports):
    graph = gr.top_block()
    inputs, outputs = ports.split(">")
    for port, letter in enumerate(inputs):
        feed(graph, block, port, letter)
    for port in range(len(outputs)):
        size = item_size(block.output_signature(), port)
        graph.connect((block, port), cuda.head(size, STREAM_BYTES), cuda.null_sink(size))
    graph.run()
    cuda.check_errors()


def run_cases():
    for case in CASES:
        run_block(getattr(cuda, case.name)(**case.arguments), case.ports)


def run_display(name):
    sink = getattr(cuda, name)(headless=True)
    run_block(sink, "f>" if name.endswith("_f") else "c>")
    sink.frame()


def count_by_kernel(job, counts):
    """Adds the first four launches of each kernel that `job` runs."""
    options = ["--csv", "--metrics", f"{ALL},{FP64}", "--kernel-id", ":::^[1-4]$"]
    options += ["--kernel-name-base", "demangled", "--clock-control", "none"]
    options += ["--nvtx", "--nvtx-exclude", "cuFFT plan/"]  # made once, with tables in fp64
    command = ["ncu", *options, sys.executable, "-X", "faulthandler", __file__, job]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    lines = result.stdout.splitlines()
    for row in csv.DictReader(line for line in lines if line.startswith('"')):
        value = float(row["Metric Value"].replace(",", ""))
        counts[row["Kernel Name"]][row["Metric Name"]] += value
    if result.returncode != 0:
        print(f"FAILED: {job}", *(line for line in lines if line.startswith("==")), sep="\n")
    return result.returncode == 0


def main():
    counts = defaultdict(Counter)
    jobs = ["cases", *(name for name in DISPLAYS if hasattr(cuda, name))]
    finished = [count_by_kernel(job, counts) for job in jobs]
    loads = {name: 64 * count[FP64] / count[ALL] for name, count in counts.items()}
    for name in sorted(filter(loads.get, loads), key=loads.get):
        print(f"{loads[name]:6.2f} = 64 x {counts[name][FP64]:.0f} / {counts[name][ALL]:.0f}", name)
    print(f"{list(loads.values()).count(0)} of {len(loads)} kernels ran no fp64")
    return int(max(loads.values()) >= 1 or not all(finished))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit(main())
    elif sys.argv[1] in DISPLAYS:
        run_display(sys.argv[1])
    else:
        run_cases()
