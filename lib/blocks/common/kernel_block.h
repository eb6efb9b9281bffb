// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/fusable.h"
#include "buffer/fused_block.h"
#include "buffer/work_call.h"

// For the blocks whose calls are each a dsp::kernel_call.
namespace gr::cuda {

//! With \p why_alone, it fuses only with the reshaping before it.
template <class In, class Out>
fusion_traits kernel_traits(const char* why_alone = nullptr)
{
    return { fusion_traits::work::kernel,
             { dsp::value_type::of<In>() },
             dsp::value_type::of<Out>(),
             0,
             why_alone,
             why_alone };
}

//! Queues \p kernel, or leaves it to the chain that the block is fused into.
template <class Kernel>
void queue_kernel(const work_call& call, const Kernel& kernel)
{
    if (fused_block* chain = call.fusion()) {
        chain->run(call, std::make_shared<Kernel>(kernel));
        return;
    }
    const dsp::item_range all{ 0, kernel.sizes.items };
    kernel.run(all,
               call.in<char>() + kernel.values_for(all).begin * kernel.sizes.input.size,
               call.outputs[0],
               kernel.sizes.may_overlap ? call.overlapping_stream(kernel.bytes_of(all))
                                        : call.stream);
}

} // namespace gr::cuda
