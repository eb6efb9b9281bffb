// SPDX-License-Identifier: GPL-3.0-or-later
#include "harness.h"
#include "row.h"

#include <gnuradio/cuda/complex_to_mag_squared.h>
#include <gnuradio/cuda/fft_v.h>
#include <gnuradio/cuda/fir_filter_blk.h>
#include <gnuradio/cuda/integrate.h>
#include <gnuradio/cuda/interleaved_short_to_complex.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/multiply_const_v.h>
#include <gnuradio/cuda/nlog10_ff.h>
#include <gnuradio/cuda/null_sink.h>
#include <gnuradio/cuda/rotator_cc.h>
#include <gnuradio/cuda/stream_to_vector.h>
#include <gnuradio/fft/window.h>

#include <array>
#include <thread>

namespace gr::cuda::bench {
namespace {

constexpr int fused_bins = 4096;
constexpr gr_complex turn{ 0.6F, 0.8F };

struct fused_line {
    std::string name;
    double samples_per_output;
    double bytes; //!< for each sample, that must come in and go out
    std::function<blocks_in_line()> make;

    double rate(double seconds) const
    {
        blocks_in_line line = make();
        line.insert(
            line.begin(),
            resident_noise(side::device,
                           line.front()->input_signature()->sizeof_stream_item(0)));
        return samples_per_output * finished_rate(line, side::device, seconds) / giga;
    }
};

basic_block_sptr from_shorts()
{
    return interleaved_short_to_complex::make(true, false, 32768);
}
basic_block_sptr in_frames()
{
    return stream_to_vector::make(sizeof(gr_complex), fused_bins);
}

blocks_in_line gains_from(const basic_block_sptr& first)
{
    blocks_in_line line{ first };
    std::generate_n(
        std::back_inserter(line), 7, [] { return multiply_const_cc::make(turn); });
    return line;
}

std::vector<fused_line> fused_lines()
{
    return {
        { "Eight gains",
          1,
          16,
          [] { return gains_from(multiply_const_cc::make(turn)); } },
        { "int16 to a mean spectrum in dB",
          16 * fused_bins,
          4.25,
          [] {
              return blocks_in_line{
                  from_shorts(),
                  in_frames(),
                  fft_v<gr_complex, true>::make(
                      fused_bins, gr::fft::window::hann(fused_bins), true),
                  complex_to_mag_squared::make(fused_bins),
                  integrate_ff::make(16, fused_bins),
                  nlog10_ff::make(10, fused_bins)
              };
          } },
        { "int16 to a channel's level in dB",
          10,
          4.4,
          [] {
              return blocks_in_line{ from_shorts(),
                                     multiply_const_cc::make(turn),
                                     rotator_cc::make(0.123),
                                     fir_filter_ccf::make(10, gr::fft::window::hann(241)),
                                     complex_to_mag_squared::make(),
                                     nlog10_ff::make(10) };
          } },
        { "A matched filter by FFT",
          fused_bins,
          12,
          [] {
              return blocks_in_line{ in_frames(),
                                     fft_v<gr_complex, true>::make(fused_bins, {}),
                                     multiply_const_vcc::make(
                                         std::vector(fused_bins, turn)),
                                     fft_v<gr_complex, false>::make(fused_bins, {}),
                                     complex_to_mag_squared::make(fused_bins) };
          } },
    };
}

// The host's wake-ups make one run differ from the next, so both figures come from one,
// in turns.
row retuned_gains(double seconds)
{
    constexpr int turns = 10;
    const auto first = multiply_const_cc::make(turn);
    const auto sink = null_sink::make(sizeof(gr_complex));
    blocks_in_line line = gains_from(first);
    line.insert(line.begin(), resident_noise());
    line.push_back(sink);
    std::array<double, 2> rates{};
    while_running(line, seconds / 2, [&] {
        for (int number = 0; number < 2 * turns; ++number) {
            const bool retunes = number % 2 != 0;
            const auto start = clock::now();
            const uint64_t before = sink->nitems_read(0);
            auto due = start;
            do {
                if (retunes) {
                    first->set_k(std::conj(first->k()));
                }
                std::this_thread::sleep_until(due += std::chrono::milliseconds(1));
            } while (seconds_since(start) < seconds / turns);
            rates.at(retunes ? 1 : 0) +=
                static_cast<double>(sink->nitems_read(0) - before) /
                seconds_since(start) / turns / giga;
        }
    });
    return { "Eight gains, retuned 1000 times a second",
             rates[1],
             "Gsps",
             rates[0],
             "left alone" };
}

} // namespace

rows fusion_rows(double seconds)
{
    const double bandwidth = bare_memory_bytes(seconds) / giga;
    rows figures;
    for (const fused_line& line : fused_lines()) {
        const double fused = line.rate(seconds);
        const flag_setting apart("FUSE", false);
        figures.push_back({ line.name, fused, "Gsps", line.rate(seconds), "unfused" });
        figures.push_back(
            { line.name, fused, "Gsps", bandwidth / line.bytes, "memory bandwidth" });
    }
    figures.push_back(retuned_gains(seconds));
    return figures;
}

} // namespace gr::cuda::bench
