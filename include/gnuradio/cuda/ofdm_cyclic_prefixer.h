// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * Puts the end of each OFDM symbol before it. Symbols take the \p cp_lengths in turn, and
 * fade into each other over \p rolloff_len - 1 samples. With a \p len_tag_key, each
 * packet ends with its last symbol's fade.
 */
class CUDA_API ofdm_cyclic_prefixer : public block
{
public:
    using sptr = std::shared_ptr<ofdm_cyclic_prefixer>;

    static sptr make(size_t input_size,
                     size_t output_size,
                     int rolloff_len = 0,
                     const std::string& len_tag_key = "");
    static sptr make(int fft_len,
                     const std::vector<int>& cp_lengths,
                     int rolloff_len = 0,
                     const std::string& len_tag_key = "");

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
