// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Plays \p data from device memory, once or for ever.
template <class T>
class CUDA_API vector_source : public sync_block
{
public:
    using sptr = std::shared_ptr<vector_source>;

    static sptr make(const std::vector<T>& data,
                     bool repeat = false,
                     unsigned vlen = 1,
                     const std::vector<tag_t>& tags = {});

    virtual void rewind() = 0;
    virtual void set_data(const std::vector<T>& data,
                          const std::vector<tag_t>& tags = {}) = 0;
    virtual void set_repeat(bool repeat) = 0;

protected:
    using device_block::device_block;
};

using vector_source_b = vector_source<std::uint8_t>;
using vector_source_s = vector_source<std::int16_t>;
using vector_source_i = vector_source<std::int32_t>;
using vector_source_f = vector_source<float>;
using vector_source_c = vector_source<gr_complex>;

} // namespace gr::cuda
