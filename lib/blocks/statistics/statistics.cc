// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/argmax.h>
#include <gnuradio/cuda/integrate.h>
#include <gnuradio/cuda/max_blk.h>
#include <gnuradio/cuda/moving_average.h>

#include "blocks/common/filter_cursor.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/general_block.h"
#include "blocks/common/kernel_block.h"
#include "blocks/common/whole_calls.h"
#include "blocks/pointwise/pointwise_block.h"
#include "buffer/ports.h"
#include "dsp/common/growing_array.h"
#include "dsp/pointwise/arithmetic.h"
#include "dsp/statistics/moving_sum.h"
#include "dsp/statistics/reductions.h"

namespace gr::cuda {
namespace {

template <class T>
class integrating final : public dsp::kernel_call
{
public:
    integrating(unsigned items, unsigned group, unsigned vlen)
        : kernel_call({ dsp::value_type::of<T>(),
                        dsp::value_type::of<T>(),
                        items,
                        vlen,
                        int64_t{ items } * group * vlen }),
          d_group(group)
    {
    }

    dsp::stream_span values_for(dsp::item_range sums) const override
    {
        return sums.span() * d_group * sizes.item_values;
    }
    bool is_one_job() const override { return true; }
    void run(dsp::item_range sums,
             const void* in,
             void* out,
             const dsp::job_queue& queue) const override
    {
        dsp::sum_groups(static_cast<const T*>(in),
                        static_cast<T*>(out),
                        sums.count,
                        d_group,
                        sizes.item_values,
                        queue);
    }

private:
    unsigned d_group;
};

template <class T>
class integrate_impl final : public fixed_rate_block<integrate<T>>, public fusable
{
public:
    integrate_impl(int decim, int size)
        : fixed_rate_block<integrate<T>>(typed_name<T, T>("cuda_integrate_"),
                                         one_port(size),
                                         one_port(size),
                                         within("decim", decim, 1, INT_MAX / 4)),
          d_size(size)
    {
    }

    fusion_traits traits_for_fusion() const override
    {
        return kernel_traits<on_device_t<T>, on_device_t<T>>();
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, d_size);
        if (count > 0) {
            queue_kernel(call,
                         integrating<on_device_t<T>>(
                             count, this->decimation(), d_size / sizeof(T)));
        }
        return count;
    }

private:
    const size_t d_size;
};

template <class T>
class moving_average_impl final : public general_block<moving_average<T>>
{
    using sum = dsp::moving_sum<on_device_t<T>>;

public:
    moving_average_impl(int length, T scale, int size)
        : general_block<moving_average<T>>(
              typed_name<T, T>("cuda_moving_average_"), one_port(size), one_port(size)),
          d_size(size),
          d_sum({ checked(length),
                  to_device(scale),
                  static_cast<unsigned>(size / sizeof(T)) }),
          d_cursor(*this, 1, 1, length - 1)
    {
    }

    int length() const override { return static_cast<int>(d_sum.get().length); }
    T scale() const override { return from_device(d_sum.get().scale); }
    void set_length(int length) override
    {
        d_sum.set(&sum::length, checked(length));
        reserve(length);
    }
    void set_scale(T scale) override { d_sum.set(&sum::scale, to_device(scale)); }
    void set_length_and_scale(int length, T scale) override
    {
        d_sum.with([&](sum& now) {
            now = { checked(length), to_device(scale), now.vlen };
        });
        reserve(length);
    }

private:
    unsigned checked(int length) const { return count_of("length", length, 2 * d_size); }

    void reserve(int length)
    {
        this->if_idle([&] { d_cursor.reserve(length - 1); });
    }

    void begin_run(int leading_zeros) override
    {
        d_cursor.begin_run(leading_zeros, d_sum.get().length - 1);
    }

    int least_input() const override { return d_cursor.least_input(); }

