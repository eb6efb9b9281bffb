#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Estimates pi on the GPU, until the window is closed or POINTS have been counted."""

import argparse

from gnuradio import analog, cuda, gr

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--points", type=int, default=0)

noise = cuda.noise_source_c(analog.GR_UNIFORM, 1.0, seed=1)
stretch = cuda.multiply_const_cc(2**0.5)  # from ±1/√2 to ±1 in each part
display = cuda.pi_sink(max_points=parser.parse_args().points)

graph = gr.top_block()
graph.connect(noise, stretch, display)
graph.run()
cuda.check_errors()
print(f"pi={display.estimate():.9f} points={display.points()}")
