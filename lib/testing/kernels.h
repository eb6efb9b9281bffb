// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gr::cuda::testing {

/*!
 * One output of a mixer. Each output item is, byte by byte, the oldest item of its window
 * on the first input, plus \p weight times the newest on each input.
 */
struct mix {
    const uint8_t* first;
    const uint8_t* second; //!< may be null
    uint8_t* out;
    size_t item_size;
    size_t window;
    size_t decimation;
    size_t interpolation;
    uint8_t weight;

    __host__ __device__ void operator()(size_t item) const { write(item, 0, item_size); }

    //! The bytes of \p item from \p begin to \p end.
    __host__ __device__ void write(size_t item, size_t begin, size_t end) const
    {
        const size_t oldest =
            (interpolation == 1 ? item : item / interpolation) * decimation * item_size;
        const size_t newest = oldest + (window - 1) * item_size;
        for (size_t byte = begin; byte < end; ++byte) {
            const unsigned added = first[newest + byte] +
                                   (second != nullptr ? 3U * second[newest + byte] : 0U);
            out[item * item_size + byte] =
                static_cast<uint8_t>(first[oldest + byte] + weight * added);
        }
    }
};

void queue_mix(const mix& job, size_t items, cudaStream_t stream);

//! A slow kernel.
void queue_stall(unsigned microseconds, cudaStream_t stream);

//! A kernel that faults. On a GPU that is the end of the process's use of it.
void queue_fault(cudaStream_t stream);

} // namespace gr::cuda::testing
