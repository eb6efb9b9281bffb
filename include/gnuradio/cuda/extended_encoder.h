// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/cc_encoder.h>

namespace gr::cuda {

//! Encodes bits, one in each byte, and drops the symbols at the zeros of \p puncpat.
class CUDA_API extended_encoder : public block
{
public:
    using sptr = std::shared_ptr<extended_encoder>;
    using code_list = std::vector<fec::generic_encoder::sptr>;

    //! Whether these are equal codes from gr::cuda::cc_encoder, as make() requires.
    static bool accepts(const code_list& encoder_obj_list);

    //! Several encoders take the frames in turn, as GNU Radio's threads do.
    static sptr make(const code_list& encoder_obj_list,
                     const std::string& puncpat = "11");

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
