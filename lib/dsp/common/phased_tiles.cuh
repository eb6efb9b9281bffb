// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"

#include <memory>

/*
 * A kernel whose threads share memory, written once for both backends. Its body has
 *   shared                         a type, for the memory of one thread block
 *   operator()(tile, shared&)      which works in phases, each a call of each_thread()
 * Every thread of a GPU runs the code between the phases, so that code writes no memory.
 */
namespace gr::cuda::dsp {

//! Calls act(thread) for each thread of the block, and waits until all have returned.
template <class Act>
__host__ __device__ void each_thread(const Act& act)
{
#ifdef __CUDA_ARCH__
    act(threadIdx.x);
    __syncthreads();
#else
    for (unsigned thread = 0; thread < block_threads; ++thread) {
        act(thread);
    }
#endif
}

template <class Body>
__global__ void __launch_bounds__(block_threads)
    phased_tile_kernel(const __grid_constant__ Body body)
{
    __shared__ typename Body::shared memory;
    body(blockIdx.x, memory);
}

//! Queues \p body for each tile below \p tiles.
template <class Body>
void for_each_tile(const Body& body, unsigned tiles, cudaStream_t stream)
{
    if (tiles == 0) {
        return;
    }
    launch(
        stream,
        [&] { phased_tile_kernel<<<tiles, block_threads, 0, stream>>>(body); },
        [=] {
            const auto memory = std::make_unique<typename Body::shared>();
            for (unsigned tile = 0; tile < tiles; ++tile) {
                body(tile, *memory);
            }
        });
}

} // namespace gr::cuda::dsp
