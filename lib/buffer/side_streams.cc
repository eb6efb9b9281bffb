// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/side_streams.h"

#include <utility>

namespace gr::cuda {

cudaStream_t side_streams::fork(cudaStream_t own)
{
    if (!std::exchange(d_forked, true)) {
        std::swap(d_streams[0], d_streams[1]);
    }
    d_apart = true;
    d_link.order(own, d_streams[0].get());
    return d_streams[0].get();
}

cudaStream_t side_streams::close_call(cudaStream_t own)
{
    if (!std::exchange(d_forked, false)) {
        rejoin(own);
        return own;
    }
    d_link.order(d_streams[1].get(), d_streams[0].get());
    return d_streams[0].get();
}

void side_streams::rejoin(cudaStream_t own)
{
    if (std::exchange(d_apart, false)) {
        for (const stream& side : d_streams) {
            d_link.order(side.get(), own);
        }
    }
}

} // namespace gr::cuda
