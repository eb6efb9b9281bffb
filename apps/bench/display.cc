// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"

#include <gnuradio/cuda/constellation_sink_c.h>
#include <gnuradio/cuda/image_sink_f.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/pi_sink.h>
#include <gnuradio/cuda/spectrum_sink_c.h>
#include <gnuradio/cuda/time_sink.h>
#include <gnuradio/cuda/vector_plot_sink_f.h>

#include <cmath>

namespace gr::cuda::bench {
namespace {

struct pi_rates {
    double gigapoints;
    double frames;
};

pi_rates measure_pi(double frame_rate, double seconds)
{
    const auto sink = pi_sink::make(0, true, "", 1120, 700, frame_rate);
    // points_inside() returns when the points counted before it are finished.
    const auto finished_gigapoints = [&] {
        const uint64_t points = sink->points();
        sink->points_inside();
        return static_cast<double>(points) / 1e9;
    };
    pi_rates rates{};
    while_running({ noise_source_c::make(analog::GR_UNIFORM, 1, 1),
                    multiply_const_cc::make(std::sqrt(2.0F)),
                    sink },
                  seconds / 4,
                  [&] {
                      const uint64_t frames = sink->frames_drawn();
                      const auto start = clock::now();
                      rates.gigapoints = growth_of(finished_gigapoints, 2 * seconds);
                      rates.frames = static_cast<double>(sink->frames_drawn() - frames) /
                                     seconds_since(start);
                  });
    return rates;
}

void add_display_rows(rows& figures,
                      const std::string& name,
                      const std::shared_ptr<display_sink>& sink,
                      side source,
                      double seconds,
                      int item_samples = 1)
{
    const bool from_host = source == side::host;
    const int item_size = sink->input_signature()->sizeof_stream_item(0);
    const double ceiling =
        (from_host ? bare_upload_bytes(seconds) : bare_memory_bytes(seconds)) /
        item_size * item_samples;
    while_running({ resident_noise(source, item_size), sink }, seconds / 2, [&] {
        const uint64_t frames = sink->frames_drawn();
        const auto start = clock::now();
        const double rate =
            item_samples * growth_of([&] { return sink->samples(); }, 2 * seconds);
        const auto drawn = static_cast<double>(sink->frames_drawn() - frames);
        figures.push_back({ name,
                            rate / giga,
                            "Gsps",
                            ceiling / giga,
                            from_host ? "bare copy loop" : "memory bandwidth" });
        figures.push_back({ "  its frames",
                            drawn / seconds_since(start),
                            "frames/s",
                            60,
                            "asked for" });
    });
}

} // namespace

rows display_rows(double seconds)
{
    const auto spectrum = [] {
        return spectrum_sink_c::make(
            4096, fft::window::WIN_BLACKMAN_HARRIS, 0, 1e9, "", 10, true, 1920, 1080);
    };
    rows figures;
    add_display_rows(
        figures, "Spectrum display, from the device", spectrum(), side::device, seconds);
    add_display_rows(
        figures, "Spectrum display, from the host", spectrum(), side::host, seconds);
    add_display_rows(figures,
                     "Constellation display, from the device",
                     constellation_sink_c::make(2, "", true),
                     side::device,
                     seconds);
    const auto add_scope = [&](const std::string& name, const auto& scope, int mode) {
        scope->set_trigger_mode(mode);
        add_display_rows(figures, name, scope, side::device, seconds);
    };
    const auto complex_scope = [] {
        return time_sink_c::make(1024, 1e9, "", 1, true, 1920, 1080);
    };
    add_scope("Time display, complex", complex_scope(), TRIG_MODE_FREE);
    add_scope("Time display, complex, on a level", complex_scope(), TRIG_MODE_NORM);
    add_scope(
        "Time display, float", time_sink_f::make(1024, 1e9, "", 1, true), TRIG_MODE_FREE);
    add_scope("Eye diagram of 16 floats",
              time_sink_f::make(16, 1e9, "", 1, true),
              TRIG_MODE_FREE);
    add_display_rows(figures,
                     "Vector display of 4096",
                     vector_plot_sink_f::make(4096, 0, 1, "", "", "", 1, true),
                     side::device,
                     seconds,
                     4096);
    add_display_rows(figures,
                     "Image display of 512 x 512",
                     image_sink_f::make(512, 512, "", true),
                     side::device,
                     seconds,
                     512 * 512);
    return figures;
}

rows pi_rows(double seconds)
{
    constexpr double frame_rate = 60;
    const pi_rates drawing = measure_pi(frame_rate, seconds);
    return {
        { "PI visualizer",
          drawing.gigapoints,
          "Gpoints/s",
          measure_pi(0, seconds).gigapoints,
          "without drawing" },
        { "PI visualizer, frames", drawing.frames, "frames/s", frame_rate, "asked for" }
    };
}

} // namespace gr::cuda::bench
