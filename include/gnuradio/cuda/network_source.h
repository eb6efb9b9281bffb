// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/block.h>

namespace gr::cuda {

//! What the sources of UDP packets share. The counts are of all runs so far.
class CUDA_API network_source : public sync_block
{
public:
    //! The one that it listens on, which the system has chosen if it was given 0.
    virtual int port() const = 0;

    //! Those whose samples it has taken.
    virtual uint64_t received_packets() const = 0;
    virtual uint64_t lost_packets() const = 0;
    virtual uint64_t lost_samples() const = 0;

    //! Those that were repeated, late, malformed or foreign.
    virtual uint64_t rejected_packets() const = 0;

protected:
    using device_block::device_block;
};

} // namespace gr::cuda
