// SPDX-License-Identifier: GPL-3.0-or-later
#version 450
layout(push_constant) uniform target { vec2 canvas_size; };

// One rectangle an instance. See overlay.cc.
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 box_colour;
layout(location = 2) in int box_glyph;

layout(location = 0) out vec2 within;
layout(location = 1) flat out vec4 colour;
layout(location = 2) flat out ivec2 glyph; // its first byte in the atlas, and its width

void main()
{
    within = box.zw * vec2(gl_VertexIndex % 2, gl_VertexIndex / 2);
    gl_Position = vec4(2.0 * (box.xy + within) / canvas_size - 1.0, 0.0, 1.0);
    colour = box_colour;
    glyph = ivec2(box_glyph, box.z);
}
