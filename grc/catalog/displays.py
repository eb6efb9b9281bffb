# SPDX-License-Identifier: GPL-3.0-or-later
"""The Vulkan sinks, which are a library and a Python module of their own."""

from .common.block import Block, Form
from .common.companion import Companion, Parameter, choice, message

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


def display(name: str, doc: str, companion: Companion) -> Block:
    return Block(
        name=name,
        ports="c>",
        signature="...",
        form=Form.DISPLAY,
        doc=doc,
        twin=None,
        differences=SEE_PAGE,
        companion=companion,
        cases=None,
    )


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
            [
                "set_frequency_range(${fc}, ${bw})",
                "set_y_axis(${ymin}, ${ymax})",
                "enable_autoscale(${autoscale or False})",
            ],
            calls_after_make=[
                "set_y_axis(${ymin}, ${ymax})",
                "enable_autoscale(${autoscale or False})",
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
