// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Keeps the newest value.
template <class T>
class CUDA_API probe_signal : public sync_block
{
public:
    using sptr = std::shared_ptr<probe_signal>;

    static sptr make();

    //! Waits for the work queued so far.
    virtual T level() = 0;

protected:
    using device_block::device_block;
};

using probe_signal_b = probe_signal<std::uint8_t>;
using probe_signal_s = probe_signal<std::int16_t>;
using probe_signal_i = probe_signal<std::int32_t>;
using probe_signal_f = probe_signal<float>;
using probe_signal_c = probe_signal<gr_complex>;

} // namespace gr::cuda
