// SPDX-License-Identifier: GPL-3.0-or-later
#version 450
layout(binding = 0) readonly buffer atlas { uint coverage_bytes[]; };

layout(location = 0) in vec2 within;
layout(location = 1) flat in vec4 colour;
layout(location = 2) flat in ivec2 glyph;
layout(location = 0) out vec4 pixel;

void main()
{
    pixel = colour;
    if (glyph.x >= 0) {
        int byte = glyph.x + int(within.y) * glyph.y + int(within.x);
        pixel.a *= unpackUnorm4x8(coverage_bytes[byte / 4])[byte % 4];
    }
}
