// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! out = map[in]. A value past the map's end stays as it is.
class CUDA_API map_bb : public sync_block
{
public:
    using sptr = std::shared_ptr<map_bb>;

    static sptr make(const std::vector<int>& map);

    virtual void set_map(const std::vector<int>& map) = 0;
    virtual std::vector<int> map() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
