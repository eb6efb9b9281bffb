// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fft_filter.h>
#include <gnuradio/cuda/fir_filter_blk.h>
#include <gnuradio/cuda/freq_xlating_fir_filter.h>
#include <gnuradio/cuda/hilbert_fc.h>
#include <gnuradio/cuda/interp_fir_filter.h>
#include <gnuradio/cuda/rational_resampler.h>

#include "blocks/filters/fir_block.h"
#include "buffer/messages.h"

#include <gnuradio/filter/firdes.h>

#include <atomic>
#include <numeric>

namespace gr::cuda {
namespace {

template <template <class, class, class> class Interface, class In, class Out, class Tap>
using fir_base = fir_block<Interface<In, Out, Tap>, In, Out, Tap>;

template <template <class, class, class> class Interface, class In, class Out, class Tap>
class decimating_impl : public fir_base<Interface, In, Out, Tap>
{
public:
    decimating_impl(const std::string& stem,
                    int decimation,
                    const std::vector<Tap>& taps,
                    int channels)
        : fir_base<Interface, In, Out, Tap>(typed_name<In, Out, Tap>("cuda_" + stem),
                                            checked_shape<Out>(1, decimation, channels),
                                            taps)
    {
    }

    unsigned decimation() const override { return this->shape().decimation; }
    void set_decimation(unsigned decimation) override { this->set_rates(1, decimation); }
};

template <class In, class Out, class Tap>
class fft_filter_impl final : public decimating_impl<fft_filter, In, Out, Tap>
{
public:
    fft_filter_impl(int decimation,
                    const std::vector<Tap>& taps,
                    int nthreads,
                    int channels)
        : decimating_impl<fft_filter, In, Out, Tap>(
              "fft_filter_", decimation, taps, channels),
          d_nthreads(nthreads)
    {
    }

    void set_nthreads(int n) override { d_nthreads = n; }
    int nthreads() const override { return d_nthreads; }

private:
    std::atomic<int> d_nthreads;
};

template <class In, class Out, class Tap>
class interpolating_impl final : public fir_base<interp_fir_filter, In, Out, Tap>
{
public:
    interpolating_impl(int interpolation, const std::vector<Tap>& taps, int channels)
        : fir_base<interp_fir_filter, In, Out, Tap>(
              typed_name<In, Out, Tap>("cuda_interp_fir_filter_"),
              checked_shape<Out>(interpolation, 1, channels),
              taps)
    {
    }

    unsigned interpolation() const override { return this->shape().interpolation; }
    void set_interpolation(unsigned interpolation) override
    {
        this->set_rates(interpolation, 1);
    }
};

// Alone among the stock filters, the resampler waits for a window of real items.
template <class In, class Out, class Tap>
class resampler_impl final : public fir_base<rational_resampler, In, Out, Tap>
{
public:
    resampler_impl(int interpolation,
                   int decimation,
                   const std::vector<Tap>& taps,
                   int channels)
        : fir_base<rational_resampler, In, Out, Tap>(
              typed_name<In, Out, Tap>("cuda_rational_resampler_"),
              checked_shape<Out>(interpolation, decimation, channels),
              taps,
              filter_start::on_items)
    {
    }

