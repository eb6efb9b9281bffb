# SPDX-License-Identifier: GPL-3.0-or-later
"""The Vulkan sinks, which are a library and a Python module of their own."""

from .common.block import Block, Form
from .common.companion import Companion, Parameter, choice, count, message, port

NAME = Parameter("name", "Name", "string", '""')
WINDOWS = "Blackman-Harris", "Hamming", "Hann", "Blackman", "Rectangular", "Kaiser", "Flattop"
UNLESS_AUTOSCALED = "${ 'all' if autoscale else 'part' }"
SEE_PAGE = "See [Displays](displays.md)."


def headless(hide: str | None) -> Parameter:
    return Parameter("headless", "Headless", "bool", False, hide)


def size_and_rate(width: int, height: int) -> list[Parameter]:
    return [
        Parameter("width", "Width", "int", width, "part", "64 <= width <= 8192"),
        Parameter("height", "Height", "int", height, "part", "64 <= height <= 8192"),
        Parameter("frame_rate", "Frame Rate", "real", 60, "part", "0 <= frame_rate <= 1000"),
    ]


def display(name: str, doc: str, companion: Companion, types: str = "") -> Block:
    return Block(
        name=name,
        types=types,
        ports="c>",
        signature="...",
        form=Form.DISPLAY,
        doc=doc,
        twin=None,
        differences=SEE_PAGE,
        companion=companion,
        cases=None,
    )


def text(id: str, label: str, default: str = "") -> Parameter:
    return Parameter(id, label, "string", f'"{default}"', "part")


def range_setter(method: str, low: str, high: str) -> str:
    """A new range turns the automatic one off, so one callback must set both."""
    return (
        f"{method}(${{{low}}}, ${{{high}}}); self.${{id}}.enable_autoscale(${{autoscale or False}})"
    )


def on_the_block(*setters: str) -> list[str]:
    """Companion would add this itself, but not to a callback that has "self." anywhere."""
    return [f"self.${{id}}.{each}" for each in setters]


def line_labels(traces: str) -> list[Parameter]:
    return [
        Parameter(
            f"label{n}",
            f"Line {n} Label",
            "string",
            '""',
            f"${{ 'part' if {n} <= {traces} else 'all' }}",
        )
        for n in range(1, 11)
    ]


def cell_axis(letter: str) -> list[Parameter]:
    return [
        Parameter(f"{letter}_start", f"{letter.upper()} Start", "real", 0, "part"),
        Parameter(
            f"{letter}_step", f"{letter.upper()} Step", "real", 1, "part", f"{letter}_step != 0"
        ),
    ]


def axis_title(letter: str) -> list[Parameter]:
    return [
        text(f"{letter}_axis_label", f"{letter.upper()} Label"),
        text(f"{letter}_units", f"{letter.upper()} Unit"),
    ]


def value_range(label: str, low: str, high: str, autoscale: bool) -> list[Parameter]:
    return [
        Parameter("autoscale", "Autoscale", "bool", autoscale, "part"),
        Parameter(low, f"{label} Min", "real", -1, UNLESS_AUTOSCALED, f"{low} < {high}"),
        Parameter(high, f"{label} Max", "real", 1, UNLESS_AUTOSCALED),
    ]


def chart(
    label: str, parameters: list[Parameter], arguments: str, setters: list[str], **inputs: object
) -> Companion:
    """Its `setters` are called once it is made, and whenever their variables change."""
    return Companion(
        label,
        "Instrumentation",
        [NAME, *parameters, headless("part"), *size_and_rate(1280, 720)],
        arguments + ", ${headless or False}, ${width}, ${height}, ${frame_rate}",
        on_the_block(*setters),
        calls_after_make=setters,
        inputs=[port() | inputs],
    )


def trigger_menu(id: str, label: str, prefix: str, labels: dict[str, str]) -> Parameter:
    options = [f"cuda.TRIG_{prefix}_{each}" for each in labels]
    return Parameter(id, label, "enum", None, "part", "", options, list(labels.values()))


TRACES = "(2 if type == 'complex' else 1) * nconnections"
CONNECTIONS = count("nconnections", "Number of Inputs", 1, "part")
MODES = {"FREE": "Free", "AUTO": "Auto", "NORM": "Normal", "TAG": "Tag"}

