// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/displays/extremes.h"

namespace gr::cuda::plot {

//! The values that a chart's height, or its colours, span.
class value_range
{
public:
    explicit value_range(bool automatic) : d_automatic(automatic) {}

    float bottom() const { return d_bottom; }
    float top() const { return d_top; }

    //! Ends the automatic range. Throws unless floats can tell the ends apart.
    void set(double bottom, double top);
    void set_automatic(bool automatic);
    bool is_automatic() const { return d_automatic; }

    //! Moves an automatic range, if the values have left it or use little of it.
    void follow(dsp::extremes values);

    void press_key(char32_t key);

private:
    bool take(double bottom, double top);

    float d_bottom = -1;
    float d_top = 1;
    bool d_automatic;
    bool d_has_followed = false;
};

} // namespace gr::cuda::plot
