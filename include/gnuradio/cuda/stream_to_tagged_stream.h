// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Puts a length tag on every \p packet_len'th item.
class CUDA_API stream_to_tagged_stream : public sync_block
{
public:
    using sptr = std::shared_ptr<stream_to_tagged_stream>;

    static sptr make(size_t itemsize,
                     unsigned vlen,
                     unsigned packet_len,
                     const std::string& len_tag_key);

    //! The distance between the tags.
    virtual void set_packet_len(unsigned packet_len) = 0;
    //! Their value.
    virtual void set_packet_len_pmt(unsigned packet_len) = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
