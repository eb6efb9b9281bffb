// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/navigator.h"

#include <algorithm>
#include <utility>

namespace gr::cuda::plot {
namespace {

part_in_view part_from(double from, double size)
{
    from = std::clamp(from, 0.0, std::max(1 - size, 0.0));
    return { from, from + size };
}

//! What is at \p fixed stays where it is.
part_in_view zoomed(const part_in_view& part, double steps, double fixed, double least)
{
    const double size = std::clamp(part.size() * std::pow(0.8, steps), least, 1.0);
    return part_from(fixed - (fixed - part.from) * size / part.size(), size);
}

} // namespace

navigator::navigator(double narrowest, double lowest)
    : d_narrowest(std::min(narrowest, 1.0)), d_lowest(std::min(lowest, 1.0))
{
}

void navigator::set_panels(const rectangle& panel, const rectangle& second)
{
    d_panel = panel;
    d_second = second;
    if (d_cursor && !panel.holds(d_cursor->x, d_cursor->y) &&
        !second.holds(d_cursor->x, d_cursor->y)) {
        d_cursor.reset();
    }
}

double navigator::across_at(int x) const
{
    return d_across.at((x - d_panel.left + 0.5) / d_panel.width);
}

double navigator::up_at(int y) const
{
    return d_up.at((d_panel.bottom() - y - 0.5) / d_panel.height);
}

void navigator::zoom(double steps)
{
    const double x = d_cursor ? across_at(d_cursor->x) : d_across.at(0.5);
    const double y = d_cursor ? up_at(d_cursor->y) : d_up.at(0.5);
    d_across = zoomed(d_across, steps, x, d_narrowest);
    d_up = zoomed(d_up, steps, y, d_lowest);
}

void navigator::drag(point to)
{
    constexpr int least_drag = 4;
    const int rise = d_lowest < 1 ? to.y - d_grip->y : 0;
    if (d_dragging ||
        std::max(std::abs(to.x - d_grip->x), std::abs(rise)) >= least_drag) {
        d_across = part_from(d_across.from + across_at(d_grip->x) - across_at(to.x),
                             d_across.size());
        d_up = part_from(d_up.from + up_at(d_grip->y) - up_at(to.y), d_up.size());
        d_grip = to;
        d_dragging = true;
    }
}

bool navigator::handle(const vulkan::input_event& event)
{
    using vulkan::input_event;
    const point pointer{ event.x, event.y };
    if (event.kind != input_event::key) {
        const bool over_panel =
            d_panel.holds(event.x, event.y) || d_second.holds(event.x, event.y);
        d_cursor = over_panel && event.kind != input_event::leave ? std::optional(pointer)
                                                                  : std::nullopt;
    }
    if (const double steps = zoom_steps(event); steps != 0) {
        zoom(steps);
    } else if (event.character == U'←' || event.character == U'→') {
        d_across =
            part_from(d_across.at(event.character == U'→' ? 0.1 : -0.1), d_across.size());
    } else if (event.character == U'0') {
        d_across = d_up = {};
    } else if (event.kind == input_event::press && d_cursor) {
        d_grip = pointer;
        d_dragging = false;
    } else if (event.kind == input_event::move && d_grip) {
        drag(pointer);
    } else if (event.kind == input_event::release) {
        return std::exchange(d_grip, std::nullopt) && !d_dragging && d_cursor;
    }
    return false;
}

} // namespace gr::cuda::plot
