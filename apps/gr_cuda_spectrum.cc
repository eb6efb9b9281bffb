// SPDX-License-Identifier: GPL-3.0-or-later
#include "command_line.h"
#include "progress.h"

#include "plot/png.h"
#include "runtime/check.h"

#include <gnuradio/cuda/recording_source.h>
#include <gnuradio/cuda/spectrum_sink_c.h>
#include <gnuradio/cuda/tag_gate.h>
#include <gnuradio/cuda/throttle.h>

#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast.hpp>
#include <spdlog/fmt/fmt.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace gr::cuda::apps {
namespace {

namespace fs = std::filesystem;

struct arguments {
    std::string file;
    std::string format;
    std::string rate;
    std::string center;
    int fft_size = 4096;
    bool headless = false;
    std::string png;
    std::string csv;
};

//! Reads 2M, 2e6 and 2000000. A refusal names \p option.
double parse_hertz(const std::string& text, const char* option)
{
    const std::map<char, double> prefixes{
        { 'k', 1e3 }, { 'K', 1e3 }, { 'M', 1e6 }, { 'G', 1e9 }
    };
    std::string number = boost::trim_copy(text);
    if (boost::iends_with(number, "hz")) {
        number.resize(number.size() - 2);
    }
    double scale = 1;
    if (!number.empty() && prefixes.count(number.back()) != 0) {
        scale = prefixes.at(number.back());
        number.pop_back();
    }
    double value = 0;
    if (!boost::conversion::try_lexical_convert(boost::trim_copy(number), value) ||
        !std::isfinite(value * scale)) {
        throw po::error(std::string(option) +
                        " takes hertz, as 2M, 2e6 or 2000000, not '" + text + "'");
    }
    return value * scale;
}

recording_source::sptr source_for(const arguments& given)
{
    const auto hertz = [](const std::string& text, const char* option) {
        return text.empty() ? std::nullopt : std::optional(parse_hertz(text, option));
    };
    const std::optional<double> rate = hertz(given.rate, "--rate");
    if (rate.value_or(1) <= 0) {
        throw po::error("--rate must be above 0");
    }
    try {
        return recording_source::make(
            given.file, given.format, rate, hertz(given.center, "--center"));
    } catch (const std::invalid_argument& cause) {
        throw po::error(boost::replace_first_copy(
            std::string(cause.what()), "give a format", "give --format"));
    }
}

std::string progress_bar(uint64_t done, uint64_t length)
{
    constexpr size_t width = 30;
    std::string count = fmt::format("{:.3g} samples", static_cast<double>(done));
    if (length == 0) {
        return count;
    }
    const double share =
        std::min(1.0, static_cast<double>(done) / static_cast<double>(length));
    return fmt::format("[{:<{}}] {:3.0f}%  {}",
                       std::string(std::lround(share * width), '#'),
                       width,
                       100 * share,
                       count);
}

void write_csv(spectrum_sink_c& sink, double rate, const std::string& path)
{
    const std::vector<float> means = sink.mean_spectrum();
    const std::vector<float> peaks = sink.max_hold();
    const auto bins = static_cast<int>(means.size());
    const double center = sink.center_freq();
    std::ofstream file(path);
    file << "frequency_hz,mean_dbfs,peak_dbfs\n";
    for (int bin = 0, from_centre = -bins / 2; bin < bins; ++bin, ++from_centre) {
        file << fmt::format("{},{:.3f},{:.3f}\n",
                            center + rate * from_centre / bins,
                            means[bin],
                            peaks[bin]);
    }
    if (!file.flush()) {
        throw_errno("Writing " + path);
    }
}

void check_outputs(const arguments& given)
{
    for (const std::string& path : { given.png, given.csv }) {
        std::error_code absent;
        if (fs::equivalent(path, given.file, absent) ||
            boost::icontains(fs::path(path).extension().string(), "sigmf")) {
            throw po::error(path + " is the recording itself, or named as one");
        }
        if (!path.empty()) {
            plot::require_writable(path);
        }
    }
    if (!given.png.empty() && given.png == given.csv) {
        throw po::error("--png and --csv name the same file");
    }
}

void warn_of_what_is_not_shown(const recording_source& source)
{
    if (source.sample_rate() == 0) {
        std::cerr << "warning: the sample rate is unknown, so the axes assume 1M; give "
                     "--rate\n";
    }
    if (source.channels() > 1) {
        std::cerr << "warning: this is the first of " << source.channels()
                  << " channels\n";
    }
}

int run(const arguments& given)
{
    if (given.file.empty()) {
        throw po::error("name a recording, or - for the standard input");
    }
    if (given.fft_size < 64 || given.fft_size > 1 << 20) {
        throw po::error("--fft-size must be from 64 to 1048576");
    }
    const auto log = logging::singleton().default_backend();
    log->set_level(std::max(log->level(), log_level::info));
    check_outputs(given);
    const auto source = source_for(given);
    warn_of_what_is_not_shown(*source);
    const double center = source->center_freq();
    const double rate = source->sample_rate() > 0 ? source->sample_rate() : 1e6;
    const uint64_t length = source->length();

    const bool is_live = length == 0 && !given.headless && given.png.empty();
    const auto sink =
        spectrum_sink_c::make(given.fft_size,
                              fft::window::WIN_BLACKMAN_HARRIS,
                              center,
                              rate,
                              given.file == "-" ? "" : fs::path(given.file).filename(),
                              is_live ? 10 : 0,
                              given.headless,
                              1280,
                              720,
                              given.headless ? 0 : 60);
    if (!sink->has_open_window() && given.png.empty() && given.csv.empty()) {
        throw po::error("with no window, give --png or --csv");
    }
    const auto graph = make_top_block("gr_cuda_spectrum");
    // A retune would move the axis under all that has been added up.
    basic_block_sptr last = tag_gate::make(sizeof(gr_complex));
    graph->connect(source, 0, last, 0);
    if (sink->has_open_window() && length > 0) {
        const auto pace = throttle::make(sizeof(gr_complex), rate);
        graph->connect(std::exchange(last, pace), 0, pace, 0);
    }
    graph->connect(last, 0, sink, 0);

    stop_on_signals();
    graph->start();
    supervise(*graph, [&] { return progress_bar(sink->samples(), length); });
    check_errors();
    if (source->center_freq() != center) {
        std::cerr << "warning: the recording changes frequency; the axis is that of its "
                     "start\n";
    }
    if (sink->samples() == 0) {
        throw error(fmt::format(
            "{} gave fewer samples than --fft-size ({})", given.file, given.fft_size));
    }
    sink->set_paused(false);
    if (!given.png.empty()) {
        sink->save_png(given.png);
    }
    if (!given.csv.empty()) {
        write_csv(*sink, rate, given.csv);
    }
    while (sink->has_open_window() && !interrupted) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        check_errors();
    }
    return 0;
}

} // namespace
} // namespace gr::cuda::apps

