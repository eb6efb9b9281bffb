// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/navigator.h"
#include "plot/spectrum_picture.h"

namespace gr::cuda::plot {

//! Where the user is looking: the panels, zoom, pan, level range and pointer.
class spectrum_view
{
public:
    explicit spectrum_view(unsigned bins) : d_navigator(16.0 / bins) {}

    void resize(int width, int height, int text_size);
    const spectrum_layout& layout() const { return d_layout; }
    const spectrum_window& window() const { return d_window; }

    //! Where in the band, from 0 to 1, the middle of the pixels at \p x is.
    double place_of(int x) const { return d_navigator.across_at(x); }

    //! The pointer, if it is over a panel.
    std::optional<point> cursor() const { return d_navigator.cursor(); }

    //! Ends the automatic range.
    void set_levels(float bottom, float top);
    void set_automatic(bool automatic);
    bool is_automatic() const { return d_automatic; }

    //! Moves an automatic range, if the spectrum has left it or uses little of it.
    void follow(const spectrum_figures& figures);

    //! Returns whether \p event completes a click on a panel.
    bool handle(const vulkan::input_event& event);

private:
    void press_key(char32_t key);

    navigator d_navigator;
    spectrum_layout d_layout{};
    spectrum_window d_window;
    bool d_automatic = true;
    bool d_has_followed = false;
};

} // namespace gr::cuda::plot
