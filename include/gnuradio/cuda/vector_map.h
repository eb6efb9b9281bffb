// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Element j of output i is element mapping[i][j][1] of input mapping[i][j][0].
class CUDA_API vector_map : public sync_block
{
public:
    using sptr = std::shared_ptr<vector_map>;

    static sptr make(size_t item_size,
                     const std::vector<size_t>& in_vlens,
                     const std::vector<std::vector<std::vector<size_t>>>& mapping);

    //! The outputs must keep their lengths.
    virtual void
    set_mapping(const std::vector<std::vector<std::vector<size_t>>>& mapping) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
