// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/fused_block.h"
#include "buffer/work_call.h"
#include "runtime/backend_api.h"

#include <gnuradio/types.h>

namespace gr::cuda {

//! Copies \p bytes to each output from its input, after the first \p skipped bytes.
inline void copy_ports(const gr_vector_const_void_star& inputs,
                       const gr_vector_void_star& outputs,
                       size_t bytes,
                       cudaStream_t stream,
                       size_t skipped = 0)
{
    for (size_t port = 0; port < outputs.size() && bytes > 0; ++port) {
        active_backend().copy(outputs[port],
                              static_cast<const char*>(inputs[port]) + skipped,
                              bytes,
                              cudaMemcpyDeviceToDevice,
                              stream);
    }
}

//! Likewise, for a block that may be fused.
inline void pass_on(const work_call& call, size_t bytes)
{
    if (fused_block* chain = call.fusion()) {
        chain->pass_on(call, static_cast<int64_t>(bytes));
    } else {
        copy_ports(call.inputs, call.outputs, bytes, call.stream);
    }
}

} // namespace gr::cuda
