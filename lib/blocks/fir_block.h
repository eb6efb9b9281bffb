// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/filter_cursor.h"
#include "blocks/general_block.h"
#include "blocks/guarded.h"
#include "blocks/values.h"
#include "buffer/independent_call.h"
#include "buffer/ports.h"
#include "dsp/fir.h"

namespace gr::cuda {

//! The most taps, and the largest interpolation or decimation.
constexpr int most_taps = 1 << 24;

template <class Sample>
dsp::fir_shape checked_shape(int interpolation, int decimation, int channels)
{
    const size_t size =
        sizeof(Sample) * count_of("channels", channels, 4 * sizeof(Sample));
    const int64_t most_decimation = std::min<int64_t>(most_taps, INT_MAX / 4 / size);
    return { within("interpolation", interpolation, 1, most_taps),
             within("decimation", decimation, 1, most_decimation),
             static_cast<unsigned>(channels) };
}

//! Implements the FIR filter \p Interface, apart from its accessors of the rates.
template <class Interface, class In, class Out, class Tap>
class fir_block : public general_block<Interface>
{
public:
    std::vector<Tap> taps() const override { return d_filter.get(&filter::taps); }

    void set_taps(const std::vector<Tap>& taps) override
    {
        filter next = filter_of(taps);
        this->if_idle([&] { d_cursor.reserve(next.past); });
        d_filter.with([&](filter& running) {
            finish_independent_calls();
            std::swap(running, next);
        });
    }

protected:
    using sample = on_device_t<Out>;

    fir_block(const std::string& stem,
              const dsp::fir_shape& shape,
              const std::vector<Tap>& taps,
              filter_start start = filter_start::on_zeros)
        : general_block<Interface>(
              typed_name<In, Out, Tap>("cuda_" + stem),
              one_port(static_cast<int>(shape.channels * sizeof(In))),
              one_port(static_cast<int>(shape.channels * sizeof(Out)))),
          d_shape(shape),
          d_filter(filter_of(taps)),
          d_cursor(*this,
                   shape.interpolation,
                   shape.decimation,
                   d_filter.get(&filter::past),
                   start)
    {
    }

    //! Lets a translating filter add its mixer to a call of \p past + 1 taps.
    virtual void prepare(dsp::fir_call<sample>& /*call*/, unsigned /*past*/) {}

    const dsp::fir_shape d_shape;

private:
    struct filter {
        std::vector<Tap> taps;
        unsigned past;
        std::unique_ptr<dsp::fir<sample>> engine;
    };

    filter filter_of(std::vector<Tap> taps) const
    {
        const size_t phases = d_shape.interpolation;
        const size_t most_per_phase = INT_MAX / 4 / (d_shape.channels * sizeof(Out));
        within("the number of taps",
               taps.size(),
               1,
               std::min<size_t>(most_taps, most_per_phase * phases));
        const auto per_phase = static_cast<unsigned>(dsp::divide_up(taps.size(), phases));
        auto engine = dsp::fir<sample>::make(d_shape, to_device(taps));
        taps.resize(per_phase * phases); // as the stock blocks report them
        return { std::move(taps), per_phase - 1, std::move(engine) };
    }

    void begin_run(int leading_zeros) override
    {
        d_cursor.begin_run(leading_zeros, d_filter.get(&filter::past));
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(int room,
                int available,
                const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs) override
    {
        return d_filter.with([&](filter& now) {
            const int count = d_cursor.outputs(room, available, now.past);
            dsp::fir_call<sample> call{ d_cursor.input<sample>(
                                            inputs[0], count, now.past),
                                        static_cast<sample*>(outputs[0]),
                                        static_cast<unsigned>(count),
                                        d_cursor.phase() };
            prepare(call, now.past);
            const size_t bytes = call.in.count * sizeof(In) + count * sizeof(Out);
            now.engine->run(call, stream_for_independent_call(bytes * d_shape.channels));
            d_cursor.advance(count, now.past);
            return count;
        });
    }

    guarded<filter> d_filter;
    filter_cursor d_cursor;
};

} // namespace gr::cuda
