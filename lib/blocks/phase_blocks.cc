// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/quadrature_demod_cf.h>
#include <gnuradio/cuda/rotator_cc.h>

#include "blocks/values.h"
#include "buffer/independent_call.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/arithmetic.h"

#include <atomic>
#include <map>

namespace gr::cuda {
namespace {

class rotator_cc_impl final : public rotator_cc
{
public:
    rotator_cc_impl(double phase_inc, bool tag_inc_updates)
        : rotator_cc("cuda_rotator_cc",
                     one_port(sizeof(gr_complex)),
                     one_port(sizeof(gr_complex))),
          d_tags_updates(tag_inc_updates)
    {
        set_phase_inc(phase_inc);
        on_message(*this, "cmd", [this](const pmt::pmt_t& message) {
            const pmt::pmt_t offset = pmt::dict_ref(
                message, pmt::mp("offset"), pmt::from_uint64(nitems_written(0)));
            const pmt::pmt_t inc = pmt::dict_ref(message, pmt::mp("inc"), pmt::PMT_NIL);
            d_updates.emplace(pmt::to_uint64(offset),
                              finite_value("inc", pmt::to_double(inc)));
        });
    }

    void set_phase_inc(double phase_inc) override
    {
        d_step = dsp::angle_of_radians(finite_value("phase_inc", phase_inc));
    }

    int work(int noutput_items,
             gr_vector_const_void_star& input_items,
             gr_vector_void_star& output_items) override
    {
        const auto count =
            static_cast<int>(std::min<uint64_t>(noutput_items, apply_due_updates()));
        const dsp::rotation turn{ { d_phase, d_step } };
        dsp::pointwise<dsp::rotation>::apply(
            turn,
            list_of(input_items),
            list_of(output_items),
            count,
            stream_for_independent_call(2 * sizeof(gr_complex) * count));
        d_phase = turn.ramp.at(count);
        return count;
    }

private:
    //! Returns the items until the next one. Those that came too late are dropped.
    uint64_t apply_due_updates()
    {
        const uint64_t now = nitems_written(0);
        for (; !d_updates.empty(); d_updates.erase(d_updates.begin())) {
            const auto [offset, inc] = *d_updates.begin();
            if (offset > now) {
                return offset - now;
            }
            if (offset == now) {
                set_phase_inc(inc);
                if (d_tags_updates) {
                    add_item_tag(0,
                                 now,
                                 pmt::mp("rot_phase_inc"),
                                 pmt::from_float(static_cast<float>(inc)));
                }
            }
        }
        return UINT64_MAX;
    }

    const bool d_tags_updates;
    std::atomic<dsp::angle> d_step{ 0 };
    dsp::angle d_phase = 0;
    std::multimap<uint64_t, double> d_updates;
};

class quadrature_demod_cf_impl final : public quadrature_demod_cf
{
public:
    quadrature_demod_cf_impl(float gain, unsigned channels)
        : quadrature_demod_cf("cuda_quadrature_demod_cf",
                              one_port(static_cast<int>(channels * sizeof(gr_complex))),
                              one_port(static_cast<int>(channels * sizeof(float)))),
          d_channels(channels),
          d_gain(gain)
    {
        set_history(2);
    }

    float gain() const override { return d_gain; }
    void set_gain(float gain) override { d_gain = gain; }

    int work(int noutput_items,
             gr_vector_const_void_star& input_items,
             gr_vector_void_star& output_items) override
    {
        const int count = indexable(noutput_items, d_channels * sizeof(float));
        const auto* before = static_cast<const float2*>(input_items[0]);
        dsp::transform(
            dsp::phase_step{ d_gain, before },
            before + d_channels,
            static_cast<float*>(output_items[0]),
            count * d_channels,
            stream_for_independent_call(3 * sizeof(float) * count * d_channels));
        return count;
    }

private:
    const unsigned d_channels;
    std::atomic<float> d_gain;
};

} // namespace

rotator_cc::sptr rotator_cc::make(double phase_inc, bool tag_inc_updates)
{
    return gnuradio::make_block_sptr<rotator_cc_impl>(phase_inc, tag_inc_updates);
}

quadrature_demod_cf::sptr quadrature_demod_cf::make(float gain, int channels)
{
    return gnuradio::make_block_sptr<quadrature_demod_cf_impl>(
        gain, count_of("channels", channels, sizeof(gr_complex)));
}

} // namespace gr::cuda
