// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

/*
 * A pointwise operation is a functor with `input` and `output` types, shared by both
 * backends. Its call operator takes a value of the first input, and perhaps that value's
 * position. It may also have
 *   output fold(output so_far, input next)   to take in each further input, and
 *   output second(input value)               to give a second output.
 * Each header of functors ends with a list of the ones that are built.
 */
namespace gr::cuda::dsp {

//! In values, of which a vector item has several.
struct position {
    uint64_t in_stream = 0; //!< since start() or unlock()
    unsigned in_call = 0;   //!< from the ports' pointers, where an item begins

    __host__ __device__ position operator+(unsigned values) const
    {
        return { in_stream + values, in_call + values };
    }
};

template <class Op>
struct pointwise {
    //! Queues \p op for \p count values of each port, from \p first on.
    static void apply(const Op& op,
                      input_list inputs,
                      output_list outputs,
                      unsigned count,
                      cudaStream_t stream,
                      position first = {});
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

} // namespace gr::cuda::dsp