    int process(const work_call& call) override
    {
        const sum now = d_sum.get();
        const int count = d_cursor.outputs(call.room, call.available, now.length - 1);
        if (count == 0) {
            return 0;
        }
        const size_t scratch = now.scratch_values(count);
        now.run(d_cursor.input<on_device_t<T>>(call.inputs[0], count, now.length - 1),
                call.out<on_device_t<T>>(),
                count,
                d_scratch.at_least(scratch, call.stream),
                scratch > 0 ? call.stream : call.overlapping_stream(2 * d_size * count));
        d_cursor.advance(count, now.length - 1);
        return count;
    }

    const size_t d_size;
    guarded<sum> d_sum;
    filter_cursor d_cursor;
    dsp::growing_array<on_device_t<T>> d_scratch;
};

unsigned searched_length(size_t vlen)
{
    return count_of("vlen", static_cast<int64_t>(vlen), sizeof(float));
}

template <class Interface, class T>
class peak_impl final : public fixed_rate_block<Interface>
{
public:
    peak_impl(const std::string& name, unsigned vlen, const io_signature::sptr& outputs)
        : fixed_rate_block<Interface>(
              name,
              ports(1, dsp::most_kernel_inputs, static_cast<int>(vlen * sizeof(T))),
              outputs),
          d_vlen(vlen)
    {
    }

    bool check_topology(int ninputs, int /*noutputs*/) override
    {
        count_of("the inputs of this vlen", ninputs, d_vlen);
        return true;
    }

    int process(const work_call& call) override
    {
        dsp::peak_outputs<T> out{};
        if constexpr (std::is_same_v<Interface, argmax<T>>) {
            out.index = call.out<int16_t>();
            out.input = call.out<int16_t>(1);
        } else {
            out.value = call.out<T>();
        }
        dsp::find_peaks(list_of(call.inputs), out, call.room, d_vlen, call.stream);
        return call.room;
    }

private:
    const unsigned d_vlen;
};

} // namespace

template <class T>
typename integrate<T>::sptr integrate<T>::make(int decim, unsigned vlen)
{
    return gnuradio::make_block_sptr<integrate_impl<T>>(
        decim, item_size("vlen", vlen, sizeof(T)));
}

template <class T>
typename moving_average<T>::sptr
moving_average<T>::make(int length, T scale, int /*max_iter*/, unsigned vlen)
{
    return gnuradio::make_block_sptr<moving_average_impl<T>>(
        length, scale, item_size("vlen", vlen, sizeof(T)));
}

template <class T>
typename max_blk<T>::sptr max_blk<T>::make(size_t vlen, size_t vlen_out)
{
    require(vlen_out == 1 || vlen_out == vlen, "vlen_out must be 1 or vlen");
    if (vlen_out == vlen) {
        return make_pointwise<max_blk>(typed_name<T, T>("max_"),
                                       dsp::across_inputs<dsp::operation::maximum, T>{},
                                       vlen,
                                       { 1, any_number });
    }
    return gnuradio::make_block_sptr<peak_impl<max_blk, T>>(
        typed_name<T, T>("cuda_max_"), searched_length(vlen), one_port(sizeof(T)));
}

template <class T>
typename argmax<T>::sptr argmax<T>::make(size_t vlen)
{
    return gnuradio::make_block_sptr<peak_impl<argmax, T>>(
        typed_name<T, int16_t>("cuda_argmax_"),
        searched_length(vlen),
        ports(2, 2, sizeof(int16_t)));
}

template class integrate<int16_t>;
template class integrate<int32_t>;
template class integrate<float>;
template class integrate<gr_complex>;
template class moving_average<int16_t>;
template class moving_average<int32_t>;
template class moving_average<float>;
template class moving_average<gr_complex>;
template class max_blk<int16_t>;
template class max_blk<int32_t>;
template class max_blk<float>;
template class argmax<int16_t>;
template class argmax<int32_t>;
template class argmax<float>;

} // namespace gr::cuda
