// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/network_source.h>

namespace gr::cuda {

//! Receives a stream of DIFI (VITA 49.2).
class CUDA_API difi_source : public network_source
{
public:
    using sptr = std::shared_ptr<difi_source>;

    /*!
     * \param address of this machine, to listen on
     * \param fill_gaps puts zeros in the place of lost samples
     * \param stream_id -1 for the first that comes
     */
    static sptr make(const std::string& address,
                     int port,
                     bool fill_gaps = false,
                     int64_t stream_id = -1);

    //! From the latest context packet, or 0.
    virtual double sample_rate() const = 0;
    virtual double center_freq() const = 0;

protected:
    using network_source::network_source;
};

} // namespace gr::cuda
