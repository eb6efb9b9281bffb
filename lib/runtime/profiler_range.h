// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <nvtx3/nvToolsExt.h>

#include <string>

namespace gr::cuda {

//! Shows the work queued during its life under \p name in Nsight.
class profiler_range
{
public:
    explicit profiler_range(const std::string& name) { nvtxRangePushA(name.c_str()); }
    ~profiler_range() { nvtxRangePop(); }
    profiler_range(const profiler_range&) = delete;
    profiler_range& operator=(const profiler_range&) = delete;
};

} // namespace gr::cuda
