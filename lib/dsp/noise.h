// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gr::cuda::dsp {

enum class distribution { uniform, gaussian };

/*!
 * Complex noise in which sample n is a function of the seed and n alone (Philox4x32-10).
 * Each part is \p scale times a value that is uniform in (-1, 1), or standard normal.
 */
struct noise {
    distribution shape;
    float scale;
    uint64_t seed;
};

//! Queues samples \p first to \p first + \p count.
void generate(
    const noise& source, uint64_t first, float2* out, size_t count, cudaStream_t stream);

} // namespace gr::cuda::dsp
