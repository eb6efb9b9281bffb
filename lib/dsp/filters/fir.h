// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/job_queue.h"
#include "dsp/filters/fir_call.h"

#include <memory>
#include <vector>

namespace gr::cuda::dsp {

/*!
 * A polyphase FIR filter with no state. Output m is the sum over k of
 * taps[k * interpolation + m * decimation % interpolation] times
 * x[m * decimation / interpolation - k].
 */
template <class Sample>
class fir
{
public:
    //! Chooses the quickest form. \p Tap is float, or \p Sample.
    template <class Tap>
    static std::unique_ptr<fir> make(const fir_shape& shape,
                                     const std::vector<Tap>& taps);

    virtual ~fir() = default;

    //! Whether run() is one job. It may be fused if the call converts nothing.
    virtual bool is_one_job() const { return false; }
    virtual void run(const fir_call<Sample>& call, const job_queue& queue) const = 0;
};

} // namespace gr::cuda::dsp