SET_LABELS = "set_line_labels([" + ", ".join(f"${{label{n}}}" for n in range(1, 11)) + "])"

CHARTS = [
    display(
        "time_sink_{}",
        "A phosphor oscilloscope that draws every sweep.\n\n"
        "With a sweep as long as a symbol or two, which need not be a whole number of samples, it\n"
        "is an eye diagram. The trigger's delay is in seconds, and a complex input is two of its\n"
        "channels. Closing the window ends the flowgraph.",
        chart(
            "Time Sink",
            [
                Parameter("size", "Samples a Sweep", "real", 1024, check="2 <= size <= 2**20"),
                Parameter("srate", "Sample Rate", "real", "samp_rate", check="srate > 0"),
                CONNECTIONS.checking(f"0 < {TRACES} <= 10"),
                text("ylabel", "Y Label", "Amplitude"),
                text("yunit", "Y Unit"),
                *value_range("Y", "ymin", "ymax", autoscale=False),
                trigger_menu("tr_mode", "Trigger Mode", "MODE", MODES),
                trigger_menu("tr_slope", "Trigger Slope", "SLOPE", {"POS": "Up", "NEG": "Down"}),
                Parameter("tr_level", "Trigger Level", "real", 0, "part"),
                Parameter("tr_delay", "Trigger Delay", "real", 0, "part"),
                Parameter(
                    "tr_chan", "Trigger Channel", "int", 0, "part", f"0 <= tr_chan < {TRACES}"
                ),
                text("tr_tag", "Trigger Tag Key"),
                *line_labels(TRACES),
            ],
            "${size}, ${srate}, ${name}, ${nconnections}",
            [
                "set_samp_rate(${srate})",
                "set_y_label(${ylabel}, ${yunit})",
                "set_trigger_mode(${tr_mode}, ${tr_slope}, ${tr_level}, ${tr_delay}, ${tr_chan}, "
                "${tr_tag})",
                SET_LABELS,
                range_setter("set_y_axis", "ymin", "ymax"),
            ],
            multiplicity="${ nconnections }",
        ),
        types="c f",
    ),
    display(
        "vector_plot_sink_f",
        "Plots vectors, with a running average and a max hold of every one.\n\n"
        "The average is the weight of each new vector: with 1 it shows the newest. Closing the\n"
        "window ends the flowgraph.",
        chart(
            "Vector Sink",
            [
                Parameter("vlen", "Vector Length", "int", 1024, check="0 < vlen <= 2**20"),
                CONNECTIONS.checking("0 < nconnections <= 10"),
                Parameter("average", "Average", "real", 1, check="0 < average <= 1"),
                *cell_axis("x"),
                *axis_title("x"),
                *axis_title("y"),
                *value_range("Y", "ymin", "ymax", autoscale=True),
                *line_labels("nconnections"),
            ],
            '${vlen}, ${x_start}, ${x_step}, "", "", ${name}, ${nconnections}',
            [
                "set_vec_average(${average})",
                "set_x_axis(${x_start}, ${x_step})",
                "set_x_label(${x_axis_label}, ${x_units})",
                "set_y_label(${y_axis_label}, ${y_units})",
                SET_LABELS,
                range_setter("set_y_axis", "ymin", "ymax"),
            ],
            dtype="float",
            multiplicity="${ nconnections }",
        ),
    ),
    display(
        "image_sink_f",
        "Shows matrices in colours, beside a colour bar.\n\n"
        "An item is a matrix in row-major order, whose first row is at the bottom. A frame has\n"
        "each cell's peak since the last. Closing the window ends the flowgraph.",
        chart(
            "Image Sink",
            [
                count("rows", "Rows", 64).checking("0 < rows <= 2**16 and rows * columns <= 2**24"),
                count("columns", "Columns", 64).checking("0 < columns <= 2**16"),
                *cell_axis("x"),
                *axis_title("x"),
                *cell_axis("y"),
                *axis_title("y"),
                text("z_label", "Intensity Label"),
                text("z_units", "Intensity Unit"),
                *value_range("Intensity", "zmin", "zmax", autoscale=True),
            ],
            "${rows}, ${columns}, ${name}",
            [
                "set_x_axis(${x_start}, ${x_step})",
                "set_y_axis(${y_start}, ${y_step})",
                "set_x_label(${x_axis_label}, ${x_units})",
                "set_y_label(${y_axis_label}, ${y_units})",
                "set_intensity_label(${z_label}, ${z_units})",
                range_setter("set_intensity_range", "zmin", "zmax"),
            ],
            dtype="float",
            vlen="${ rows * columns }",
        ),
    ),
]

