// SPDX-License-Identifier: GPL-3.0-or-later
#version 450
#extension GL_GOOGLE_include_directive : require
#include "plot_area.glsl"

// A strip of 2 * 256 + 2 vertices around the unit circle, with a pixel to spare for the fade.
layout(location = 0) out float pixels_off_line;
layout(location = 1) flat out float half_width;

void main()
{
    float angle = float(gl_VertexIndex / 2) * (6.28318530718 / 256.0);
    half_width = max(0.4 * stroke, 0.75);
    pixels_off_line = (gl_VertexIndex % 2 == 0 ? -1.0 : 1.0) * (half_width + 1.0);
    gl_Position = on_canvas((1.0 + pixels_off_line / radius) * vec2(cos(angle), sin(angle)));
}
