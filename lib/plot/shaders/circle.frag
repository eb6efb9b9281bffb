// SPDX-License-Identifier: GPL-3.0-or-later
#version 450
layout(location = 0) in float pixels_off_line;
layout(location = 1) flat in float half_width;
layout(location = 0) out vec4 pixel;

void main() { pixel = vec4(1.0, 1.0, 1.0, clamp(half_width + 0.5 - abs(pixels_off_line), 0.0, 1.0)); }
