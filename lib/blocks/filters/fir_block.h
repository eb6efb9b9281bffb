// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/filter_cursor.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/kernel_block.h"
#include "blocks/common/values.h"
#include "buffer/ports.h"
#include "dsp/filters/filtering.h"
#include "runtime/shared_with_device.h"

namespace gr::cuda {

//! The most taps, and the largest interpolation or decimation.
constexpr int most_taps = 1 << 24;

template <class Sample>
dsp::fir_shape checked_shape(int64_t interpolation, int64_t decimation, int64_t channels)
{
    const size_t size =
        sizeof(Sample) * count_of("channels", channels, 4 * sizeof(Sample));
    const int64_t most_decimation = std::min<int64_t>(most_taps, INT_MAX / 4 / size);
    return { within("interpolation", interpolation, 1, most_taps),
             within("decimation", decimation, 1, most_decimation),
             static_cast<unsigned>(channels) };
}

template <class Sample>
size_t most_taps_for(const dsp::fir_shape& shape)
{
    const size_t most_per_phase = INT_MAX / 4 / (shape.channels * sizeof(Sample));
    return std::min<size_t>(most_taps, most_per_phase * shape.interpolation);
}

//! Implements the FIR filter \p Interface, apart from its accessors of the rates.
template <class Interface, class In, class Out, class Tap>
class fir_block : public general_block<Interface>, public fusable
{
public:
    std::vector<Tap> taps() const override
    {
        design now = d_design.get();
        const size_t phases = now.shape.interpolation;
        // The stock blocks report them padded to whole phases.
        now.taps.resize(dsp::divide_up(now.taps.size(), phases) * phases);
        return now.taps;
    }

    void set_taps(const std::vector<Tap>& taps) override
    {
        d_design.with([&](design& now) { replace(now, { now.shape, taps }); });
    }

protected:
    using sample = std::conditional_t<std::is_class_v<Out>, float2, float>;

    fir_block(const std::string& name,
              const dsp::fir_shape& shape,
              const std::vector<Tap>& taps,
              filter_start start = filter_start::on_zeros)
        : general_block<Interface>(
              name,
              one_port(static_cast<int>(shape.channels * sizeof(In))),
              one_port(static_cast<int>(shape.channels * sizeof(Out)))),
          d_design({ shape, taps }),
          d_filter(filter_of({ shape, taps })),
          d_cursor(*this,
                   shape.interpolation,
                   shape.decimation,
                   d_filter.get(&filter::past),
                   start)
    {
    }

    dsp::fir_shape shape() const { return d_design.get(&design::shape); }

    void set_rates(int64_t interpolation, int64_t decimation)
    {
        d_design.with([&](design& now) {
            replace(now,
                    { checked_shape<Out>(interpolation, decimation, now.shape.channels),
                      now.taps });
        });
    }

    //! Lets a translating filter add its mixer to a call of \p past + 1 taps.
    virtual void
    prepare(dsp::fir_call<sample>& /*call*/, unsigned /*past*/, unsigned /*decimation*/)
    {
    }

private:
    template <class T>
    static constexpr dsp::stored_as storage =
        std::is_same_v<on_device_t<T>, sample> ? dsp::stored_as::samples
        : std::is_same_v<T, float>             ? dsp::stored_as::floats
                                               : dsp::stored_as::shorts;

    struct design {
        dsp::fir_shape shape;
        std::vector<Tap> taps;
    };

    struct filter {
        dsp::fir_shape shape;
        unsigned past;
        std::shared_ptr<const dsp::fir<sample>> engine;
    };

    static filter filter_of(const design& wanted)
    {
        const auto& [shape, taps] = wanted;
        const unsigned count =
            within("the number of taps", taps.size(), 1, most_taps_for<Out>(shape));
        return { shape,
                 dsp::divide_up(count, shape.interpolation) - 1,
                 shared_with_device(dsp::fir<sample>::make(shape, to_device(taps))) };
    }

    void replace(design& present, design wanted)
    {
        filter next = filter_of(wanted);
        this->if_idle([&] {
            follow(next);
            d_cursor.reserve(next.past);
        });
        d_filter.with([&](filter& running) { std::swap(running, next); });
        present = std::move(wanted);
    }

    void follow(const filter& now)
    {
        d_cursor.set_rates(now.shape.interpolation, now.shape.decimation);
    }

    void begin_run(int leading_zeros) override
    {
        d_filter.with([&](const filter& now) {
            follow(now);
            d_cursor.begin_run(leading_zeros, now.past);
        });
    }

    fusion_traits traits_for_fusion() const override
    {
        const bool converts = storage<In> != dsp::stored_as::samples ||
                              storage<Out> != dsp::stored_as::samples;
        return kernel_traits<on_device_t<In>, on_device_t<Out>>(
            converts               ? "converts its samples"
            : shape().channels > 1 ? "has several channels"
                                   : nullptr);
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(const work_call& call) override
    {
        return d_filter.with([&](filter& now) {
            follow(now);
            const int count = d_cursor.outputs(call.room, call.available, now.past);
            if (count == 0) {
                return 0;
            }
            dsp::fir_call<sample> job{ d_cursor.input<sample>(
                                           call.inputs[0], count, now.past),
                                       call.out<sample>(),
                                       static_cast<unsigned>(count),
                                       d_cursor.phase(),
                                       storage<In>,
                                       storage<Out> };
            prepare(job, now.past, now.shape.decimation);
            const int64_t consumed = d_cursor.advance(count, now.past);
            const dsp::kernel_call::layout sizes{ dsp::value_type::of<on_device_t<In>>(),
                                                  dsp::value_type::of<on_device_t<Out>>(),
                                                  job.outputs,
                                                  now.shape.channels,
                                                  consumed * now.shape.channels };
            queue_kernel(
                call,
                dsp::filtering<sample>(sizes, now.engine, now.shape, now.past + 1, job));
            return count;
        });
    }

    guarded<design> d_design; //!< setters hold it while they build, and work() goes on
    guarded<filter> d_filter;
    filter_cursor d_cursor;
};

} // namespace gr::cuda
