// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gr::cuda::dsp {

enum class distribution { uniform, gaussian, laplacian, impulse };

/*!
 * Noise in which value n is a function of the seed and n alone (Philox4x32-10).
 * Each is \p scale times a draw from the stock block's distribution of that name.
 */
struct noise {
    distribution shape;
    float scale;
    uint64_t seed;
};

//! Queues samples \p first to \p first + \p count. A complex sample is two values.
template <class T>
void generate(
    const noise& source, uint64_t first, T* out, size_t count, cudaStream_t stream);

//! One sample, made on the host.
template <class T>
T noise_sample(const noise& source, uint64_t number);

} // namespace gr::cuda::dsp
