// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"
#include "stock_channelizer.h"

#include <gnuradio/analog/quadrature_demod_cf.h>
#include <gnuradio/blocks/interleaved_short_to_complex.h>
#include <gnuradio/cuda/channelizer_ccf.h>
#include <gnuradio/cuda/fir_filter_blk.h>
#include <gnuradio/cuda/fm_deemph.h>
#include <gnuradio/cuda/interleaved_short_to_complex.h>
#include <gnuradio/cuda/quadrature_demod_cf.h>
#include <gnuradio/cuda/rational_resampler.h>
#include <gnuradio/filter/fir_filter_blk.h>
#include <gnuradio/filter/firdes.h>
#include <gnuradio/filter/iir_filter_ffd.h>
#include <gnuradio/filter/rational_resampler.h>

// The receiver of examples/fm_band.py.
namespace gr::cuda::bench {
namespace {

constexpr double rate = 20e6;
constexpr int stations = 100;
constexpr double channel_rate = 2 * rate / stations;
constexpr double samples_per_frame = rate / 48e3;
constexpr int iq_bytes = 2 * sizeof(int16_t);
constexpr float demod_gain = channel_rate / (2 * M_PI * 75e3);

std::vector<float> channel_taps()
{
    return filter::firdes::low_pass(
        1, rate, 100e3, 40e3, fft::window::WIN_BLACKMAN_HARRIS);
}

std::vector<float> audio_taps()
{
    return filter::firdes::low_pass(1, channel_rate, 16e3, 4e3);
}

double gpu_rate(side ends, double seconds)
{
    return samples_per_frame *
           finished_rate({ resident_noise(ends, iq_bytes),
                           interleaved_short_to_complex::make(true, false, 32768),
                           channelizer_ccf::make(stations, channel_taps(), 2),
                           quadrature_demod_cf::make(demod_gain, stations),
                           fir_filter_fff::make(5, audio_taps(), stations),
                           fm_deemph::make(channel_rate / 5, 75e-6, stations),
                           rational_resampler_fff::make(3, 5, {}, 0, stations) },
                         ends,
                         seconds);
}

double stock_rate(double seconds)
{
    const auto converter = blocks::interleaved_short_to_complex::make(true, false, 32768);
    const auto graph =
        connect_in_line({ resident_noise(side::host, iq_bytes), converter });
    const auto bank =
        add_stock_channelizer(graph, converter, stations, channel_taps(), 2);
    const double warped = std::tan(5 / (2 * channel_rate * 75e-6));
    blocks_in_line ends;
    for (int channel = 0; channel < stations; ++channel) {
        const blocks_in_line line{ analog::quadrature_demod_cf::make(demod_gain),
                                   filter::fir_filter_fff::make(5, audio_taps()),
                                   filter::iir_filter_ffd::make(
                                       { warped / (1 + warped), warped / (1 + warped) },
                                       { 1, (warped - 1) / (1 + warped) },
                                       false),
                                   filter::rational_resampler_fff::make(3, 5) };
        graph->connect(bank, channel, line.front(), 0);
        connect_in_line(line, graph);
        ends.push_back(line.back());
    }
    return samples_per_frame * finished_rate(graph, ends, side::host, seconds);
}

} // namespace

rows fm_band_rows(double seconds)
{
    const double from_host = gpu_rate(side::host, seconds) / giga;
    const auto beside = [&](double reference, const char* name) {
        return row{
            "The FM band, from host memory", from_host, "Gsps", reference / giga, name
        };
    };
    const double kernels = gpu_rate(side::device, seconds);
    const double unfused = [&] {
        const flag_setting apart("FUSE", false);
        return gpu_rate(side::device, seconds);
    }();
    return {
        { "The FM band's kernels", kernels / giga, "Gsps", unfused / giga, "unfused" },
        beside(bare_upload_bytes(seconds) / iq_bytes, "bare copy loop"),
        beside(kernels, "its kernels, on resident data"),
        beside(stock_rate(2 * seconds), "stock, on all cores")
    };
}

} // namespace gr::cuda::bench
