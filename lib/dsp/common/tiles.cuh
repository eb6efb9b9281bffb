// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"
#include "dsp/common/tile_loops.cuh"
#include "runtime/gpu_probe.h"

#include <algorithm>
#include <vector>

// Launches the kernels that tile_loops.cuh describes.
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

template <class Body>
void each_tile_on_cpu(unsigned tiles, size_t bytes, const Body& body)
{
    std::vector<float2> memory;
    for (unsigned tile = 0; tile < tiles; ++tile) {
        // NaNs show a read of what the tile has not written.
        memory.assign((bytes + sizeof(float2) - 1) / sizeof(float2), { NAN, NAN });
        body(tile, memory.data());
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
        [=] { each_tile_on_cpu(tiles, bytes, body); });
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
