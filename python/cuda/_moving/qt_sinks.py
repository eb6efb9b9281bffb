# SPDX-License-Identifier: GPL-3.0-or-later
"""The displays of ours that can stand for Qt's sinks, though they are no twins."""

from collections.abc import Mapping

DISPLAYS = {
    "qtgui_freq_sink_x": "cuda_spectrum_sink_c",
    "qtgui_waterfall_sink_x": "cuda_spectrum_sink_c",
    "qtgui_const_sink_x": "cuda_constellation_sink_c",
    "qtgui_time_sink_x": "cuda_time_sink_x",
    "qtgui_vector_sink_f": "cuda_vector_plot_sink_f",
}
SAME_IN_A_TIME_SINK = "type size srate ylabel yunit tr_level tr_delay tr_chan tr_tag"
SAME_IN_A_VECTOR_SINK = "vlen x_start x_step x_axis_label y_axis_label x_units y_units"
SAME_IN_BOTH = "nconnections autoscale ymin ymax " + " ".join(f"label{n}" for n in range(1, 11))


def display_parameters(stock_id: str, stock: Mapping[str, str]) -> dict[str, str]:
    """Raises ValueError for a sink that no display can stand for."""

    def same(names: str) -> dict[str, str]:
        return {name: stock[name] for name in names.split()}

    values = same("name comment alias affinity")
    if stock_id == "qtgui_vector_sink_f":
        return values | same(f"{SAME_IN_A_VECTOR_SINK} {SAME_IN_BOTH}")
    if stock["type"].startswith("msg"):
        raise ValueError("our displays take only streams")
    if stock_id == "qtgui_time_sink_x":
        values |= {name: stock[name].replace("qtgui", "cuda") for name in ("tr_mode", "tr_slope")}
        return values | same(f"{SAME_IN_A_TIME_SINK} {SAME_IN_BOTH}")
    if stock["type"] != "complex":
        raise ValueError("this display of ours takes only complex samples")
    if stock_id == "qtgui_const_sink_x":
        edges = dict.fromkeys(stock[name] for name in ("xmin", "xmax", "ymin", "ymax"))
        return values | {"extent": f"max(map(abs, [{', '.join(edges)}]))"}
    values |= same("fftsize fc bw")
    values["wintype"] = stock["wintype"].replace("hARRIS", "HARRIS")
    if stock_id == "qtgui_waterfall_sink_x":
        return values | {"autoscale": "False", "ymin": stock["int_min"], "ymax": stock["int_max"]}
    return values | same("autoscale ymin ymax")
