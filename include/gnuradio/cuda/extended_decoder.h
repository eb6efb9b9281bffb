// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>
#include <gnuradio/cuda/cc_decoder.h>

namespace gr::cuda {

/*!
 * A Viterbi decoder, from floats to one bit in each byte. A soft symbol is about 1 for a
 * one and -1 for a zero. The symbols at the zeros of \p puncpat have not been sent.
 */
class CUDA_API extended_decoder : public block
{
public:
    using sptr = std::shared_ptr<extended_decoder>;
    using code_list = std::vector<fec::generic_decoder::sptr>;

    //! Whether these are equal codes from gr::cuda::cc_decoder, as make() requires.
    static bool accepts(const code_list& decoder_obj_list);

    //! Several decoders take the frames in turn, as GNU Radio's threads do.
    static sptr make(const code_list& decoder_obj_list,
                     const std::string& puncpat = "11",
                     size_t channels = 1);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
