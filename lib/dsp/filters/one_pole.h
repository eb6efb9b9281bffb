// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/carried_scan.h"
#include "dsp/common/compensated.h"

namespace gr::cuda::dsp {

//! s[n] = pole * s[n - 1] + gain * x[n], and y[n] = s[n] + zero_gain * s[n - 1].
struct one_pole_taps {
    double pole;
    double gain;
    double zero_gain;
};

//! A first-order recursive filter on each of many channels.
class one_pole
{
public:
    explicit one_pole(unsigned channels);

    void run(const one_pole_taps& taps,
             const float* in,
             float* out,
             unsigned items,
             cudaStream_t stream);

private:
    carried_scan<compensated> d_scan;
};

} // namespace gr::cuda::dsp
