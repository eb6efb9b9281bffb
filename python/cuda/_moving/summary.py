# SPDX-License-Identifier: GPL-3.0-or-later
"""What gr_cuda_run has to say of a script that has imported GNU Radio."""

from gnuradio import cuda

from . import ledger, takeover


def text(with_report: bool) -> str:
    moved, stayed = ledger.moved.total(), ledger.stayed.total()
    place = {"cpu": " to the CPU backend", "cuda": " to the GPU"}.get(takeover.backend, "")
    line = f"gr_cuda_run: {ledger.counted(moved, 'block')} moved{place}, and {stayed} stayed."
    if takeover.backend == "cpu" and moved:
        line += " With no GPU in use, the stock blocks would be quicker."
    if takeover.backend_failure:
        line += f" {takeover.backend_failure}"
    if unmatched := takeover.keep.unmatched():
        line += f" No block is named {' or '.join(unmatched)}."
    return f"{cuda.report()}\n{line}" if with_report else line
