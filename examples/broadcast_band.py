# SPDX-License-Identifier: GPL-3.0-or-later
"""Makes a whole FM band: 50 stations, 400 kHz apart, as 20 MS/s of int16 IQ.

Station k plays a tone of 300 + 50 k Hz. fm_band.py receives it in its channel 2 k.
"""

import argparse

from gnuradio import analog, blocks, cuda, gr
from gnuradio.fft import window
from gnuradio.filter import firdes

RATE = 20e6
STATIONS = 50
STATION_RATE = RATE / STATIONS
LOUDNESS = 0.5  # which leaves room for the pre-emphasis

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recording")
parser.add_argument("--seconds", type=float, default=1, help="each takes 80 MB (default: 1)")
arguments = parser.parse_args()
if not 0 < arguments.seconds < 1e9:
    parser.error("--seconds must be above 0, and below 1e9")

# With a gain of 1, each carrier has an amplitude of 1 / STATIONS and their sum about 1 at most.
station_taps = firdes.low_pass(1, RATE, 160e3, 80e3, window.WIN_BLACKMAN_HARRIS)

graph = gr.top_block()
programmes = cuda.streams_to_vector(gr.sizeof_float, STATIONS)
carriers = cuda.vector_to_streams(gr.sizeof_gr_complex, STATIONS)
band = cuda.pfb_synthesizer_ccf(STATIONS, station_taps)
# The tones are made at the stations' rate. From a lower one, wfm_tx would leave images that are
# only 40 dB down, as the stock block does, and its pre-emphasis would raise them by 27 or more.
for station in range(STATIONS):
    tone = cuda.sig_source_f(STATION_RATE, analog.GR_SIN_WAVE, 300 + 50 * station, LOUDNESS)
    graph.connect(tone, (programmes, station))
    graph.connect((carriers, station), (band, station))
graph.connect(
    programmes,
    cuda.head(STATIONS * gr.sizeof_float, round(arguments.seconds * STATION_RATE)),
    cuda.wfm_tx(STATION_RATE, STATION_RATE, channels=STATIONS),
    carriers,
)
graph.connect(
    band,
    cuda.complex_to_interleaved_short(vector=True, scale_factor=25_000),
    blocks.file_sink(2 * gr.sizeof_short, arguments.recording),
)
graph.run()
cuda.check_errors()