    unsigned decimation() const override { return this->shape().decimation; }
    unsigned interpolation() const override { return this->shape().interpolation; }
};

// In floats, so that the number of taps comes out as the stock block's does.
std::vector<float>
resampling_taps(const dsp::fir_shape& shape, float fractional_bw, size_t most)
{
    require(fractional_bw < 0.5F, "fractional_bw must be below 0.5");
    constexpr double kaiser_beta = 7;
    const auto gain = static_cast<float>(shape.interpolation);
    const float rate = std::min(gain / static_cast<float>(shape.decimation), 1.0F);
    const float transition = rate * (0.5F - (fractional_bw > 0 ? fractional_bw : 0.4F));
    const auto cutoff = static_cast<float>(rate * 0.5F - transition / 2.0);
    // The design takes about 3.3 * gain / transition taps.
    require(4 * gain / transition < most_taps &&
                3 * gain / transition < static_cast<float>(most),
            "this interpolation, decimation and fractional_bw need too many taps");
    return gr::filter::firdes::low_pass(
        gain, gain, cutoff, transition, gr::fft::window::WIN_KAISER, kaiser_beta);
}

template <class In, class Tap>
class translating_impl final
    : public decimating_impl<freq_xlating_fir_filter, In, gr_complex, Tap>
{
    using base = decimating_impl<freq_xlating_fir_filter, In, gr_complex, Tap>;

public:
    translating_impl(int decimation,
                     const std::vector<Tap>& taps,
                     double center_freq,
                     double sampling_freq)
        : base("freq_xlating_fir_filter_", decimation, taps, 1),
          d_sampling_freq(sampling_freq),
          d_wanted_freq(center_freq)
    {
        tune(center_freq, taps.size() - 1);
        on_message(*this, "freq", [this](const pmt::pmt_t& message) {
            set_center_freq(pmt::to_double(value_of(message, "freq")));
        });
    }

    double center_freq() const override { return d_wanted_freq; }

    void set_center_freq(double center_freq) override
    {
        d_wanted_freq = not_nan("center_freq", center_freq);
        d_changed = true;
    }

    void set_taps(const std::vector<Tap>& taps) override
    {
        base::set_taps(taps);
        d_changed = true;
    }

private:
    // The mixer keeps its phase at the middle of the filter, so the output does not jump.
    void tune(double center_freq, size_t past)
    {
        const long double turns = center_freq / d_sampling_freq;
        d_phase -= dsp::angle_of_turns((turns - d_turns) * past / 2);
        d_turns = turns;
    }

    void prepare(dsp::fir_call<float2>& call, unsigned past, unsigned decimation) override
    {
        if (d_changed.exchange(false)) {
            const double center_freq = d_wanted_freq;
            tune(center_freq, past);
            this->add_item_tag(0,
                               this->nitems_written(0),
                               pmt::mp("freq"),
                               pmt::from_double(center_freq),
                               this->alias_pmt());
        }
        const dsp::phase_ramp from_newest{ d_phase, dsp::angle_of_turns(-d_turns) };
        call.mixes = true;
        call.mixer = { from_newest.at(-(call.in.start + int64_t{ past })),
                       from_newest.step };
        d_phase = from_newest.at(int64_t{ call.outputs } * decimation);
    }

    const long double d_sampling_freq;
    std::atomic<double> d_wanted_freq;
    std::atomic<bool> d_changed{ false };
    long double d_turns = 0; //!< for each input sample
    dsp::angle d_phase = 0;  //!< at the next output's newest sample
};

//! What fir_block implements, and the stock Hilbert transformer keeps to itself.
class hilbert_with_taps : public hilbert_fc
{
public:
    virtual std::vector<gr_complex> taps() const = 0;
    virtual void set_taps(const std::vector<gr_complex>& taps) = 0;

protected:
    using hilbert_fc::hilbert_fc;
};

class hilbert_impl final
    : public fir_block<hilbert_with_taps, float, gr_complex, gr_complex>
{
public:
    hilbert_impl(const dsp::fir_shape& shape, const std::vector<gr_complex>& taps)
        : fir_block("cuda_hilbert_fc", shape, taps)
    {
    }
};

} // namespace

hilbert_fc::sptr
hilbert_fc::make(int ntaps, gr::fft::window::win_type window, double param, int channels)
{
    const dsp::fir_shape shape = checked_shape<gr_complex>(1, 1, channels);
    const auto most = static_cast<int64_t>(most_taps_for<gr_complex>(shape));
    const unsigned count = within("ntaps", ntaps, 2, most - 1) | 1;
    require(window != gr::fft::window::WIN_KAISER || param >= 0,
            "param must be at least 0 for a Kaiser window");
    std::vector<gr_complex> taps;
    for (const float tap : gr::filter::firdes::hilbert(count, window, param)) {
        require(std::isfinite(tap), "ntaps is too few for this window and param");
        taps.emplace_back(taps.size() == count / 2 ? 1 : 0, tap);
    }
    return gnuradio::make_block_sptr<hilbert_impl>(shape, taps);
}

template <class In, class Out, class Tap>
auto fir_filter_blk<In, Out, Tap>::make(int decimation,
                                        const std::vector<Tap>& taps,
                                        int channels) -> sptr
{
    return gnuradio::make_block_sptr<decimating_impl<cuda::fir_filter_blk, In, Out, Tap>>(
        "fir_filter_", decimation, taps, channels);
}

template <class In, class Out, class Tap>
auto fft_filter<In, Out, Tap>::make(int decimation,
                                    const std::vector<Tap>& taps,
                                    int nthreads,
                                    int channels) -> sptr
{
    return gnuradio::make_block_sptr<fft_filter_impl<In, Out, Tap>>(
        decimation, taps, nthreads, channels);
}

template <class In, class Out, class Tap>
auto interp_fir_filter<In, Out, Tap>::make(int interpolation,
                                           const std::vector<Tap>& taps,
                                           int channels) -> sptr
{
    return gnuradio::make_block_sptr<interpolating_impl<In, Out, Tap>>(
        interpolation, taps, channels);
}

template <class In, class Out, class Tap>
auto rational_resampler<In, Out, Tap>::make(int interpolation,
                                            int decimation,
                                            const std::vector<Tap>& taps,
                                            float fractional_bw,
                                            int channels) -> sptr
{
    std::vector<Tap> designed;
    if (taps.empty()) {
        const int common = std::gcd(within("interpolation", interpolation, 1),
                                    within("decimation", decimation, 1));
        interpolation /= common;
        decimation /= common;
        const dsp::fir_shape shape =
            checked_shape<Out>(interpolation, decimation, channels);
        const auto real =
            resampling_taps(shape, fractional_bw, most_taps_for<Out>(shape));
        designed.assign(real.begin(), real.end());
    }
    return gnuradio::make_block_sptr<resampler_impl<In, Out, Tap>>(
        interpolation, decimation, taps.empty() ? designed : taps, channels);
}

template <class In, class Out, class Tap>
auto freq_xlating_fir_filter<In, Out, Tap>::make(int decimation,
                                                 const std::vector<Tap>& taps,
                                                 double center_freq,
                                                 double sampling_freq) -> sptr
{
    return gnuradio::make_block_sptr<translating_impl<In, Tap>>(
        decimation,
        taps,
        not_nan("center_freq", center_freq),
        not_nan("sampling_freq", sampling_freq));
}

template class fir_filter_blk<float, float, float>;
template class fir_filter_blk<gr_complex, gr_complex, float>;
template class fir_filter_blk<gr_complex, gr_complex, gr_complex>;
template class fir_filter_blk<float, gr_complex, gr_complex>;
template class fir_filter_blk<float, int16_t, float>;
template class fir_filter_blk<int16_t, gr_complex, gr_complex>;
template class fft_filter<float, float, float>;
template class fft_filter<gr_complex, gr_complex, float>;
template class fft_filter<gr_complex, gr_complex, gr_complex>;
template class interp_fir_filter<float, float, float>;
template class interp_fir_filter<gr_complex, gr_complex, float>;
template class interp_fir_filter<gr_complex, gr_complex, gr_complex>;
template class interp_fir_filter<float, gr_complex, gr_complex>;
template class interp_fir_filter<float, int16_t, float>;
template class interp_fir_filter<int16_t, gr_complex, gr_complex>;
template class rational_resampler<float, float, float>;
template class rational_resampler<float, gr_complex, gr_complex>;
template class rational_resampler<gr_complex, gr_complex, float>;
template class rational_resampler<gr_complex, gr_complex, gr_complex>;
template class freq_xlating_fir_filter<gr_complex, gr_complex, float>;
template class freq_xlating_fir_filter<gr_complex, gr_complex, gr_complex>;
template class freq_xlating_fir_filter<float, gr_complex, float>;
template class freq_xlating_fir_filter<float, gr_complex, gr_complex>;
template class freq_xlating_fir_filter<int16_t, gr_complex, float>;
template class freq_xlating_fir_filter<int16_t, gr_complex, gr_complex>;

} // namespace gr::cuda
