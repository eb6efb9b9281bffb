// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! Keeps the newest vector.
template <class T>
class CUDA_API probe_signal_v : public sync_block
{
public:
    using sptr = std::shared_ptr<probe_signal_v>;

    static sptr make(size_t size);

    //! Waits for the work queued so far.
    virtual std::vector<T> level() = 0;

protected:
    using device_block::device_block;
};

using probe_signal_vb = probe_signal_v<std::uint8_t>;
using probe_signal_vs = probe_signal_v<std::int16_t>;
using probe_signal_vi = probe_signal_v<std::int32_t>;
using probe_signal_vf = probe_signal_v<float>;
using probe_signal_vc = probe_signal_v<gr_complex>;

} // namespace gr::cuda
