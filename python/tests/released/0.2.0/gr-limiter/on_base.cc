// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel.h"
#include "limiter.h"

#include <gnuradio/cuda/block.h>

namespace gr::limiter {

class based_limiter : public gr::cuda::sync_block
{
public:
    explicit based_limiter(float level)
        : device_block("limiter",
                       io_signature::make(1, 1, sizeof(gr_complex)),
                       io_signature::make(1, 1, sizeof(gr_complex))),
          d_level(level)
    {
    }

    int work(int count, gr_vector_const_void_star& in, gr_vector_void_star& out) override
    {
        queue_limit(in[0], out[0], count, d_level, d_stream);
        return count;
    }

private:
    float d_level;
};

std::shared_ptr<gr::sync_block> on_base(float level)
{
    return gnuradio::make_block_sptr<based_limiter>(level);
}

} // namespace gr::limiter
