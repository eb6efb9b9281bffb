// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * Copies one input to one output, and drops the other inputs at the same pace. One that
 * is faster, and might hold the chosen one up, is dropped as it comes.
 */
class CUDA_API selector : public block
{
public:
    using sptr = std::shared_ptr<selector>;

    static sptr make(size_t itemsize, unsigned input_index, unsigned output_index);

    //! While disabled, it drops the chosen input too.
    virtual void set_enabled(bool enable) = 0;
    virtual bool enabled() const = 0;
    virtual void set_input_index(unsigned input_index) = 0;
    virtual int input_index() const = 0;
    virtual void set_output_index(unsigned output_index) = 0;
    virtual int output_index() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
