// SPDX-License-Identifier: GPL-3.0-or-later
#include "../python.h"
#include "harness.h"
#include "row.h"
#include "stock_channelizer.h"

#include "dsp/sources/noise.h"
#include "dsp/spectra/fft_plan.h"
#include "memory/ring.h"
#include "runtime/allocation.h"
#include "runtime/check.h"
#include "runtime/stream.h"

#include <gnuradio/analog/quadrature_demod_cf.h>
#include <gnuradio/blocks/complex_to_mag_squared.h>
#include <gnuradio/blocks/integrate.h>
#include <gnuradio/blocks/nlog10_ff.h>
#include <gnuradio/blocks/streams_to_vector.h>
#include <gnuradio/cuda/channelizer_ccf.h>
#include <gnuradio/cuda/fft_v.h>
#include <gnuradio/cuda/fir_filter_blk.h>
#include <gnuradio/cuda/freq_xlating_fir_filter.h>
#include <gnuradio/cuda/power_spectrum.h>
#include <gnuradio/cuda/quadrature_demod_cf.h>
#include <gnuradio/cuda/rational_resampler.h>
#include <gnuradio/fft/fft_v.h>
#include <gnuradio/fft/window.h>
#include <gnuradio/filter/fft_filter_ccf.h>
#include <gnuradio/filter/fir_filter_blk.h>
#include <gnuradio/filter/freq_xlating_fir_filter.h>
#include <gnuradio/filter/rational_resampler.h>

#include <cstdio>
#include <iostream>
#include <random>

namespace gr::cuda::bench {
namespace {

constexpr int bins = 4096;
constexpr int averages = 16;
constexpr int channels = 64;

std::vector<float> taps(size_t count)
{
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [random = std::minstd_rand()]() mutable {
        return std::normal_distribution<float>()(random);
    });
    return values;
}

std::vector<float> window() { return gr::fft::window::hann(bins); }

int input_size(const basic_block_sptr& block)
{
    return block->input_signature()->sizeof_stream_item(0);
}

double rate_of(blocks_in_line line, side where, double seconds)
{
    line.insert(line.begin(), resident_noise(where, input_size(line.front())));
    return finished_rate(line, where, seconds);
}

double stock_channelizer_rate(double seconds)
{
    const auto graph = make_top_block("bench");
    const auto bank =
        add_stock_channelizer(graph, resident_noise(side::host), channels, taps(1024), 1);
    const auto join = blocks::streams_to_vector::make(sizeof(gr_complex), channels);
    for (int channel = 0; channel < channels; ++channel) {
        graph->connect(bank, channel, join, channel);
    }
    return finished_rate(graph, { join }, side::host, seconds);
}

struct job {
    std::string name;
    std::string cupy_name;
    double samples_per_output;
    std::function<basic_block_sptr()> make;
    std::function<blocks_in_line()>
        make_stock; //!< none for the channelizer, which is no line

