// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/filters/state_space.h"

#include <cuda_runtime_api.h>

#include <memory>

namespace gr::cuda::dsp {

//! A recursive filter on each of many channels. All its calls must be on one stream.
class iir
{
public:
    //! A sample has \p parts floats: 1, or 2 if it is complex, as it is for complex taps.
    static std::unique_ptr<iir>
    make(const iir_taps& taps, unsigned channels, unsigned parts);

    virtual ~iir() = default;
    virtual void run(const void* in, void* out, unsigned items, cudaStream_t stream) = 0;
};

//! What a filter does before and after its recursion.
enum class iir_ends {
    plain,
    rms_of_real,   //!< it filters the power, and gives the root
    rms_of_complex //!< likewise
};

//! One that runs many steps of a channel at once.
class parallel_iir : public iir
{
public:
    static constexpr unsigned most_order = 16;

    //! Only a filter of order 1 may have other \p ends.
    static std::unique_ptr<parallel_iir>
    make(const state_space& filter, unsigned channels, iir_ends ends = iir_ends::plain);

    //! Keeps the state. The order must be the same, and no call may still be queued.
    virtual void retune(const state_space& filter) = 0;
};

} // namespace gr::cuda::dsp
