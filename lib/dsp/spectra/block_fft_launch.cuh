// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/launch.cuh"
#include "dsp/common/launch_job.cuh"
#include "dsp/spectra/block_fft.cuh"
#include "dsp/spectra/fft_plan.h"

namespace gr::cuda::dsp {

inline bool has_block_fft(unsigned size)
{
    return active_backend().is_gpu() && is_block_fft_size(size);
}

//! Calls \p act with \p size as a std::integral_constant.
template <unsigned Size = least_block_fft, class Act>
void with_block_fft(unsigned size, const Act& act)
{
    if (size == Size) {
        act(std::integral_constant<unsigned, Size>{});
    } else if constexpr (Size < most_block_fft) {
        with_block_fft<2 * Size>(size, act);
    }
}

template <unsigned Size>
launch_shape shape_of_ffts(unsigned transforms)
{
    using fft = block_fft<Size>;
    return { divide_up(transforms, fft::per_block),
             fft::threads_per_block,
             fft::shared_bytes };
}

} // namespace gr::cuda::dsp
