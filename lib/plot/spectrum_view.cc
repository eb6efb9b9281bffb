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
    d_navigator.set_panels(d_layout.traces, d_layout.waterfall);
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

void spectrum_view::press_key(char32_t key)
{
    const auto [band, bottom, top] = d_window;
    if (key == U'↑' || key == U'↓') {
        const float shift = key == U'↑' ? 10 : -10;
        set_levels(bottom + shift, top + shift);
    } else if (key == U'[' || (key == U']' && top - bottom > 10)) {
        set_levels(bottom + (key == U']' ? 10.0F : -10.0F), top);
    } else if (key == U'a') {
        set_automatic(!d_automatic);
    }
}

bool spectrum_view::handle(const vulkan::input_event& event)
{
    press_key(event.character);
    const bool clicks = d_navigator.handle(event);
    d_window.band = d_navigator.across();
    return clicks;
}

} // namespace gr::cuda::plot
