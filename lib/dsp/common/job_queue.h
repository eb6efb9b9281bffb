// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/compiled_kernel.h"

namespace gr::cuda::dsp {

//! Launches a job, as ports.cuh describes it, with other blocks' work in its ports.
class fused_launch
{
public:
    virtual ~fused_launch() = default;
    virtual void launch(const char* job_type,
                        const void* job,
                        const launch_shape& shape,
                        cudaStream_t stream) = 0;
};

//! Where a kernel's work goes. With `fused` that is one job, whose pointers are not used.
struct job_queue {
    job_queue(cudaStream_t stream,
              fused_launch* fused = nullptr) // NOLINT(google-explicit-constructor)
        : stream(stream), fused(fused)
    {
    }

    cudaStream_t stream;
    fused_launch* fused;
};

} // namespace gr::cuda::dsp
