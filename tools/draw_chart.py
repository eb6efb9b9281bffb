# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws the README's chart from the files that `gr_cuda_bench --json` saved. Needs Matplotlib."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

from matplotlib import pyplot, ticker

# The label, and the benchmark's group and row.
HEADLINES = [
    ("FFT of 4096", "dsp", "fft_vcc 4096"),
    ("FIR filter, 128 taps", "dsp", "FIR ccf, 128 taps"),
    ("FIR filter, 241 taps, decimating by 10", "dsp", "FIR ccf, 241 taps, decimate 10"),
    ("Channelizer, 64 channels", "dsp", "Channelizer, 64 channels, 1024 taps"),
    ("Six blocks from int16 IQ to a mean spectrum", "fusion", "int16 to a mean spectrum in dB"),
    ("The spectrum display, at 60 frames/s", "displays", "Spectrum display, from the device"),
    ("The oscilloscope, at 60 frames/s", "displays", "Time display, complex"),
    ("A Costas loop, on one stream", "loops", "costas_loop_cc(0.01, 4)"),
    ("The whole FM band, from host memory", "fm", "The FM band, from host memory"),
    ("A BPSK receiver, from host memory", "receivers", "AGC, FLL, filter, clock, Costas, Viterbi"),
]
OURS = "gr-cuda"
# The word in a reference's name that marks each peer.
PEERS = {"CuPy": "CuPy", "Stock GNU Radio": "stock"}
STYLES = {OURS: ("#2e7d32", "o"), "CuPy": ("#1565c0", "D"), "Stock GNU Radio": ("#616161", "s")}


@dataclass
class Row:
    device: str
    group: str
    name: str
    value: float
    reference_name: str
    reference: float


def rates_in(path: Path) -> list[Row]:
    run = json.loads(path.read_bytes())
    fields = "group", "name", "value", "reference_name", "reference"
    return [
        Row(run["device"], *map(row.get, fields)) for row in run["rows"] if row["unit"] == "Gsps"
    ]


def points_of(rows: list[Row], group: str, name: str) -> dict[str, float]:
    """Our lowest rate, and each peer's that any group measured under the same name."""
    named = [row for row in rows if row.name == name]
    ours = [row.value for row in named if row.group == group]
    if not ours:
        raise ValueError(f'no file has the row "{name}" of the group {group}')
    peers = {
        peer: row.reference
        for peer, word in PEERS.items()
        for row in named
        if word in row.reference_name
    }
    return {OURS: min(ours), **peers}


def draw(rows: list[Row], path: Path) -> None:
    lines = [points_of(rows, group, name) for _, group, name in HEADLINES]
    devices = {row.device for row in rows}
    if len(devices) > 1:
        raise ValueError(f"the files are from several cards: {', '.join(sorted(devices))}")
    figure, axes = pyplot.subplots(figsize=(9, 1.2 + 0.4 * len(lines)), layout="constrained")
    for series, (colour, marker) in STYLES.items():
        points = [(line[series], y) for y, line in enumerate(lines) if series in line]
        axes.scatter([x for x, _ in points], [y for _, y in points], 45, colour, marker=marker)
        for rate, y in points:
            text = f"{rate:.0f}" if rate >= 10 else f"{rate:#.2g}"
            axes.annotate(text, (rate, y), (7, -3.5), textcoords="offset points", color=colour)
    figure.legend(list(STYLES), loc="outside upper right", ncols=len(STYLES), frameon=False)
    axes.set(xscale="log", xlabel=f"10⁹ samples a second, on an {devices.pop()}")
    axes.set_yticks(range(len(lines)), [label for label, _, _ in HEADLINES])
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.margins(x=0.09)
    axes.invert_yaxis()
    axes.grid(color="#e8e8e8")
    axes.set_axisbelow(True)
    axes.tick_params(which="both", length=0)
    axes.spines[:].set_visible(False)
    figure.savefig(path, dpi=120, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, nargs="+", metavar="JSON")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "../docs/speed.png")
    given = parser.parse_args()
    try:
        draw([row for path in given.figures for row in rates_in(path)], given.output)
    except (OSError, ValueError) as cause:
        parser.error(str(cause))


if __name__ == "__main__":
    main()
