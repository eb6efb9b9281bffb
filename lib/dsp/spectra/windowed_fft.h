// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/job_queue.h"
#include "dsp/spectra/fft_plan.h"
#include "runtime/allocation.h"

#include <optional>
#include <vector>

namespace gr::cuda::dsp {

struct fft_layout {
    unsigned size;
    bool forward;
    bool real_input;
    bool shift; //!< of the output if forward, and else of the windowed input
};

//! The stock FFT block's arithmetic.
class windowed_fft
{
public:
    //! \p window is empty, or as long as a frame.
    windowed_fft(const fft_layout& layout, const std::vector<float>& window);

    //! If not, its calls must be on one stream.
    bool is_one_job() const { return d_plan == nullptr; }

    //! Nearly all of \p frames, and a number that run() does in one go.
    unsigned quickest_batch(unsigned frames) const;

    void run(const void* in, float2* out, unsigned frames, const job_queue& queue) const;

private:
    fft_layout d_layout;
    std::optional<device_array<float2>> d_weights; //!< unless it is a plain FFT
    std::unique_ptr<fft_plan> d_plan;              //!< unless one kernel does it all
};

} // namespace gr::cuda::dsp
