// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Copies its input. Unless it propagates tags, it drops them all, or those of one key.
class CUDA_API tag_gate : public sync_block
{
public:
    using sptr = std::shared_ptr<tag_gate>;

    static sptr make(size_t item_size, bool propagate_tags = false);

    virtual void set_propagation(bool propagate_tags) = 0;
    //! An empty key stands for all.
    virtual void set_single_key(const std::string& single_key) = 0;
    virtual std::string single_key() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
