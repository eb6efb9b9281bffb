// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

namespace gr::cuda::vulkan {

struct input_event {
    enum { key, move, leave, press, release, scroll } kind;
    char32_t character = 0; //!< in lower case; the arrow keys are arrows
    double steps = 0;       //!< of the wheel, away from the user
    int x = 0;              //!< the pointer, in pixels of the canvas
    int y = 0;
};

//! How far the wheel, or the + or − key, asks to zoom in.
inline double zoom_steps(const input_event& event)
{
    const char32_t key = event.character;
    return key == U'+' || key == U'=' ? 1 : key == U'-' ? -1 : event.steps;
}

} // namespace gr::cuda::vulkan
