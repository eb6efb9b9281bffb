// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/compensated.h"
#include "dsp/common/indexing.h"
#include "dsp/common/ports.cuh"

namespace gr::cuda::dsp {

//! The reduction of sum_groups().
template <class T, class Load = own_pointers, class Store = own_pointers>
struct group_sum {
    using partial = wide<T>;
    const T* in;
    T* out;
    size_t group;
    divider vlen;
    Load input_port;
    Store output_port;

    template <class FusedLoad, class FusedStore>
    __device__ group_sum<T, FusedLoad, FusedStore> through(const FusedLoad& load,
                                                           const FusedStore& store) const
    {
        return { in, out, group, vlen, load, store };
    }

    __host__ __device__ size_t locate(unsigned output) const
    {
        const auto [item, value] = vlen.divide(output);
        return item * group * vlen.value() + value;
    }
    __host__ __device__ partial term(size_t first, size_t number) const
    {
        return widened(read_port(input_port, in, first + number * vlen.value()));
    }
    __host__ __device__ partial merge(partial a, partial b) const { return plus(a, b); }
    __host__ __device__ void store(unsigned output, partial sum) const
    {
        write_port(output_port, out, output, narrowed<T>(sum));
    }
};

} // namespace gr::cuda::dsp
