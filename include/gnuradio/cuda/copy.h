// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Copies each input to its output, or drops it while disabled. A bool on `en` switches.
class CUDA_API copy : public block
{
public:
    using sptr = std::shared_ptr<copy>;

    static sptr make(size_t itemsize);

    virtual void set_enabled(bool enable) = 0;
    virtual bool enabled() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
