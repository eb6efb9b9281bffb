// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/picture.h"
#include "vulkan/input_event.h"

#include <optional>

namespace gr::cuda::plot {

struct point {
    int x;
    int y;
};

//! Where the user is looking in a plot: zoom, pan and pointer.
class navigator
{
public:
    //! It zooms in to these shares of the width and the height.
    explicit navigator(double narrowest, double lowest = 1);

    //! The pointer works over \p second too, which has the same columns.
    void set_panels(const rectangle& panel, const rectangle& second = {});
    const rectangle& panel() const { return d_panel; }

    const part_in_view& across() const { return d_across; }
    const part_in_view& up() const { return d_up; }

    //! Where in the whole, from 0 to 1, the middle of these pixels is.
    double across_at(int x) const;
    double up_at(int y) const;

    //! The pointer, if it is over a panel.
    std::optional<point> cursor() const { return d_cursor; }

    //! Returns whether \p event completes a click on a panel.
    bool handle(const vulkan::input_event& event);

private:
    void zoom(double steps);
    void drag(point to);

    double d_narrowest;
    double d_lowest;
    rectangle d_panel{};
    rectangle d_second{};
    part_in_view d_across;
    part_in_view d_up;
    std::optional<point> d_cursor;
    std::optional<point> d_grip; //!< where the button went down, or the drag has come to
    bool d_dragging = false;
};

} // namespace gr::cuda::plot
