// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/value_range.h"

#include "runtime/arguments.h"

#include <utility>

namespace gr::cuda::plot {
namespace {

constexpr double largest_value = 1e30;
constexpr double least_span = 1e-30;
constexpr double least_relative_span = 1e-6;

} // namespace

bool value_range::take(double bottom, double top)
{
    const double largest = std::max(std::abs(bottom), std::abs(top));
    if (!(largest <= largest_value &&
          top - bottom >= std::max(least_span, largest * least_relative_span))) {
        return false;
    }
    d_bottom = static_cast<float>(bottom);
    d_top = static_cast<float>(top);
    return true;
}

void value_range::set(double bottom, double top)
{
    require(take(bottom, top),
            "min must be below max by a millionth of its size, and both within 1e30");
    d_automatic = false;
}

void value_range::set_automatic(bool automatic)
{
    d_automatic = automatic;
    d_has_followed = false;
}

void value_range::follow(dsp::extremes values)
{
    if (!d_automatic || !values.has_values()) {
        return;
    }
    const double least =
        std::clamp<double>(values.least, -largest_value / 2, largest_value / 2);
    const double most =
        std::clamp<double>(values.most, -largest_value / 2, largest_value / 2);
    const double size = std::max(std::abs(least), std::abs(most));
    const double margin =
        most > least
            ? std::max({ (most - least) / 12, size * least_relative_span, least_span })
        : size > least_span ? size / 2
                            : 1;
    if (!std::exchange(d_has_followed, true) || least < d_bottom || most > d_top ||
        2 * (most - least + 2 * margin) < d_top - d_bottom) {
        take(least - margin, most + margin);
    }
}

void value_range::press_key(char32_t key)
{
    const double tenth = (double{ d_top } - d_bottom) / 10;
    if (key == U'↑' || key == U'↓') {
        const double shift = key == U'↑' ? tenth : -tenth;
        d_automatic &= !take(d_bottom + shift, d_top + shift);
    } else if (key == U'[' || key == U']') {
        const double inward = key == U']' ? tenth : -1.25 * tenth;
        d_automatic &= !take(d_bottom + inward, d_top - inward);
    } else if (key == U'a') {
        set_automatic(!d_automatic);
    }
}

} // namespace gr::cuda::plot
