# SPDX-License-Identifier: GPL-3.0-or-later
"""The displays of ours that can stand for Qt's sinks, though they are no twins."""

from collections.abc import Mapping

DISPLAYS = {
    "qtgui_freq_sink_x": "cuda_spectrum_sink_c",
    "qtgui_waterfall_sink_x": "cuda_spectrum_sink_c",
    "qtgui_const_sink_x": "cuda_constellation_sink_c",
}


def display_parameters(stock_id: str, stock: Mapping[str, str]) -> dict[str, str]:
    """Raises ValueError for a sink that no display can stand for."""
    if stock["type"] != "complex":
        raise ValueError("our displays take only streams of complex samples")
    values = {name: stock[name] for name in ("name", "comment", "alias", "affinity")}
    if stock_id == "qtgui_const_sink_x":
        edges = dict.fromkeys(stock[name] for name in ("xmin", "xmax", "ymin", "ymax"))
        return values | {"extent": f"max(map(abs, [{', '.join(edges)}]))"}
    values |= {name: stock[name] for name in ("fftsize", "fc", "bw")}
    values["wintype"] = stock["wintype"].replace("hARRIS", "HARRIS")
    if stock_id == "qtgui_waterfall_sink_x":
        return values | {"autoscale": "False", "ymin": stock["int_min"], "ymax": stock["int_max"]}
    return values | {name: stock[name] for name in ("autoscale", "ymin", "ymax")}
