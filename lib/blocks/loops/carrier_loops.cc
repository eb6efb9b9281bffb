// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/costas_loop_cc.h>
#include <gnuradio/cuda/pll.h>

#include "blocks/loops/carrier_block.h"
#include "blocks/loops/tag_numbers.h"
#include "buffer/messages.h"

namespace gr::cuda {
namespace {

class costas_impl final : public carrier_block<costas_loop_cc, dsp::costas_loop>
{
public:
    costas_impl(float loop_bw, unsigned order, bool use_snr, int channels)
        : carrier_block(
              "costas_loop_cc", 3, channels, not_negative("loop_bw", loop_bw), 1, -1)
    {
        require(order == 2 || order == 4 || order == 8, "order must be 2, 4 or 8");
        d_loop.order = order;
        d_loop.uses_snr = use_snr;
        d_loop.noise_power = 1;
        on_message(*this, "noise", [this](const pmt::pmt_t& decibels) {
            const double level = not_nan("noise", pmt::to_double(decibels));
            change(d_loop.noise_power, static_cast<float>(std::pow(10, level / 10)));
        });
    }

    float error() const override { return first_state().error; }

private:
    void find_hints(int items) override
    {
        d_hints.clear();
        get_tags_in_window(d_tags, 0, 0, items, d_key);
        sort_by_offset(d_tags);
        for (const tag_t& tag : d_tags) {
            if (const auto phase = number_in(tag.value)) {
                d_hints.push_back(
                    { static_cast<int>(tag.offset - nitems_read(0)), *phase, 0 });
            } else {
                warn_of_bad_tag(*this, tag, "a finite number");
            }
        }
    }

    const pmt::pmt_t d_key = pmt::mp("phase_est");
    std::vector<tag_t> d_tags;
};

template <class Interface, dsp::pll_output Gives>
class pll_impl : public carrier_block<Interface, dsp::phase_locked_loop<Gives>>
{
public:
    pll_impl(
        const char* name, float loop_bw, float max_freq, float min_freq, int channels)
        : carrier_block<Interface, dsp::phase_locked_loop<Gives>>(
              name, 0, channels, not_negative("loop_bw", loop_bw), max_freq, min_freq)
    {
    }
};

class carrier_tracker final
    : public pll_impl<pll_carriertracking_cc, dsp::pll_output::baseband>
{
public:
    using pll_impl::pll_impl;

    bool lock_detector() const override
    {
        const auto lock = between_calls();
        return d_loop.is_locked(first_state());
    }

    bool squelch_enable(bool enabled) override
    {
        change(d_loop.squelches, enabled);
        return enabled;
    }

    float set_lock_threshold(float threshold) override
    {
        change(d_loop.lock_threshold, not_nan("threshold", threshold));
        return threshold;
    }
};

} // namespace

costas_loop_cc::sptr
costas_loop_cc::make(float loop_bw, unsigned order, bool use_snr, int channels)
{
    return gnuradio::make_block_sptr<costas_impl>(loop_bw, order, use_snr, channels);
}

pll_carriertracking_cc::sptr
pll_carriertracking_cc::make(float loop_bw, float max_freq, float min_freq, int channels)
{
    return gnuradio::make_block_sptr<carrier_tracker>(
        "pll_carriertracking_cc", loop_bw, max_freq, min_freq, channels);
}

pll_refout_cc::sptr
pll_refout_cc::make(float loop_bw, float max_freq, float min_freq, int channels)
{
    return gnuradio::make_block_sptr<pll_impl<pll_refout_cc, dsp::pll_output::carrier>>(
        "pll_refout_cc", loop_bw, max_freq, min_freq, channels);
}

pll_freqdet_cf::sptr
pll_freqdet_cf::make(float loop_bw, float max_freq, float min_freq, int channels)
{
    return gnuradio::make_block_sptr<
        pll_impl<pll_freqdet_cf, dsp::pll_output::frequency>>(
        "pll_freqdet_cf", loop_bw, max_freq, min_freq, channels);
}

} // namespace gr::cuda
