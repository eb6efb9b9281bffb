// SPDX-License-Identifier: GPL-3.0-or-later
#version 450
#extension GL_GOOGLE_include_directive : require
#include "plot_area.glsl"

layout(location = 0) in vec2 point;
layout(location = 0) flat out vec4 colour;

void main()
{
    bool in_square = abs(point.x) <= 1.0 && abs(point.y) <= 1.0; // not so for NaN
    gl_Position = in_square ? on_canvas(point) : vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = stroke;
    colour = dot(point, point) <= 1.0 ? inside_colour : outside_colour;
}
