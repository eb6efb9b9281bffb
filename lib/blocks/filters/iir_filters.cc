// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/fm_deemph.h>
#include <gnuradio/cuda/iir_filter.h>
#include <gnuradio/cuda/single_pole_iir_filter.h>

#include "blocks/common/recurrent_block.h"
#include "dsp/filters/iir.h"

namespace gr::cuda {
namespace {

template <class Sample>
constexpr unsigned floats_in = sizeof(Sample) / sizeof(float);

dsp::state_space checked_smoothing(double alpha)
{
    require(alpha >= 0 && alpha <= 1, "alpha must be from 0 to 1");
    return dsp::smoothing(alpha);
}

template <class Interface, class Sample>
class single_pole_impl final
    : public recurrent_block<Interface, dsp::parallel_iir, Sample>
{
public:
    single_pole_impl(double alpha, unsigned vlen)
        : recurrent_block<Interface, dsp::parallel_iir, Sample>(
              typed_name<Sample, Sample>("single_pole_iir_filter_"),
              vlen,
              dsp::parallel_iir::make(checked_smoothing(alpha), vlen * floats_in<Sample>))
    {
    }

    void set_taps(double alpha) override
    {
        const dsp::state_space wanted = checked_smoothing(alpha);
        this->with_engine([&](dsp::parallel_iir& filter) {
            this->synchronize_stream();
            filter.retune(wanted);
        });
    }
};

// The bilinear transform of an RC low-pass, with its corner prewarped.
dsp::iir_taps deemphasis_taps(double fs, double tau)
{
    require(not_nan("fs", fs) != 0, "fs must not be 0");
    require(not_nan("tau", tau) != 0, "tau must not be 0");
    const double warped = std::tan(1 / (2 * fs * tau));
    require(warped >= 0,
            "fs and tau give an unstable filter. Make fs above 1 / (pi * tau).");
    const double gain = warped / (1 + warped);
    return { { gain, gain }, { 1, (1 - warped) / (1 + warped) } };
}

template <class Tap>
std::vector<gr_complexd>
checked_iir_taps(const char* argument, const std::vector<Tap>& taps, unsigned channels)
{
    // A long filter remembers up to 64 bytes for each tap and channel.
    within((std::string("the length of ") + argument).c_str(),
           taps.size(),
           0,
           std::max(dsp::parallel_iir::most_order + 1, (1U << 24) / channels));
    std::vector<gr_complexd> wide(taps.begin(), taps.end());
    for (const gr_complexd tap : wide) {
        finite_value(argument, std::abs(tap));
    }
    return wide;
}

template <class Sample, class Tap>
class iir_filter_impl final
    : public recurrent_block<iir_filter<Sample, Tap>, dsp::iir, Sample>
{
    using taps = std::vector<Tap>;

public:
    iir_filter_impl(const taps& fftaps,
                    const taps& fbtaps,
                    bool oldstyle,
                    unsigned channels)
        : recurrent_block<iir_filter<Sample, Tap>, dsp::iir, Sample>(
              typed_name<Sample, Sample, Tap>("iir_filter_"),
              channels,
              filter_of(fftaps, fbtaps, oldstyle, channels)),
          d_oldstyle(oldstyle)
    {
    }

    void set_taps(const taps& fftaps, const taps& fbtaps) override
    {
        this->replace_engine(filter_of(fftaps, fbtaps, d_oldstyle, this->d_channels));
    }

private:
    static std::unique_ptr<dsp::iir>
    filter_of(const taps& fftaps, const taps& fbtaps, bool oldstyle, unsigned channels)
    {
        dsp::iir_taps wide{ checked_iir_taps("fftaps", fftaps, channels),
                            checked_iir_taps("fbtaps", fbtaps, channels) };
        for (gr_complexd& tap : wide.feedback) {
            tap *= oldstyle ? 1 : -1;
        }
        return dsp::iir::make(wide, channels, floats_in<Sample>);
    }

    const bool d_oldstyle;
};

} // namespace

single_pole_iir_filter_ff::sptr single_pole_iir_filter_ff::make(double alpha,
                                                                unsigned vlen)
{
    return gnuradio::make_block_sptr<single_pole_impl<single_pole_iir_filter_ff, float>>(
        alpha, checked_channels<float>(vlen, "vlen"));
}

single_pole_iir_filter_cc::sptr single_pole_iir_filter_cc::make(double alpha,
                                                                unsigned vlen)
{
    return gnuradio::make_block_sptr<
        single_pole_impl<single_pole_iir_filter_cc, gr_complex>>(
        alpha, checked_channels<gr_complex>(vlen, "vlen"));
}

fm_deemph::sptr fm_deemph::make(double fs, double tau, int channels)
{
    const unsigned count = checked_channels<float>(channels);
    return gnuradio::make_block_sptr<recurrent_block<fm_deemph, dsp::iir, float>>(
        "fm_deemph", count, dsp::iir::make(deemphasis_taps(fs, tau), count, 1));
}

template <class Sample, class Tap>
typename iir_filter<Sample, Tap>::sptr
iir_filter<Sample, Tap>::make(const std::vector<Tap>& fftaps,
                              const std::vector<Tap>& fbtaps,
                              bool oldstyle,
                              int channels)
{
    return gnuradio::make_block_sptr<iir_filter_impl<Sample, Tap>>(
        fftaps, fbtaps, oldstyle, checked_channels<Sample>(channels));
}

template class iir_filter<float, double>;
template class iir_filter<gr_complex, float>;
template class iir_filter<gr_complex, double>;
template class iir_filter<gr_complex, gr_complex>;
template class iir_filter<gr_complex, gr_complexd>;

} // namespace gr::cuda
