// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/prefetch.cuh"
#include "dsp/common/threads.cuh"

/*
 * A job is a kernel that other blocks may be fused into. It is a struct with
 *   most_threads, resident_blocks   its launch bounds, of which the second may be 0
 *   operator()(load, store)         which reads and writes through the functions here
 * In the library both ports are own_pointers. NVRTC compiles it again with a run_load and
 * a run_store, so its header must be among those that lib/CMakeLists.txt lists for NVRTC.
 */
namespace gr::cuda::dsp {

struct own_pointers {
};

template <class Port>
constexpr bool is_fused = !std::is_same_v<Port, own_pointers>;

template <class Load, class T>
__host__ __device__ __forceinline__ T read_port(const Load& load,
                                                const T* own,
                                                ptrdiff_t index)
{
    if constexpr (is_fused<Load>) {
        return load.finish(load.fetch(index), index);
    } else {
        return read_only(own + index);
    }
}

//! Reads the value at index_of(k) for each k. All the loads come before any arithmetic.
template <class T, int Count, class Load, class IndexOf>
__host__ __device__ __forceinline__ void
read_port(T (&values)[Count], const Load& load, const T* own, const IndexOf& index_of)
{
    if constexpr (is_fused<Load>) {
        decltype(load.fetch(0)) fetched[Count];
        GR_CUDA_UNROLL
        for (int k = 0; k < Count; ++k) {
            fetched[k] = load.fetch(index_of(k));
        }
        GR_CUDA_UNROLL
        for (int k = 0; k < Count; ++k) {
            values[k] = load.finish(fetched[k], index_of(k));
        }
    } else {
        GR_CUDA_UNROLL
        for (int k = 0; k < Count; ++k) {
            values[k] = read_only(own + index_of(k));
        }
    }
}

template <class Load, class T>
__host__ __device__ __forceinline__ void
prefetch_port(const Load& load, const T* own, ptrdiff_t index)
{
    if constexpr (is_fused<Load>) {
        load.run.prefetch(index);
    } else {
        prefetch(own + index);
    }
}

template <class Store, class T>
__host__ __device__ __forceinline__ void
write_port(const Store& store, T* own, ptrdiff_t index, T value)
{
    if constexpr (is_fused<Store>) {
        store(index, value);
    } else {
        own[index] = value;
    }
}

//! \p part of a job, or if its ports are fused, what its through(load, store) gives.
template <class Part, class Load, class Store>
__device__ __forceinline__ decltype(auto)
through(const Part& part, const Load& load, const Store& store)
{
    if constexpr (is_fused<Load>) {
        return part.through(load, store);
    } else {
        return (part);
    }
}

/*!
 * Has \p value worked out by here. The compiler might else move a last sum into the
 * branch that stores it and away from its product, and so round otherwise with other
 * ports.
 */
__host__ __device__ __forceinline__ void settle([[maybe_unused]] float2& value)
{
#ifdef __CUDA_ARCH__
    asm volatile("" : "+f"(value.x), "+f"(value.y));
#endif
}

} // namespace gr::cuda::dsp
