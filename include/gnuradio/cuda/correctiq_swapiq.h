// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Exchanges I and Q.
class CUDA_API swap_iq : public sync_block
{
public:
    using sptr = std::shared_ptr<swap_iq>;

    //! \p datatype is 1 for complex items, and 2 or 3 for shorts or bytes that are I and
    //! Q in turn. \p datasize is such an item's size.
    static sptr make(int datatype, int datasize);

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
