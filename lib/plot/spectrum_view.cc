// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/spectrum_view.h"

#include <algorithm>
#include <utility>

namespace gr::cuda::plot {

void spectrum_view::resize(int width, int height, int text_size)
{
    const int left = std::min(6 * text_size, width / 4);
    const int across = std::max(width - left - 6 * text_size, 1);
    const int top = 3 * text_size;
    const int gap = text_size * 5 / 2;
    const int room = std::max(height - top - gap - text_size * 5 / 2, 4);
    d_layout.traces = { left, top, across, room * 9 / 20 };
    const int lower = d_layout.traces.bottom() + gap;
    d_layout.waterfall = { left, lower, across, room - d_layout.traces.height };
    d_layout.colour_bar = {
        left + across + text_size, lower, text_size, d_layout.waterfall.height
    };
}

double spectrum_view::place_of(int x) const
{
    const rectangle& panel = d_layout.traces;
    return d_window.left +
           (d_window.right - d_window.left) * (x - panel.left + 0.5) / panel.width;
}

void spectrum_view::set_levels(float bottom, float top)
{
    d_window.bottom = bottom;
    d_window.top = top;
    d_automatic = false;
}

void spectrum_view::set_automatic(bool automatic)
{
    d_automatic = automatic;
    d_has_followed = false;
}

void spectrum_view::follow(const spectrum_figures& figures)
{
    constexpr float step = 10;
    constexpr float widest = 140;
    constexpr float narrowest = 40;
    if (!d_automatic) {
        return;
    }
    const float top = std::ceil(std::max(figures.peak + 3, -160.0F) / step) * step;
    const float bottom = std::clamp(
        std::floor((figures.floor - 8) / step) * step, top - widest, top - narrowest);
    if (!std::exchange(d_has_followed, true) || top > d_window.top ||
        top < d_window.top - step || std::abs(bottom - d_window.bottom) > step) {
        d_window.bottom = bottom;
        d_window.top = top;
    }
}

void spectrum_view::show_band(double left, double width)
{
    d_window.left = std::clamp(left, 0.0, 1 - width);
    d_window.right = d_window.left + width;
}

void spectrum_view::press_key(char32_t key)
{
    const auto [left, right, bottom, top] = d_window;
    if (key == U'←' || key == U'→') {
        show_band(left + (right - left) * (key == U'→' ? 0.1 : -0.1), right - left);
    } else if (key == U'↑' || key == U'↓') {
        const float shift = key == U'↑' ? 10 : -10;
        set_levels(bottom + shift, top + shift);
    } else if (key == U'[' || (key == U']' && top - bottom > 10)) {
        set_levels(bottom + (key == U']' ? 10.0F : -10.0F), top);
    } else if (key == U'a') {
        set_automatic(!d_automatic);
    } else if (key == U'0') {
        show_band(0, 1);
    }
}

bool spectrum_view::handle(const vulkan::input_event& event)
{
    using vulkan::input_event;
    constexpr int least_drag = 4;
    constexpr double fewest_bins = 16;
    const double width = d_window.right - d_window.left;
    if (event.kind == input_event::key) {
        press_key(event.character);
    } else {
        const bool over_panel = d_layout.traces.holds(event.x, event.y) ||
                                d_layout.waterfall.holds(event.x, event.y);
        d_cursor = over_panel && event.kind != input_event::leave
                       ? std::optional(point{ event.x, event.y })
                       : std::nullopt;
    }
    if (const double steps = zoom_steps(event); steps != 0) {
        const double fixed = d_cursor ? place_of(d_cursor->x) : d_window.left + width / 2;
        const double next =
            std::clamp(width * std::pow(0.8, steps), fewest_bins / d_bins, 1.0);
        show_band(fixed - (fixed - d_window.left) * next / width, next);
    } else if (event.kind == input_event::press && d_cursor) {
        d_grip = event.x;
        d_dragging = false;
    } else if (event.kind == input_event::move && d_grip &&
               (d_dragging || std::abs(event.x - *d_grip) >= least_drag)) {
        show_band(d_window.left + place_of(*d_grip) - place_of(event.x), width);
        d_grip = event.x;
        d_dragging = true;
    } else if (event.kind == input_event::release) {
        return std::exchange(d_grip, std::nullopt) && !d_dragging && d_cursor;
    }
    return false;
}

} // namespace gr::cuda::plot
