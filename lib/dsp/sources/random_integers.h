// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gr::cuda::dsp {

/*!
 * Equally likely integers, of which value n is a function of the seed and n alone. They
 * wrap into the output's type. No value is more likely than another by 2^-32 of its
 * chance.
 */
struct random_integers {
    uint32_t least;
    uint32_t choices; //!< above 0
    uint64_t seed;

    //! Queues values \p first to \p first + \p count. \p T is unsigned.
    template <class T>
    void generate(uint64_t first, T* out, size_t count, cudaStream_t stream) const;
};

} // namespace gr::cuda::dsp
