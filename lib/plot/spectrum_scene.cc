// SPDX-License-Identifier: GPL-3.0-or-later
#include "plot/spectrum_scene.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace gr::cuda::plot {
namespace {

constexpr unsigned history_rows = dsp::waterfall_rows::slots;

} // namespace

spectrum_scene::spectrum_scene(spectrum_options options, cudaStream_t stream)
    : d_options(std::move(options)),
      d_stream(stream),
      d_tracker(d_options.window, stream),
      d_view(d_tracker.bins()),
      d_shown_center_freq(d_options.center_freq),
      d_shown_sample_rate(d_options.sample_rate)
{
    restart_waterfall();
}

void spectrum_scene::restart_waterfall()
{
    constexpr double most_frames_per_row = 1e15;
    const double frames = d_options.time_span * d_options.sample_rate / d_tracker.hop();
    d_tracker.history().restart(static_cast<uint64_t>(
        std::min(std::ceil(frames / history_rows), most_frames_per_row)));
}

void spectrum_scene::tune(double center_freq, double sample_rate)
{
    const bool retunes = std::exchange(d_options.center_freq, center_freq) != center_freq;
    const bool resamples =
        std::exchange(d_options.sample_rate, sample_rate) != sample_rate;
    if (retunes || resamples) {
        d_tracker.clear();
    }
    if (resamples) {
        restart_waterfall();
    }
}

void spectrum_scene::advance(float kept)
{
    d_shown = d_tracker.advance(kept);
    if (d_tracker.frames() > 0 ||
        d_shown.live == nullptr) { // else it is the old tuning's
        d_shown_center_freq = d_options.center_freq;
        d_shown_sample_rate = d_options.sample_rate;
    }
}

// Each bin is a stretch of the band, with its own frequency in the middle.
double spectrum_scene::frequency_at(double place) const
{
    const unsigned centre_bin = d_tracker.bins() / 2;
    return d_shown_center_freq +
           d_shown_sample_rate * (place - (centre_bin + 0.5) / d_tracker.bins());
}

double spectrum_scene::seconds_per_row() const
{
    const auto frames =
        static_cast<double>(std::max<uint64_t>(d_shown.waterfall.frames_per_row, 1));
    return frames * d_tracker.hop() / d_shown_sample_rate;
}

unsigned spectrum_scene::rows_in_view() const
{
    const double rows = d_options.time_span == 0
                            ? static_cast<double>(d_shown.waterfall.begun)
                            : std::ceil(d_options.time_span / seconds_per_row());
    return static_cast<unsigned>(std::clamp<double>(rows, 1, history_rows));
}

// A frame stands for the hop around its middle, which is half a hop after its start.
axis spectrum_scene::time_axis() const
{
    const double newest =
        static_cast<double>(d_shown.waterfall.begun) * seconds_per_row() +
        d_tracker.hop() / (2 * d_shown_sample_rate);
    return { newest - rows_in_view() * seconds_per_row(), newest, "s", false };
}

void spectrum_scene::measure(int width, int height)
{
    d_view.resize(width, height, text_size_for(width, height));
    if (width > d_column_room) { // the last frame is over
        d_columns.emplace(d_column_room = width);
    }
    if (d_shown.live != nullptr) {
        const rectangle& panel = d_view.layout().traces;
        const int cursor = d_view.cursor().value_or(point{}).x - panel.left;
        measure_spectrum(d_shown,
                         d_view.window(),
                         panel.width,
                         std::clamp(cursor, 0, panel.width - 1),
                         d_measured.data(),
                         d_stream);
        active_backend().copy(d_figures.data(),
                              d_measured.data(),
                              sizeof(spectrum_figures),
                              cudaMemcpyDeviceToHost,
                              d_stream);
    }
}

