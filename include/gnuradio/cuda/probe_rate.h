// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Measures the finished items a second, and sends them to the message port `rate`.
class CUDA_API probe_rate : public sync_block
{
public:
    using sptr = std::shared_ptr<probe_rate>;

    static sptr make(size_t itemsize,
                     double update_rate_ms = 500.0,
                     double alpha = 0.0001,
                     const std::string& name = "");

    virtual double rate() const = 0;
    virtual void set_alpha(double alpha) = 0;
    virtual void set_name(const std::string& name) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
