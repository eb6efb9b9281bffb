// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/axes.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace gr::cuda::plot {
namespace {

constexpr colour grid_line = faded(dim, 0.2F);

int decimals_for(double resolution)
{
    return std::clamp(static_cast<int>(std::ceil(-std::log10(resolution) - 1e-6)), 0, 12);
}

struct tick {
    double share; //!< of the way along the axis
    std::string label;
};

// At 1, 2 or 5 times a power of ten, and no more than \p most.
std::vector<tick> ticks_of(const axis& scale, double most)
{
    const double span = scale.to - scale.from;
    const double least_step = std::abs(span) / std::clamp(most, 1.0, 12.0);
    const double largest = std::max(std::abs(scale.from), std::abs(scale.to));
    if (!(least_step > largest * 1e-14)) {
        return {};
    }
    double step = std::pow(10, std::floor(std::log10(least_step)));
    step *= least_step <= step       ? 1
            : least_step <= 2 * step ? 2
            : least_step <= 5 * step ? 5
                                     : 10;
    std::vector<tick> ticks;
    const auto [least, greatest] = std::minmax(scale.from, scale.to);
    for (auto count = std::llround(std::ceil(least / step - 1e-9));; ++count) {
        const double value = static_cast<double>(count) * step;
        if (value > greatest + step * 1e-9) {
            return ticks;
        }
        ticks.push_back({ (value - scale.from) / span,
                          scale.unit != nullptr
                              ? with_unit(value, largest, step, scale.unit)
                              : plain_number(value, largest, step) });
    }
}

} // namespace

std::string with_unit(double value, double largest, double resolution, const char* unit)
{
    constexpr std::array prefixes{ "n", "µ", "m", "", "k", "M", "G" };
    const int most = std::string_view(unit) == "s" ? 0 : 3;
    const int thousands =
        largest > 0
            ? std::clamp(static_cast<int>(std::floor(std::log10(largest) / 3)), -3, most)
            : 0;
    const double scale = std::pow(1000, thousands);
    return fmt::format("{:.{}f} {}{}",
                       value / scale,
                       decimals_for(resolution / scale),
                       prefixes.at(thousands + 3),
                       unit);
}

std::string plain_number(double value, double largest, double resolution)
{
    if (largest < 1e7 && largest >= 1e-4) {
        return fmt::format("{:.{}f}", value, decimals_for(resolution));
    }
    return fmt::format("{:.{}g}", value, decimals_for(resolution / largest) + 1);
}

int text_size_for(int width, int height)
{
    return std::clamp(std::min(width / 80, height / 48), 11, 40);
}

int axes::write(int x, int y, const colour& ink, const std::string& text, double anchor)
{
    return d_page.add_text(x - static_cast<int>(anchor * d_page.text_width(d_size, text)),
                           y,
                           d_size,
                           ink,
                           text);
}

void axes::read_out(int x, int y, int right, const std::vector<std::string>& lines)
{
    int width = 0;
    for (const std::string& line : lines) {
        width = std::max(width, d_page.text_width(d_size, line) + d_size);
    }
    const int pitch = d_size * 3 / 2;
    const int height = static_cast<int>(lines.size()) * pitch + d_size / 4;
    const int left =
        std::max(x + d_size + width < right ? x + d_size : x - d_size - width, 0);
    const int top = std::max(y - d_size / 4 - height, 0);
    d_page.add_box(left, top, width, height, faded(background, 0.9F));
    int baseline = top - d_size / 4;
    for (const std::string& line : lines) {
        write(left + d_size / 2, baseline += pitch, bright, line);
    }
}

std::string axes::shortened(std::string text, int width)
{
    const char* ending = "";
    for (; !text.empty() && d_page.text_width(d_size, text) > width; ending = "…") {
        text.resize(text.size() * 9 / 10); // the overlay skips a torn character
    }
    return text + ending;
}

void axes::frame(const rectangle& panel)
{
    for (const int y : { panel.top - 1, panel.bottom() }) {
        d_page.add_box(panel.left - 1, y, panel.width + 2, 1, grid);
    }
    for (const int x : { panel.left - 1, panel.right() }) {
        d_page.add_box(x, panel.top, 1, panel.height, grid);
    }
}

void axes::across(const rectangle& panel, const axis& scale)
{
    auto ticks = ticks_of(scale, panel.width / (4.0 * d_size));
    if (!ticks.empty()) { // again, now that the labels' length is known
        const int widest = std::max(d_page.text_width(d_size, ticks.front().label),
                                    d_page.text_width(d_size, ticks.back().label));
        ticks = ticks_of(scale, panel.width / (widest + 1.2 * d_size));
    }
    for (const auto& [share, label] : ticks) {
        const int x =
            panel.left + std::min(static_cast<int>(share * panel.width), panel.width - 1);
        if (scale.has_grid) {
            d_page.add_box(x, panel.top, 1, panel.height, grid_line);
        }
        d_page.add_box(x, panel.bottom() + 1, 1, d_size / 3, dim);
        write(x, panel.bottom() + d_size * 3 / 2, dim, label, 0.5);
    }
}

void axes::up(const rectangle& panel, const axis& scale, bool on_the_right)
{
    const int mark = d_size / 3;
    for (const auto& [share, label] : ticks_of(scale, panel.height / (2.2 * d_size))) {
        const int y = panel.top + std::min(static_cast<int>((1 - share) * panel.height),
                                           panel.height - 1);
        if (scale.has_grid) {
            d_page.add_box(panel.left, y, panel.width, 1, grid_line);
        }
        d_page.add_box(
            on_the_right ? panel.right() + 1 : panel.left - 1 - mark, y, mark, 1, dim);
        write(on_the_right ? panel.right() + 2 * mark : panel.left - 2 * mark,
              y + d_size * 3 / 8,
              dim,
              label,
              on_the_right ? 0 : 1);
    }
}

} // namespace gr::cuda::plot