BLOCKS = [
    display(
        "spectrum_sink_c",
        "A spectrum with max hold and persistence, above a waterfall.\n\n"
        "Every sample is transformed. The bandwidth is the sample rate. A click sends the\n"
        "frequency from the freq port; that message or an rx_freq tag retunes the axis. The\n"
        "waterfall's span is in seconds, and 0 keeps the whole stream. Closing the window ends\n"
        "the flowgraph.",
        Companion(
            "Spectrum Sink",
            "Instrumentation",
            [
                NAME,
                Parameter("fftsize", "FFT Size", "int", 4096, check="64 <= fftsize <= 2**20"),
                choice(
                    "wintype",
                    "Window Type",
                    "window.WIN_BLACKMAN_HARRIS",
                    {f"window.WIN_{each.upper().replace('-', '_')}": each for each in WINDOWS},
                    hide="part",
                ),
                Parameter("fc", "Center Frequency (Hz)", "real", 0),
                Parameter("bw", "Bandwidth (Hz)", "real", "samp_rate", check="bw > 0"),
                Parameter("time_span", "Waterfall Span (s)", "real", 10, check="time_span >= 0"),
                Parameter("autoscale", "Autoscale", "bool", True, "part"),
                Parameter("ymin", "Y Min", "real", -120, UNLESS_AUTOSCALED, "ymin < ymax"),
                Parameter("ymax", "Y Max", "real", 0, UNLESS_AUTOSCALED),
                headless("part"),
                *size_and_rate(1280, 720),
            ],
            "${fftsize}, ${wintype}, ${fc}, ${bw}, ${name}, ${time_span}, ${headless or False}, "
            "${width}, ${height}, ${frame_rate}",
            on_the_block(
                "set_frequency_range(${fc}, ${bw})", range_setter("set_y_axis", "ymin", "ymax")
            ),
            calls_after_make=[
                range_setter("set_y_axis", "ymin", "ymax"),
            ],
            message_inputs=[message("freq")],
            message_outputs=[message("freq")],
            imports="from gnuradio.fft import window",
        ),
    ),
    display(
        "constellation_sink_c",
        "A fading density plot of every sample.\n\n"
        "Each axis runs from -extent to extent. Closing the window ends the flowgraph.",
        Companion(
            "Constellation Sink",
            "Instrumentation",
            [
                NAME,
                Parameter("extent", "Extent", "real", 2, check="extent > 0"),
                headless("part"),
                *size_and_rate(720, 720),
            ],
            "${extent}, ${name}, ${headless or False}, ${width}, ${height}, ${frame_rate}",
            ["set_extent(${extent})"],
        ),
    ),
    *CHARTS,
    display(
        "pi_sink",
        "Estimates pi from points in the square from -1-1j to 1+1j, and draws the newest.\n\n"
        "Closing the window, or reaching the most points (0: no limit), ends the flowgraph. The\n"
        "last frame is saved as a PNG file, if one is given. The estimate port sends a dict of\n"
        "pi, standard_error and points.",
        Companion(
            "PI Sink",
            "Instrumentation",
            [
                Parameter("max_points", "Max Points", "int", 0, check="max_points >= 0"),
                headless(None),
                Parameter(
                    "png_path", "PNG File", "file_save", "", "${ 'none' if png_path else 'part' }"
                ),
                *size_and_rate(1120, 700),
            ],
            "${max_points}, ${headless or False}, ${png_path}, ${width}, ${height}, ${frame_rate}",
            message_outputs=[message("estimate")],
        ),
    ),
]
