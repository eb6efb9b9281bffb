// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"

namespace gr::cuda::dsp {

//! Gives 1 from a sample above `high` until one below `low`, and from then on 0.
class hysteresis
{
public:
    //! The last limit that a sample passed.
    enum class crossing : unsigned { none, low, high };

    struct limits {
        float low;
        float high;
        float initial; //!< the output before any crossing

        __host__ __device__ float output(crossing last) const
        {
            return last == crossing::none ? initial : last == crossing::high ? 1 : 0;
        }
    };

    explicit hysteresis(const limits& given);

    void run(const void* in, void* out, unsigned items, cudaStream_t stream);

    //! On the device, once the calls so far have run.
    crossing* last_crossing() const { return d_scan.states(); }

    limits settings;

private:
    carried_scan<crossing> d_scan;
};

} // namespace gr::cuda::dsp
