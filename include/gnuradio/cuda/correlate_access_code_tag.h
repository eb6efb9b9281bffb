// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

/*!
 * \brief Passes its input, and tags the item after each access code.
 *
 * A byte stands for its lowest bit, and a float for 1 if it is 0 or more. The tag's value
 * is the number of wrong bits.
 */
template <class T>
class CUDA_API correlate_access_code_tag : public sync_block
{
public:
    using sptr = std::shared_ptr<correlate_access_code_tag>;

    /*!
     * \param access_code from 1 to 64 bits, such as "10110111"
     * \param threshold how many of them may be wrong
     */
    static sptr
    make(const std::string& access_code, int threshold, const std::string& tag_name);

    //! False, and no change, if the code is empty or too long.
    virtual bool set_access_code(const std::string& access_code) = 0;
    virtual void set_threshold(int threshold) = 0;
    virtual void set_tagname(const std::string& tagname) = 0;

protected:
    using device_block::device_block;
};

using correlate_access_code_tag_bb = correlate_access_code_tag<uint8_t>;
using correlate_access_code_tag_ff = correlate_access_code_tag<float>;

} // namespace gr::cuda
