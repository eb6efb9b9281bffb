// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

// A pointwise operation is a functor with `input` and `output` types, shared by both
// backends. pointwise.cu lists the ones that transform() is built for.
namespace gr::cuda::dsp {

//! Queues out[i] = op(in[i]) for \p count values.
template <class Op>
void transform(const Op& op,
               const typename Op::input* in,
               typename Op::output* out,
               size_t count,
               cudaStream_t stream);

struct multiply_by_complex {
    using input = float2;
    using output = float2;
    float2 k;

    __host__ __device__ output operator()(input z) const
    {
        return { z.x * k.x - z.y * k.y, z.x * k.y + z.y * k.x };
    }
};

struct magnitude_squared {
    using input = float2;
    using output = float;

    __host__ __device__ output operator()(input z) const { return z.x * z.x + z.y * z.y; }
};

struct offset_bytes_to_complex {
    using input = uchar2;
    using output = float2;
    float scale;

    __host__ __device__ output operator()(input iq) const
    {
        return { (static_cast<float>(iq.x) - 127.5F) / scale,
                 (static_cast<float>(iq.y) - 127.5F) / scale };
    }
};

} // namespace gr::cuda::dsp
