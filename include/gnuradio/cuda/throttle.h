// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Limits the rate, in steps of 5 ms at most. The output is optional.
class CUDA_API throttle : public sync_block
{
public:
    using sptr = std::shared_ptr<throttle>;

    //! \param ignore_tags false lets an `rx_rate` tag set the rate
    static sptr make(size_t itemsize,
                     double samples_per_sec,
                     bool ignore_tags = true,
                     unsigned maximum_items_per_chunk = 0);

    virtual double sample_rate() const = 0;
    virtual void set_sample_rate(double rate) = 0;
    virtual unsigned maximum_items_per_chunk() const = 0;
    virtual void set_maximum_items_per_chunk(unsigned maximum_items_per_chunk) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
