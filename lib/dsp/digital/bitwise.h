// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/pointwise/pointwise.h"

// Functors on bytes. The logical ones serve wider integers too, as vectors of bytes.
namespace gr::cuda::dsp {

enum class logic { conjunction, disjunction, exclusion };

template <logic Logic>
struct bitwise {
    using input = uint8_t;
    using output = uint8_t;

    __host__ __device__ output operator()(input x) const { return x; }
    __host__ __device__ static output fold(output a, input b)
    {
        return Logic == logic::conjunction   ? a & b
               : Logic == logic::disjunction ? a | b
                                             : a ^ b;
    }
};

struct complement {
    using input = uint8_t;
    using output = uint8_t;

    __host__ __device__ output operator()(input x) const { return ~x; }
};

struct byte_lookup {
    using input = uint8_t;
    using output = uint8_t;
    static constexpr size_t entries = 256;
    const uint8_t* table;

    __host__ __device__ output operator()(input x) const { return table[x]; }
};

#ifdef __CUDACC__ // the kernels that bitwise.cu builds
template struct pointwise<bitwise<logic::conjunction>>;
template struct pointwise<bitwise<logic::disjunction>>;
template struct pointwise<bitwise<logic::exclusion>>;
template struct pointwise<complement>;
template struct pointwise<byte_lookup>;
#endif

} // namespace gr::cuda::dsp