void spectrum_scene::paint(const picture& target, overlay& page)
{
    if (d_shown.live != nullptr) {
        d_view.follow(*d_figures.data());
    }
    const spectrum_layout& layout = d_view.layout();
    const spectrum_window& view = d_view.window();
    paint_spectrum(target,
                   layout,
                   d_shown,
                   view,
                   rows_in_view(),
                   d_columns ? d_columns->data() : nullptr,
                   d_stream);

    const int text = text_size_for(target.width, target.height);
    axes pen(page, text);
    for (const rectangle& panel :
         { layout.traces, layout.waterfall, layout.colour_bar }) {
        pen.frame(panel);
    }
    pen.across(layout.traces,
               { frequency_at(view.band.from), frequency_at(view.band.to), "Hz" });
    pen.up(layout.traces, { view.bottom, view.top, nullptr });
    pen.up(layout.colour_bar, { view.bottom, view.top, nullptr, false }, true);
    pen.write(layout.colour_bar.right() + text * 2 / 3,
              layout.colour_bar.top - text,
              dim,
              "dBFS");
    if (d_shown.live != nullptr) { // a young stream fills only the top
        axis times = time_axis();
        rectangle filled = layout.waterfall;
        if (times.from < 0) {
            filled.height =
                static_cast<int>(filled.height * times.to / (times.to - times.from));
            times.from = 0;
        }
        pen.up(filled, times);
    }
    write_heading(pen, text, target.width);
    write_cursor(page, pen);
}

void spectrum_scene::write_heading(axes& pen, int text, int width) const
{
    const rectangle& panel = d_view.layout().traces;
    const int y = panel.top - text;
    pen.write(panel.left - text * 2 / 3, y, dim, "dBFS", 1);
    int end =
        pen.write(panel.left,
                  y,
                  bright,
                  pen.shortened(d_options.name,
                                panel.width - (width > 60 * text ? 30 : 11) * text));
    if (const double spacing = d_shown_sample_rate / d_tracker.bins();
        width > 60 * text) {
        pen.write(end + (d_options.name.empty() ? 0 : text),
                  y,
                  dim,
                  fmt::format("{} bins of {}{}",
                              d_tracker.bins(),
                              with_unit(spacing, spacing, spacing / 100, "Hz"),
                              d_view.is_automatic() ? "" : " · fixed range"));
    }
    end = panel.right();
    pen.write(end, y, from_hex(hold_rgb), "— max hold", 1);
    pen.write(end - 7 * text, y, from_hex(live_rgb), "— live", 1);
}

void spectrum_scene::write_cursor(overlay& page, axes& pen) const
{
    const auto cursor = d_view.cursor();
    if (!cursor || d_shown.live == nullptr) {
        return;
    }
    const auto [x, y] = *cursor;
    const spectrum_layout& layout = d_view.layout();
    const double frequency = frequency_at(d_view.place_of(x));
    const double per_pixel = frequency_at(d_view.place_of(x + 1)) - frequency;
    std::string reading = with_unit(frequency, std::abs(frequency), per_pixel, "Hz");
    if (const rectangle& panel = layout.waterfall; panel.holds(x, y)) {
        const axis times = time_axis();
        const double step = (times.to - times.from) / panel.height;
        reading +=
            "   " +
            with_unit(times.to - step * (y - panel.top + 0.5), times.to, step, "s");
    } else {
        reading += fmt::format("   live {:.1f}   max {:.1f} dBFS",
                               d_figures.data()->live_at_cursor,
                               d_figures.data()->hold_at_cursor);
    }
    for (const rectangle& panel : { layout.traces, layout.waterfall }) {
        page.add_box(x, panel.top, 1, panel.height, faded(bright, 0.6F));
    }
    pen.read_out(x, y, layout.traces.right(), { reading });
}

void spectrum_scene::handle(const vulkan::input_event& event)
{
    if (event.character == U'r') {
        d_tracker.clear();
    } else if (d_view.handle(event)) {
        d_on_click(frequency_at(d_view.place_of(event.x)));
    }
}

std::string spectrum_scene::help() const
{
    return "wheel zoom · drag pan · 0 whole band · click tune · ↑ ↓ [ ] levels · A "
           "automatic · "
           "R clear max";
}

} // namespace gr::cuda::plot
