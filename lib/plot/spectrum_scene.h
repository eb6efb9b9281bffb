// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plot/painted_scene.h"
#include "plot/spectrum_view.h"

#include <functional>

namespace gr::cuda::plot {

struct spectrum_options {
    std::string name;
    std::vector<float> window;
    double center_freq;
    double sample_rate;
    double time_span; //!< of the waterfall, at least; 0 for the whole stream
};

//! A live trace, max hold and persistence, above a waterfall.
class spectrum_scene final : public painted_scene
{
public:
    spectrum_scene(spectrum_options options, cudaStream_t stream);

    dsp::spectrum_tracker& tracker() { return d_tracker; }
    spectrum_view& view() { return d_view; }

    void on_click(std::function<void(double frequency)> act)
    {
        d_on_click = std::move(act);
    }

    //! A new frequency clears the max hold, and a new rate the waterfall too.
    void tune(double center_freq, double sample_rate);
    double center_freq() const { return d_options.center_freq; }
    double sample_rate() const { return d_options.sample_rate; }

    void advance(float kept) override;
    void measure(int width, int height) override;
    void paint(const picture& target, overlay& page) override;
    void handle(const vulkan::input_event& event) override;
    std::string help() const override;

private:
    void restart_waterfall();
    double frequency_at(double place) const;
    double seconds_per_row() const;
    unsigned rows_in_view() const;
    axis time_axis() const;
    void write_heading(axes& pen, int text, int width) const;
    void write_cursor(overlay& page, axes& pen) const;

    spectrum_options d_options;
    cudaStream_t d_stream;
    dsp::spectrum_tracker d_tracker;
    spectrum_view d_view;
    std::function<void(double)> d_on_click;

    // These stay as they are through a pause.
    dsp::spectrum_snapshot d_shown;
    double d_shown_center_freq;
    double d_shown_sample_rate;

    device_array<spectrum_figures> d_measured{ 1 };
    pinned_array<spectrum_figures> d_figures{ 1 };
    std::optional<device_array<float2>> d_columns;
    int d_column_room = 0;
};

} // namespace gr::cuda::plot
