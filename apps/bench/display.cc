// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"

#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/pi_sink.h>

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

} // namespace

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
