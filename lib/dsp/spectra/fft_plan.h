// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace gr::cuda::dsp {

constexpr unsigned least_block_fft = 256;
constexpr unsigned most_block_fft = 8192; // 64 KiB of shared memory, as sm_75 has

//! Whether a GPU does such an FFT inside a kernel of ours.
constexpr bool is_block_fft_size(unsigned size)
{
    return size >= least_block_fft && size <= most_block_fft && (size & (size - 1)) == 0;
}

constexpr unsigned most_fft_size = 1U << 27;

//! Unnormalised complex FFTs of one size, by cuFFT or on the CPU backend by FFTW.
class fft_plan
{
public:
    static std::unique_ptr<fft_plan> make(unsigned size, bool forward);
    virtual ~fft_plan() = default;

    //! Nearly all of \p frames, and a number that run() does in one go.
    static unsigned whole_batch(unsigned frames);

    //! \p out may be \p in. Every call must use the same stream.
    virtual void
    run(const float2* in, float2* out, unsigned frames, cudaStream_t stream) = 0;
};

} // namespace gr::cuda::dsp
