# SPDX-License-Identifier: GPL-3.0-or-later
"""A real recording, from a file through the GPU to its decoded frames."""

import numpy as np
from gnuradio import blocks, cuda, gr

MODE_S_POLYNOMIAL = 0x1FFF409


def remainder(frame):
    while frame.bit_length() >= MODE_S_POLYNOMIAL.bit_length():
        frame ^= MODE_S_POLYNOMIAL << (frame.bit_length() - MODE_S_POLYNOMIAL.bit_length())
    return frame


def extended_squitters(power):
    falls = power[:-1] > power[1:]
    bits = np.lib.stride_tricks.sliding_window_view(falls[16:], 2 * 112 - 1)[:, ::2]
    starts = np.flatnonzero((bits[:, :5] == [1, 0, 0, 0, 1]).all(axis=1))
    frames = {int(start): np.packbits(bits[start]).tobytes() for start in starts}
    return {at: frame.hex() for at, frame in frames.items() if remainder(int(frame.hex(), 16)) == 0}


def test_the_recording_yields_its_165_frames(recording):
    sink = blocks.vector_sink_f()
    graph = gr.top_block()
    graph.connect(
        blocks.file_source(gr.sizeof_char, str(recording("modes1.bin"))),
        cuda.interleaved_uchar_to_complex(),
        cuda.complex_to_mag_squared(),
        sink,
    )
    graph.run()
    assert len(sink.data()) == 356_868
    frames = extended_squitters(np.array(sink.data()))
    assert len(frames) == 165
    assert min(frames.items()) == (794, "8f4d2023587f345e35837e2218b2")
