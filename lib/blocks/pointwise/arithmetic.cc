// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/abs_blk.h>
#include <gnuradio/cuda/add_blk.h>
#include <gnuradio/cuda/add_const.h>
#include <gnuradio/cuda/add_const_v.h>
#include <gnuradio/cuda/conjugate_cc.h>
#include <gnuradio/cuda/divide.h>
#include <gnuradio/cuda/exponentiate_const_cci.h>
#include <gnuradio/cuda/multiply.h>
#include <gnuradio/cuda/multiply_conjugate_cc.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/multiply_const_v.h>
#include <gnuradio/cuda/mute.h>
#include <gnuradio/cuda/nlog10_ff.h>
#include <gnuradio/cuda/sub.h>

#include "blocks/pointwise/pointwise_block.h"
#include "buffer/messages.h"
#include "buffer/ports.h"
#include "dsp/pointwise/arithmetic.h"
#include "runtime/device_table.h"
#include "runtime/shared_with_device.h"

namespace gr::cuda {
namespace {

using dsp::operation;

template <class Interface, operation Operation, class T>
auto make_across_inputs(const std::string& stem, size_t vlen, int least_inputs = 1)
{
    return make_pointwise<Interface>(typed_name<T, T>(stem),
                                     dsp::across_inputs<Operation, on_device_t<T>>{},
                                     vlen,
                                     { least_inputs, any_number });
}

template <class Interface, operation Operation, class T>
class constant_impl final
    : public pointwise_block<Interface, dsp::with_constant<Operation, on_device_t<T>>>
{
    using op = dsp::with_constant<Operation, on_device_t<T>>;

public:
    constant_impl(const std::string& stem, T k, size_t vlen)
        : pointwise_block<Interface, op>(typed_name<T, T>(stem), { to_device(k) }, vlen)
    {
    }

    T k() const override { return from_device(this->d_op.get().k); }
    void set_k(T k) override { this->d_op.set(&op::k, to_device(k)); }
};

template <class Interface, operation Operation, class T>
class vector_impl final
    : public pointwise_block<Interface, dsp::with_vector<Operation, on_device_t<T>>>
{
    using op = dsp::with_vector<Operation, on_device_t<T>>;

public:
    vector_impl(const std::string& stem, const std::vector<T>& k)
        : pointwise_block<Interface, op>(
              typed_name<T, T>(stem),
              { nullptr, dsp::divider(count_of("the length of k", k.size(), sizeof(T))) },
              k.size()),
          d_k(k)
    {
        upload(k);
    }

    std::vector<T> k() const override { return d_k.get(); }

    void set_k(const std::vector<T>& k) override
    {
        d_k.with([&](std::vector<T>& held) {
            within("the length of k", k.size(), held.size(), held.size());
            upload(k);
            held = k;
        });
    }

private:
    void upload(const std::vector<T>& k)
    {
        const auto table = make_shared_with_device<device_array<on_device_t<T>>>(
            device_table(to_device(k)));
        std::shared_ptr<const void> former =
            table; // which waits as it goes, so not under the lock
        this->d_op.with([&](op& now) {
            now.k = table->data();
            std::swap(this->d_tables, former);
        });
    }

    guarded<std::vector<T>> d_k;
};

template <class T, class Op = dsp::gate<on_device_t<T>>>
class mute_impl final : public pointwise_block<mute_blk<T>, Op>
{
public:
    explicit mute_impl(bool mute)
        : pointwise_block<mute_blk<T>, Op>(typed_name<T, T>("mute_"), { mute }, 1)
    {
        on_message(*this, "set_mute", [this](const pmt::pmt_t& message) {
            set_mute(pmt::to_bool(value_of(message, "mute")));
        });
    }

    bool mute() const override { return this->d_op.get().is_shut; }
    void set_mute(bool mute) override { this->d_op.set(&Op::is_shut, mute); }
};

class exponentiate_impl final : public fixed_rate_block<exponentiate_const_cci>,
                                public fusable
{
public:
    exponentiate_impl(int exponent, int size)
        : fixed_rate_block("cuda_exponentiate_const_cci",
                           ports(1, any_number, size),
                           ports(1, any_number, size)),
          d_size(size),
          d_exponent(exponent)
    {
    }

    void set_exponent(int exponent) override { d_exponent = exponent; }
    bool check_topology(int ninputs, int noutputs) override
    {
        return ninputs == noutputs;
    }

    fusion_traits traits_for_fusion() const override
    {
        return fusion_traits::of(*dsp::kind_of<dsp::whole_power>());
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, d_size);
        const dsp::whole_power op{ static_cast<unsigned>(
            std::max(d_exponent.load(), 1)) };
        if (fused_block* chain = call.fusion()) {
            chain->apply(call,
                         { dsp::kind_of<dsp::whole_power>(), &op, nullptr, 1 },
                         0,
                         count * d_size / sizeof(float2));
            return count;
        }
        cudaStream_t stream =
            call.overlapping_stream(2 * call.inputs.size() * count * d_size);
        for (size_t port = 0; port < call.inputs.size(); ++port) {
            dsp::transform(op,
                           call.in<float2>(port),
                           call.out<float2>(port),
                           count * d_size / sizeof(float2),
                           stream);
        }
        return count;
    }

private:
    const size_t d_size;
    std::atomic<int> d_exponent;
};

} // namespace

