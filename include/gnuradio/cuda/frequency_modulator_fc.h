// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! A tone whose phase each sample advances by \p sensitivity times its value, in radians.
class CUDA_API frequency_modulator_fc : public sync_block
{
public:
    using sptr = std::shared_ptr<frequency_modulator_fc>;

    //! \param channels the length of the vectors on both ports; each index is a stream
    static sptr make(float sensitivity, int channels = 1);

    virtual float sensitivity() const = 0;
    virtual void set_sensitivity(float sens) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
