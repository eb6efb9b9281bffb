// SPDX-License-Identifier: GPL-3.0-or-later
#include "command_line.h"
#include "progress.h"

#include <gnuradio/cuda/backend.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/pi_sink.h>
#include <gnuradio/top_block.h>

#include <boost/lexical_cast.hpp>
#include <spdlog/fmt/fmt.h>

#include <cmath>

namespace {

namespace cuda = gr::cuda;
namespace po = cuda::apps::po;
using clock_type = std::chrono::steady_clock;

struct arguments {
    std::string points;
    long seed = 1;
    std::string png;
    bool headless = false;
    double frame_rate = 60;
};

uint64_t parse_points(const std::string& text)
{
    long double count = 0; // holds every 64-bit count, and reads 1e11
    if (!boost::conversion::try_lexical_convert(text, count) ||
        !(count >= 1 && count <= 1e19L) || count != std::floor(count)) {
        throw po::error("--points takes a whole number from 1 to 1e19, not '" + text +
                        "'");
    }
    return static_cast<uint64_t>(count);
}

std::string progress_of(cuda::pi_sink& sink, uint64_t goal)
{
    const auto points = static_cast<double>(sink.points());
    const auto share =
        goal == 0 ? ""
                  : fmt::format("{:3.0f}%  ", 100 * points / static_cast<double>(goal));
    return fmt::format("{}{:.3e} points  pi = {:.7f}", share, points, sink.estimate());
}

int run(const arguments& given)
{
    const bool on_gpu = cuda::backend() == "cuda";
    uint64_t goal = given.points.empty() ? 0 : parse_points(given.points);
    const bool has_display =
        getenv("DISPLAY") != nullptr || getenv("WAYLAND_DISPLAY") != nullptr;
    if (goal == 0 && (given.headless || !has_display)) {
        goal = on_gpu ? 100'000'000'000 : 100'000'000;
    }

    // Uniform noise of amplitude 1 spans ±1/√2 in each part.
    const auto noise = cuda::noise_source_c::make(gr::analog::GR_UNIFORM, 1, given.seed);
    const auto stretch = cuda::multiply_const_cc::make(std::sqrt(2.0F));
    const auto sink =
        cuda::pi_sink::make(goal, given.headless, given.png, 1120, 700, given.frame_rate);
    const auto graph = gr::make_top_block("gr_cuda_pi");
    graph->connect(noise, 0, stretch, 0);
    graph->connect(stretch, 0, sink, 0);

    cuda::apps::stop_on_signals();
    graph->start();
    const auto started = clock_type::now();
    cuda::apps::supervise(*graph, [&] { return progress_of(*sink, goal); });
    const double seconds =
        std::chrono::duration<double>(clock_type::now() - started).count();
    cuda::check_errors();

    fmt::print("pi={:.9f} points={} standard_error={:.3e} points_per_second={:.4e} "
               "frames_per_second={:.1f} backend={} zero_copy={}\n",
               sink->estimate(),
               sink->points(),
               sink->standard_error(),
               static_cast<double>(sink->points()) / seconds,
               static_cast<double>(sink->frames_drawn()) / seconds,
               cuda::backend(),
               sink->shares_memory());
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    arguments given;
    po::options_description options("options", 90);
    auto add = options.add_options();
    add("points",
        po::value(&given.points)->value_name("N"),
        "stop after N points, such as 1e9 (default: when the window is closed; with no "
        "window 1e11, or 1e8 on the CPU backend)");
    add("seed",
        po::value(&given.seed)->value_name("N"),
        "the points' seed (default 1; 0 for a random one)");
    add("png", po::value(&given.png)->value_name("FILE"), "save the last frame");
    add("headless", po::bool_switch(&given.headless), "draw offscreen, with no window");
    add("frame-rate",
        po::value(&given.frame_rate)->value_name("N"),
        "frames a second (default 60; 0 for none)");
    return cuda::apps::run_main(
        argc,
        argv,
        "gr_cuda_pi",
        "Estimates pi from random points, and draws them from the GPU's ring.\n"
        "The last line is: pi=<estimate> points=<count> [key=value ...]",
        options,
        [&] { return run(given); });
}
