// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/numbers.h"
#include "dsp/common/unroll.h"

namespace gr::cuda::dsp {

/*!
 * Adds tap(j) * sample(i + j) to sums[i], for each j below \p taps. The samples stay in
 * registers, so each load serves \p Run products. load_taps(j, chunk) fills a chunk of
 * Run taps from j on, and \p taps is a whole number of chunks.
 */
template <class Tap, unsigned Run, class Sample, class LoadSample, class LoadTaps>
__host__ __device__ __forceinline__ void slide_window(Sample (&sums)[Run],
                                                      unsigned taps,
                                                      const LoadSample& sample,
                                                      const LoadTaps& load_taps)
{
    Sample window[Run];
    GR_CUDA_UNROLL
    for (unsigned index = 0; index + 1 < Run; ++index) {
        window[index] = sample(index);
    }
    for (int first = 0; first < static_cast<int>(taps); first += Run) {
        Tap chunk[Run];
        load_taps(first, chunk);
        GR_CUDA_UNROLL
        for (int tap = 0; tap < static_cast<int>(Run); ++tap) {
            window[(tap + Run - 1) % Run] =
                sample(first + tap + static_cast<int>(Run) - 1);
            GR_CUDA_UNROLL
            for (unsigned index = 0; index < Run; ++index) {
                sums[index] =
                    add_product(sums[index], window[(tap + index) % Run], chunk[tap]);
            }
        }
    }
}

} // namespace gr::cuda::dsp
