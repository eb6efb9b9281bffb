// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! The sum of the newest \p length items, times \p scale.
template <class T>
class CUDA_API moving_average : public block
{
public:
    using sptr = std::shared_ptr<moving_average>;

    //! \param max_iter has no effect: the sums are kept in double precision
    static sptr make(int length, T scale, int max_iter = 4096, unsigned vlen = 1);

    virtual int length() const = 0;
    virtual void set_length(int length) = 0;
    virtual T scale() const = 0;
    virtual void set_scale(T scale) = 0;
    virtual void set_length_and_scale(int length, T scale) = 0;

protected:
    using device_block::device_block;
};

using moving_average_ss = moving_average<std::int16_t>;
using moving_average_ii = moving_average<std::int32_t>;
using moving_average_ff = moving_average<float>;
using moving_average_cc = moving_average<gr_complex>;

} // namespace gr::cuda
