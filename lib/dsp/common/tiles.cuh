// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"
#include "runtime/gpu_probe.h"

#include <algorithm>
#include <vector>

// Kernels that work on a tile in shared memory, written once for both backends. Each is
// a series of loops with barriers between them, and no register outlives a loop's step.
// Every thread of a GPU runs the code between the loops, so that code writes no memory.
namespace gr::cuda::dsp {

//! What a kernel may have without asking.
constexpr size_t usual_tile_bytes = 48 << 10;

//! Beyond this, an H100's multiprocessor holds one tile, and idles at its barriers.
inline size_t most_tile_bytes()
{
    constexpr size_t half_of_a_multiprocessor = 112 << 10;
    return active_backend().is_gpu()
               ? std::min(half_of_a_multiprocessor, most_shared_bytes_per_block())
               : half_of_a_multiprocessor;
}

//! Shares step(i), for each i below \p count, among the tile's threads.
template <class Step>
__host__ __device__ __forceinline__ void tile_loop(unsigned count, const Step& step)
{
#ifdef __CUDA_ARCH__
#pragma unroll 1
    for (unsigned index = threadIdx.x; index < count; index += blockDim.x) {
        step(index);
    }
#else
    for (unsigned index = 0; index < count; ++index) {
        step(index);
    }
#endif
}

//! A tile_loop() of store(i, load(i)), with \p InFlight loads before the first store.
template <unsigned InFlight, class Load, class Store>
__host__ __device__ __forceinline__ void
tile_copy(unsigned count, const Load& load, const Store& store)
{
#ifdef __CUDA_ARCH__
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < count; first += InFlight * blockDim.x) {
        decltype(load(0U)) values[InFlight];
#pragma unroll
        for (unsigned step = 0; step < InFlight; ++step) {
            values[step] = load(min(first + step * blockDim.x, count - 1));
        }
#pragma unroll
        for (unsigned step = 0; step < InFlight; ++step) {
            if (const unsigned index = first + step * blockDim.x; index < count) {
                store(index, values[step]);
            }
        }
    }
#else
    tile_loop(count, [&](unsigned index) { store(index, load(index)); });
#endif
}

//! Goes between two loops if one writes what the other reads or writes.
__host__ __device__ __forceinline__ void tile_barrier()
{
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
}

//! Calls act(thread) for each of block_threads, and then has a barrier.
template <class Act>
__host__ __device__ void each_thread(const Act& act)
{
#ifdef __CUDA_ARCH__
    act(threadIdx.x);
#else
    tile_loop(block_threads, act);
#endif
    tile_barrier();
}

template <class Body>
__global__ void __launch_bounds__(block_threads, Body::resident_tiles)
    tile_kernel(const __grid_constant__ Body body)
{
    extern __shared__ __align__(16) float2 tile_memory[];
    body(blockIdx.x, tile_memory);
}

//! Call this first if \p Body takes more than usual_tile_bytes.
template <class Body>
void allow_large_tiles()
{
    if (active_backend().is_gpu()) {
        allow_shared_bytes(reinterpret_cast<const void*>(tile_kernel<Body>),
                           most_tile_bytes());
    }
}

/*!
 * Queues body(tile, memory) for each of \p tiles, with \p bytes of memory for each.
 * Body::resident_tiles is how many tiles should share a multiprocessor's registers.
 */
template <class Body>
void for_each_tile(const Body& body,
                   unsigned tiles,
                   size_t bytes,
                   cudaStream_t stream,
                   unsigned threads = block_threads)
{
    if (tiles == 0) {
        return;
    }
    launch(
        stream,
        [&] { tile_kernel<<<tiles, threads, bytes, stream>>>(body); },
        [=] {
            std::vector<float2> memory;
            for (unsigned tile = 0; tile < tiles; ++tile) {
                // NaNs show a read of what the tile has not written.
                memory.assign((bytes + sizeof(float2) - 1) / sizeof(float2),
                              { NAN, NAN });
                body(tile, memory.data());
            }
        });
}

template <class Body>
struct with_typed_memory {
    static constexpr unsigned resident_tiles = 0; // the compiler's choice
    Body body;

    __host__ __device__ void operator()(unsigned tile, void* memory) const
    {
        body(tile, *static_cast<typename Body::shared*>(memory));
    }
};

//! Likewise, for a body whose memory is a Body::shared.
template <class Body>
void for_each_tile(const Body& body, unsigned tiles, cudaStream_t stream)
{
    static_assert(sizeof(typename Body::shared) <= usual_tile_bytes);
    for_each_tile(
        with_typed_memory<Body>{ body }, tiles, sizeof(typename Body::shared), stream);
}

} // namespace gr::cuda::dsp
