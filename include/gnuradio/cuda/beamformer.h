// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Each output is a weighted sum of the inputs, with weights for each channel.
 *
 * Every port has vectors of one complex value for each channel. The message port
 * `weights` takes a c32vector of all weights in their order, alone or as a PDU.
 */
class CUDA_API beamformer : public sync_block
{
public:
    using sptr = std::shared_ptr<beamformer>;

    //! By beam, input and channel. They are applied as given, not conjugated.
    using weight_table = std::vector<std::vector<std::vector<gr_complex>>>;

    static sptr make(const weight_table& weights);

    virtual weight_table weights() const = 0;
    //! They must keep their shape, and take effect between two items.
    virtual void set_weights(const weight_table& weights) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
