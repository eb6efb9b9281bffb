// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/palette.h"

#include <string>
#include <vector>

namespace gr::cuda::plot {

//! \p value with an SI prefix that suits \p largest, and digits enough to show \p
//! resolution.
std::string with_unit(double value, double largest, double resolution, const char* unit);

//! Likewise with no unit, and with an exponent if it would be long.
std::string plain_number(double value, double largest, double resolution);

//! The size of a scene's text, which follows the canvas.
int text_size_for(int width, int height);

//! What the two ends of an axis stand for: left and right, or bottom and top.
struct axis {
    double from;
    double to;
    const char* unit; //!< null for plain numbers
    bool has_grid = true;

    axis without_grid() const { return { from, to, unit, false }; }
};

//! Writes the frames, ticks and labels around panels.
class axes
{
public:
    axes(overlay& page, int text_size) : d_page(page), d_size(text_size) {}

    void frame(const rectangle& panel);
    void across(const rectangle& panel, const axis& scale);
    void up(const rectangle& panel, const axis& scale, bool on_the_right = false);

    //! Text whose end, middle or start (\p anchor 1, 0.5 or 0) is at \p x.
    int
    write(int x, int y, const colour& ink, const std::string& text, double anchor = 0);

    //! Writes \p lines in a box above the pointer, which ends before \p right if it can.
    void read_out(int x, int y, int right, const std::vector<std::string>& lines);

    //! As much of \p text as fits in \p width pixels.
    std::string shortened(std::string text, int width);

private:
    overlay& d_page;
    int d_size;
};

} // namespace gr::cuda::plot
