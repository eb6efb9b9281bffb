// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/rotator_cc.h>

#include "blocks/pointwise/pointwise_block.h"
#include "buffer/messages.h"
#include "dsp/pointwise/arithmetic.h"

#include <atomic>
#include <map>

namespace gr::cuda {
namespace {

class rotator_cc_impl final : public pointwise_block<rotator_cc, dsp::rotation>
{
public:
    rotator_cc_impl(double phase_inc, bool tag_inc_updates)
        : pointwise_block("rotator_cc", {}, 1), d_tags_updates(tag_inc_updates)
    {
        set_phase_inc(phase_inc);
        on_message(*this, "cmd", [this](const pmt::pmt_t& message) {
            const pmt::pmt_t offset = pmt::dict_ref(
                message, pmt::mp("offset"), pmt::from_uint64(nitems_written(0)));
            const pmt::pmt_t inc = pmt::dict_ref(message, pmt::mp("inc"), pmt::PMT_NIL);
            d_updates.emplace(pmt::to_uint64(offset),
                              not_nan("inc", pmt::to_double(inc)));
        });
    }

    void set_phase_inc(double phase_inc) override
    {
        d_step = dsp::angle_of_radians(not_nan("phase_inc", phase_inc));
    }

private:
    unsigned prepare(dsp::rotation& turn, uint64_t first, unsigned most) override
    {
        const auto count = std::min<uint64_t>(most, apply_due_updates(first));
        const dsp::angle step = d_step;
        turn.ramp = { d_phase - step * first, step };
        d_phase += step * count;
        return count;
    }

    //! Returns the items from item \p now to the next update. Updates that came too late
    //! are dropped.
    uint64_t apply_due_updates(uint64_t now)
    {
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

} // namespace

rotator_cc::sptr rotator_cc::make(double phase_inc, bool tag_inc_updates)
{
    return gnuradio::make_block_sptr<rotator_cc_impl>(phase_inc, tag_inc_updates);
}

} // namespace gr::cuda