exponentiate_const_cci::sptr exponentiate_const_cci::make(int exponent, size_t vlen)
{
    return gnuradio::make_block_sptr<exponentiate_impl>(
        exponent, item_size("vlen", vlen, sizeof(gr_complex)));
}

template <class T>
typename add_blk<T>::sptr add_blk<T>::make(size_t vlen)
{
    return make_across_inputs<add_blk, operation::add, T>("add_", vlen);
}

template <class T>
typename sub<T>::sptr sub<T>::make(size_t vlen)
{
    return make_across_inputs<sub, operation::subtract, T>("sub_", vlen);
}

template <class T>
typename multiply<T>::sptr multiply<T>::make(size_t vlen)
{
    return make_across_inputs<multiply, operation::multiply, T>("multiply_", vlen);
}

template <class T>
typename divide<T>::sptr divide<T>::make(size_t vlen)
{
    return make_across_inputs<divide, operation::divide, T>(
        "divide_", vlen, std::is_integral_v<T> ? 1 : 2);
}

template <class T>
typename add_const<T>::sptr add_const<T>::make(T k)
{
    return gnuradio::make_block_sptr<constant_impl<add_const, operation::add, T>>(
        "add_const_", k, 1);
}

template <class T>
typename multiply_const<T>::sptr multiply_const<T>::make(T k, size_t vlen)
{
    return gnuradio::make_block_sptr<
        constant_impl<multiply_const, operation::multiply, T>>(
        "multiply_const_", k, vlen);
}

template <class T>
typename add_const_v<T>::sptr add_const_v<T>::make(const std::vector<T>& k)
{
    return gnuradio::make_block_sptr<vector_impl<add_const_v, operation::add, T>>(
        "add_const_v", k);
}

template <class T>
typename multiply_const_v<T>::sptr multiply_const_v<T>::make(const std::vector<T>& k)
{
    return gnuradio::make_block_sptr<
        vector_impl<multiply_const_v, operation::multiply, T>>("multiply_const_v", k);
}

template <class T>
typename abs_blk<T>::sptr abs_blk<T>::make(size_t vlen)
{
    return make_pointwise<abs_blk>(typed_name<T, T>("abs_"), dsp::absolute<T>{}, vlen);
}

template <class T>
typename mute_blk<T>::sptr mute_blk<T>::make(bool mute)
{
    return gnuradio::make_block_sptr<mute_impl<T>>(mute);
}

conjugate_cc::sptr conjugate_cc::make()
{
    return make_pointwise<conjugate_cc>("conjugate_cc", dsp::conjugation{}, 1);
}

multiply_conjugate_cc::sptr multiply_conjugate_cc::make(size_t vlen)
{
    return make_pointwise<multiply_conjugate_cc>(
        "multiply_conjugate_cc", dsp::conjugate_product{}, vlen, { 2, 2 });
}

nlog10_ff::sptr nlog10_ff::make(float n, size_t vlen, float k)
{
    return make_pointwise<nlog10_ff>(
        "nlog10_ff", dsp::scaled_log10{ not_nan("n", n), not_nan("k", k) }, vlen);
}

template class abs_blk<int16_t>;
template class abs_blk<int32_t>;
template class abs_blk<float>;
template class add_blk<int16_t>;
template class add_blk<int32_t>;
template class add_blk<float>;
template class add_blk<gr_complex>;
template class sub<int16_t>;
template class sub<int32_t>;
template class sub<float>;
template class sub<gr_complex>;
template class multiply<int16_t>;
template class multiply<int32_t>;
template class multiply<float>;
template class multiply<gr_complex>;
template class divide<int16_t>;
template class divide<int32_t>;
template class divide<float>;
template class divide<gr_complex>;
template class add_const<uint8_t>;
template class add_const<int16_t>;
template class add_const<int32_t>;
template class add_const<float>;
template class add_const<gr_complex>;
template class add_const_v<uint8_t>;
template class add_const_v<int16_t>;
template class add_const_v<int32_t>;
template class add_const_v<float>;
template class add_const_v<gr_complex>;
template class multiply_const<int16_t>;
template class multiply_const<int32_t>;
template class multiply_const<float>;
template class multiply_const<gr_complex>;
template class multiply_const_v<int16_t>;
template class multiply_const_v<int32_t>;
template class multiply_const_v<float>;
template class multiply_const_v<gr_complex>;
template class mute_blk<int16_t>;
template class mute_blk<int32_t>;
template class mute_blk<float>;
template class mute_blk<gr_complex>;

} // namespace gr::cuda
