// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/cross_correlator.h>

#include "blocks/common/general_block.h"
#include "blocks/common/tag_mover.h"
#include "blocks/common/values.h"
#include "buffer/ring_plan.h"
#include "dsp/arrays/correlator.h"
#include "dsp/arrays/triangle.h"

namespace gr::cuda {
namespace {

// It declares no relative rate, since an input's ring would then have to hold a whole
// sum.
class cross_correlator_impl final : public general_block<cross_correlator>,
                                    public has_costly_calls
{
public:
    cross_correlator_impl(int inputs, unsigned channels, int64_t length, int out_size)
        : general_block(
              "cuda_cross_correlator",
              ports(inputs, inputs, item_size("channels", channels, sizeof(gr_complex))),
              one_port(out_size)),
          d_length(length),
          d_in_size(channels * sizeof(gr_complex)),
          d_out_size(out_size),
          d_sums(inputs, channels, length)
    {
    }

private:
    void begin_stream() override { d_sums.drop_pending(); }

    int process(const work_call& call) override
    {
        if (call.have_all_sinks_ended()) {
            return WORK_DONE;
        }
        const auto pending = static_cast<int64_t>(d_sums.pending());
        const int64_t offered = dsp::limit_to_32_bit_indices(call.available, d_in_size);
        const int room = dsp::limit_to_32_bit_indices(call.room, d_out_size);
        const int64_t whole = (pending + offered) / d_length;
        const int64_t vectors = whole > room ? room * d_length - pending : offered;
        d_sums.run(list_of(call.inputs), vectors, call.out<float2>(), call.stream);
        d_tags.move(
            0, vectors, [&](int64_t item) { return (pending + item) / d_length; });
        consume_each(static_cast<int>(vectors));
        return static_cast<int>((pending + vectors) / d_length);
    }

    const int64_t d_length;
    const size_t d_in_size;
    const size_t d_out_size;
    dsp::correlator d_sums;
    tag_mover d_tags{ *this };
};

} // namespace

cross_correlator::sptr cross_correlator::make(int inputs, int channels, int64_t length)
{
    within("inputs", inputs, 1, dsp::most_kernel_inputs);
    const dsp::triangle pairs{ static_cast<unsigned>(inputs) };
    within("channels", channels, 1, 1 << 20);
    within("length", length, 1, int64_t{ 1 } << 62);
    return gnuradio::make_block_sptr<cross_correlator_impl>(
        inputs,
        channels,
        length,
        item_size("channels", channels, pairs.size() * sizeof(gr_complex)));
}

} // namespace gr::cuda
