// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel.h"
#include "limiter.h"

#include <gnuradio/cuda/cuda_block.h>
#include <gnuradio/cuda/cuda_block_helper.h>
#include <gnuradio/cuda/cuda_buffer.h>

namespace gr::limiter {

class helped_limiter : public gr::sync_block, public gr::cuda_block
{
public:
    explicit helped_limiter(float level)
        : sync_block("limiter",
                     io_signature::make(1, 1, sizeof(gr_complex), cuda_buffer::type),
                     io_signature::make(1, 1, sizeof(gr_complex), cuda_buffer::type)),
          d_level(level)
    {
    }

    int work(int count, gr_vector_const_void_star& in, gr_vector_void_star& out) override
    {
        gr::cuda::wait_for_work(detail(), d_stream);
        queue_limit(in[0], out[0], count, d_level, d_stream);
        gr::cuda::mark_work_done(detail(), d_stream);
        return count;
    }

private:
    float d_level;
};

std::shared_ptr<gr::sync_block> with_helpers(float level)
{
    return gnuradio::make_block_sptr<helped_limiter>(level);
}

} // namespace gr::limiter
