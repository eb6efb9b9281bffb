// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/network_source.h>

namespace gr::cuda {

//! Receives raw IQ in UDP packets.
class CUDA_API udp_source : public network_source
{
public:
    using sptr = std::shared_ptr<udp_source>;

    /*!
     * \param address of this machine, to listen on
     * \param header_type as the stock block's: 0 for none, 1 for a sequence number, 2 for
     *        that and a size, and 5 for ATA's
     * \param payloadsize of a packet with its header, to reject others. 0 takes any.
     * \param fill_gaps puts zeros in the place of lost samples
     */
    static sptr make(const std::string& address,
                     int port,
                     const std::string& format = "cf32",
                     int header_type = 0,
                     int payloadsize = 0,
                     bool fill_gaps = false);

protected:
    using network_source::network_source;
};

} // namespace gr::cuda
