// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cuda/api.h>

#include <cuda_runtime_api.h>

#include <memory>

namespace gr {

namespace cuda {
class stream;
}

/*!
 * \brief A mix-in that gives a block a CUDA stream.
 *
 * See cuda_block_helper.h for its use, and block.h for bases that need no helper.
 */
class CUDA_API cuda_block
{
public:
    cuda_block(const cuda_block&) = delete;
    cuda_block& operator=(const cuda_block&) = delete;

protected:
    cuda_block();
    virtual ~cuda_block();

    //! Waits on the host for the work queued on d_stream.
    void synchronize_stream();

    //! A stream of the block's own. It may be replaced by one that the block owns.
    cudaStream_t d_stream;

private:
    std::unique_ptr<cuda::stream> d_own_stream;
};

} // namespace gr
