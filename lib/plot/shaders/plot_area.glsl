// SPDX-License-Identifier: GPL-3.0-or-later
// Where the square [-1, 1]² lies on the canvas, in pixels. See pi_scene.cc.
layout(push_constant) uniform plot_area {
    vec4 inside_colour;
    vec4 outside_colour;
    vec2 canvas_size;
    vec2 centre;
    float radius;
    float stroke;
};

vec4 on_canvas(vec2 point)
{
    vec2 pixel = centre + radius * vec2(point.x, -point.y);
    return vec4(2.0 * pixel / canvas_size - 1.0, 0.0, 1.0);
}
