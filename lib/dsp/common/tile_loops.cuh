// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/threads.cuh"

// Kernels that work on a tile in shared memory, written once for both backends. Each is
// a series of loops with barriers between them, and only thread_values outlive a loop's
// step. Every thread of a GPU runs the code between the loops, so that code writes no
// memory.
namespace gr::cuda::dsp {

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

//! A \p T for each thread, in its registers, for loops with one step for each of up to
//! \p Threads.
template <class T, unsigned Threads>
class thread_values
{
public:
#ifdef __CUDA_ARCH__
    __host__ __device__ T& operator[](unsigned /*thread*/) { return d_own; }

private:
    T d_own;
#else
    __host__ __device__ T& operator[](unsigned thread) { return d_all[thread]; }

private:
    T d_all[Threads];
#endif
};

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

} // namespace gr::cuda::dsp
