// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/fir.h"
#include "dsp/fusion/kernel_call.h"

namespace gr::cuda::dsp {

//! One call of a FIR filter.
template <class Sample>
class filtering final : public kernel_call
{
public:
    //! The pointers of \p whole are not used. Each output reads \p length items.
    filtering(const layout& sizes,
              std::shared_ptr<const fir<Sample>> engine,
              const fir_shape& shape,
              unsigned length,
              const fir_call<Sample>& whole)
        : kernel_call(sizes),
          d_engine(std::move(engine)),
          d_shape(shape),
          d_length(length),
          d_whole(whole)
    {
    }

    stream_span values_for(item_range outputs) const override
    {
        return items_for(outputs) * d_shape.channels;
    }

    bool is_one_job() const override
    {
        return d_engine->is_one_job() && d_whole.input == stored_as::samples &&
               d_whole.output == stored_as::samples;
    }

    void run(item_range outputs,
             const void* in,
             void* out,
             const job_queue& queue) const override
    {
        const stream_span items = items_for(outputs);
        fir_call<Sample> part = d_whole;
        part.in = { static_cast<const Sample*>(in),
                    static_cast<unsigned>(items.size()),
                    static_cast<int>(window_of(outputs.first) - items.begin) };
        part.out = static_cast<Sample*>(out);
        part.outputs = outputs.count;
        part.first_phase =
            (d_whole.first_phase + uint64_t{ outputs.first }) % d_shape.interpolation;
        part.mixer.first = d_whole.mixer.at(items.begin);
        d_engine->run(part, queue);
    }

private:
    int64_t window_of(uint64_t output) const
    {
        return int64_t{ d_whole.in.start } +
               d_shape.start_of(d_whole.first_phase + output) -
               d_shape.start_of(d_whole.first_phase);
    }

    stream_span items_for(item_range outputs) const
    {
        const auto existing = [&](int64_t item) {
            return std::clamp<int64_t>(item, 0, d_whole.in.count);
        };
        return { existing(window_of(outputs.first)),
                 existing(window_of(outputs.first + outputs.count - 1) + d_length) };
    }

    std::shared_ptr<const fir<Sample>> d_engine;
    fir_shape d_shape;
    unsigned d_length;
    fir_call<Sample> d_whole;
};

} // namespace gr::cuda::dsp