int main(int argc, char** argv)
{
    using namespace gr::cuda::apps;
    arguments given;
    po::options_description options("options", 90);
    auto add = options.add_options();
    add("file",
        po::value(&given.file)->value_name("FILE"),
        "the recording, or - for the standard input");
    add("format",
        po::value(&given.format)->value_name("NAME"),
        "cf32, cs16, cs8, cu8, wav or a SigMF datatype (default: by the name, or SigMF "
        "metadata)");
    add("rate",
        po::value(&given.rate)->value_name("HZ"),
        "the sample rate, such as 2M or 2e6");
    add("center",
        po::value(&given.center)->value_name("HZ"),
        "the centre frequency, such as 1090M");
    add("fft-size",
        po::value(&given.fft_size)->value_name("N"),
        "64 to 1048576 bins (default 4096)");
    add("headless",
        po::bool_switch(&given.headless),
        "go through it at full speed, with no window");
    add("png",
        po::value(&given.png)->value_name("FILE"),
        "save the whole recording as one waterfall");
    add("csv",
        po::value(&given.csv)->value_name("FILE"),
        "save each bin's frequency, mean and peak dBFS");
    return run_main(
        argc,
        argv,
        "gr_cuda_spectrum",
        "Shows the spectrum and waterfall of an IQ recording, from every sample.",
        options,
        [&] { return run(given); },
        "file");
}
