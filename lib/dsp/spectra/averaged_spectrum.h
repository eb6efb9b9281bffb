// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/compensated.h"
#include "dsp/common/growing_array.h"
#include "dsp/spectra/fft_plan.h"
#include "runtime/allocation.h"

#include <vector>

namespace gr::cuda::dsp {

struct spectrum_layout {
    unsigned size;
    unsigned hop;
    unsigned averages;
    bool shift;
    bool scrubs =
        false; //!< takes samples that are not finite, or absurdly large, to be 0
};

//! Mean power spectra in dB, in which a tone of amplitude 1 on a bin reads 0.
class averaged_spectrum
{
public:
    struct progress {
        unsigned frames;
        unsigned spectra;
    };

    //! \p window is empty, or as long as a frame with a sum other than 0.
    averaged_spectrum(const spectrum_layout& layout, const std::vector<float>& window);

    //! Takes some of the \p frames, at least one. A mean may span many calls.
    progress run(const float2* in,
                 unsigned frames,
                 float* out,
                 unsigned room,
                 cudaStream_t stream);

    unsigned frames_pending() const { return d_pending; }
    void drop_pending() { d_pending = 0; }

private:
    spectrum_layout d_layout;
    unsigned d_parts; //!< that a frame is split into for our kernel. 0 if d_plan does it.
    std::unique_ptr<fft_plan> d_plan;
    unsigned d_resident; //!< transforms of that kernel, which the GPU holds at once
    growing_array<float2> d_frames; //!< their spectra, or their parts
    device_array<float> d_sums;     //!< of each resident transform
    device_array<float2> d_weights;
    device_array<compensated> d_pending_sums;
    unsigned d_pending = 0;
};

} // namespace gr::cuda::dsp
