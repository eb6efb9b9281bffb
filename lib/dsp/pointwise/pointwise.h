// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

#include <type_traits>

/*
 * A pointwise operation is a functor with `input` and `output` types, shared by both
 * backends. Its call operator takes a value of the first input, and perhaps that value's
 * position. It may also have
 *   output fold(output so_far, input next)   to take in each further input, and
 *   output second(input value)               to give a second output.
 * Each header of functors ends with a list of the ones that are built. NVRTC compiles the
 * headers in this folder too, which is all that a functor needs to be fused. If it adds
 * two products, it should do so with two_products(): see numbers.h.
 */
namespace gr::cuda::dsp {

//! In values, of which a vector item has several.
struct position {
    uint64_t in_stream = 0; //!< since start() or unlock()
    unsigned in_call = 0;   //!< from the start of some item, which in a call is its first

    __host__ __device__ position operator+(unsigned values) const
    {
        return { in_stream + values, in_call + values };
    }
};

template <class Op, class = void>
constexpr bool folds = false;
template <class Op>
constexpr bool folds<Op, std::void_t<decltype(&Op::fold)>> = true;

template <class Op, class = void>
constexpr bool splits = false;
template <class Op>
constexpr bool splits<Op, std::void_t<decltype(&Op::second)>> = true;

template <class Op, class Value, class = void>
constexpr bool takes_position = false;
template <class Op, class Value>
constexpr bool takes_position<
    Op,
    Value,
    std::void_t<decltype(std::declval<Op>()(std::declval<Value>(), position{}))>> = true;

//! Of a \p value of the first input.
template <class Op, class Value>
__host__ __device__ auto
first_result(const Op& op, Value value, [[maybe_unused]] position at)
{
    if constexpr (takes_position<Op, Value>) {
        return op(value, at);
    } else {
        return op(value);
    }
}

#ifndef __CUDACC_RTC__
template <class Op>
struct pointwise {
    //! Queues \p op for \p count values of each port, after \p skipped. They are at \p
    //! first.
    static void apply(const Op& op,
                      input_list inputs,
                      output_list outputs,
                      unsigned count,
                      cudaStream_t stream,
                      position first = {},
                      unsigned skipped = 0);
};

//! Likewise, for one input and one output.
template <class Op>
void transform(const Op& op,
               const typename Op::input* in,
               typename Op::output* out,
               unsigned count,
               cudaStream_t stream)
{
    const void* input = in;
    void* output = out;
    pointwise<Op>::apply(op, { &input, 1 }, { &output, 1 }, count, stream);
}
#endif

} // namespace gr::cuda::dsp