    row beside(double reference, const std::string& reference_name, double seconds) const
    {
        const double rate =
            rate_of({ make() }, side::device, seconds) * samples_per_output;
        return { name, rate / giga, "Gsps", reference / giga, reference_name };
    }
};

std::vector<job> jobs()
{
    using line = blocks_in_line;
    using forward_fft = fft_v<gr_complex, true>;
    using stock_fft = gr::fft::fft_v<gr_complex, true>;
    return {
        { "fft_vcc 4096",
          "fft",
          bins,
          [] { return forward_fft::make(bins, {}); },
          [] { return line{ stock_fft::make(bins, {}) }; } },
        { "fft_vcc 4096, window and shift",
          "windowed fft",
          bins,
          [] { return forward_fft::make(bins, window(), true); },
          [] { return line{ stock_fft::make(bins, window(), true) }; } },
        { "FIR ccf, 128 taps",
          "short fir",
          1,
          [] { return fir_filter_ccf::make(1, taps(128)); },
          [] { return line{ filter::fft_filter_ccf::make(1, taps(128)) }; } },
        { "FIR ccf, 4096 taps",
          "long fir",
          1,
          [] { return fir_filter_ccf::make(1, taps(4096)); },
          [] { return line{ filter::fft_filter_ccf::make(1, taps(4096)) }; } },
        { "FIR ccf, 241 taps, decimate 10",
          "decimate",
          10,
          [] { return fir_filter_ccf::make(10, taps(241)); },
          [] { return line{ filter::fir_filter_ccf::make(10, taps(241)) }; } },
        { "Translating FIR ccf, 241 taps, decimate 10",
          "translate",
          10,
          [] { return freq_xlating_fir_filter_ccf::make(10, taps(241), 0.123, 1); },
          [] {
              return line{ filter::freq_xlating_fir_filter_ccf::make(
                  10, taps(241), 0.123, 1) };
          } },
        { "Resample 3/5, 241 taps",
          "resample",
          5.0 / 3,
          [] { return rational_resampler_ccf::make(3, 5, taps(241)); },
          [] { return line{ filter::rational_resampler_ccf::make(3, 5, taps(241)) }; } },
        { "Channelizer, 64 channels, 1024 taps",
          "channelize",
          channels,
          [] { return channelizer_ccf::make(channels, taps(1024)); },
          nullptr },
        { "quadrature_demod_cf",
          "demodulate",
          1,
          [] { return quadrature_demod_cf::make(1); },
          [] { return line{ analog::quadrature_demod_cf::make(1) }; } },
        { "power_spectrum 4096, 16 averages",
          "spectrum",
          bins * averages,
          [] { return power_spectrum::make(bins, window(), 0, averages); },
          [] {
              return line{ stock_fft::make(bins, window(), true),
                           blocks::complex_to_mag_squared::make(bins),
                           blocks::integrate_ff::make(averages, bins),
                           blocks::nlog10_ff::make(10, bins) };
          } },
    };
}

// At the block's usual batch, which is just under half a ring, and on as much memory.
double bare_fft_rate(double seconds)
{
    const size_t points = preferred_ring_sizes().device_bytes / sizeof(float2);
    const unsigned batch = dsp::fft_plan::whole_batch((points / bins - 1) / 2);
    const device_array<float2> in(points);
    const device_array<float2> out(points);
    const auto plan = dsp::fft_plan::make(bins, true);
    stream queue;
    dsp::generate(
        { dsp::distribution::uniform, 1, 1 }, 0, in.data(), points, queue.get());
    size_t first = 0;
    const auto step = [&] {
        first = points / 2 - first;
        plan->run(in.data() + first, out.data() + first, batch, queue.get());
    };
    return bare_rate(
               step, [&] { queue.synchronize(); }, seconds) *
           batch * bins;
}

} // namespace

rows dsp_rows(double seconds)
{
    const double bandwidth = bare_memory_bytes(seconds);
    rows figures{ jobs().front().beside(bare_fft_rate(seconds), "bare FFT", seconds) };
    for (const job& each : jobs()) {
        const double output_bytes =
            each.make()->output_signature()->sizeof_stream_item(0);
        const double bytes = sizeof(gr_complex) + output_bytes / each.samples_per_output;
        figures.push_back(each.beside(bandwidth / bytes, "memory bandwidth", seconds));
    }
    constexpr int many_bins = 65536;
    const job long_spectrum{
        "power_spectrum 65536, 16 averages",
        "",
        many_bins * averages,
        [] {
            return power_spectrum::make(
                many_bins, gr::fft::window::hann(many_bins), 0, averages);
        },
        nullptr
    };
    figures.push_back(long_spectrum.beside(
        bandwidth / (sizeof(gr_complex) + 4.0 / averages), "memory bandwidth", seconds));
    return figures;
}

rows stock_dsp_rows(double seconds)
{
    rows figures;
    for (const job& each : jobs()) {
        const double outputs = each.make_stock
                                   ? rate_of(each.make_stock(), side::host, seconds)
                                   : stock_channelizer_rate(seconds);
        const double stock = outputs * each.samples_per_output;
        const double from_host = rate_of({ each.make() }, side::host, seconds);
        figures.push_back(each.beside(stock, "stock", seconds));
        figures.push_back({ "  from and to host memory",
                            from_host * each.samples_per_output / giga,
                            "Gsps",
                            stock / giga,
                            "stock" });
    }
    return figures;
}

rows cupy_rows(double seconds)
{
    const char* script =
#include "timing.inc"

#include "cupy_peers.inc"
        ;
    const auto rates =
        active_backend().is_gpu() ? apps::run_python(script) : nlohmann::json();
    if (rates.empty()) {
        std::cerr
            << "There are no CuPy figures: they take a GPU, and a python3 with CuPy.\n";
        return {};
    }
    rows figures;
    for (const job& each : jobs()) {
        figures.push_back(each.beside(rates.at(each.cupy_name), "CuPy", seconds));
    }
    return figures;
}

} // namespace gr::cuda::bench
