// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/launch.cuh"
#include "dsp/common/launch_job.cuh"
#include "dsp/common/reduce_jobs.cuh"

#include <algorithm>

namespace gr::cuda::dsp {

//! \p op is as reduce_jobs.cuh describes. \p side_by_side is how many neighbouring
//! outputs have neighbouring terms.
template <class Op>
void reduce(const Op& op,
            unsigned outputs,
            unsigned terms,
            unsigned side_by_side,
            const job_queue& queue)
{
    constexpr unsigned terms_per_thread = 16;
    const auto launch_kernel = [&] {
        if (side_by_side == 1 && terms >= 512 * terms_per_thread) {
            return launch_job(
                row_reduction<512, Op>{ op, terms }, { outputs, 512 }, queue);
        }
        if (side_by_side == 1 && terms >= 32 * terms_per_thread) {
            return launch_job(row_reduction<32, Op>{ op, terms }, { outputs, 32 }, queue);
        }
        const unsigned side_bits = bits_for(std::min(side_by_side, warp_threads));
        const unsigned lane_bits = std::min(bits_for(divide_up(terms, terms_per_thread)),
                                            most_reduce_bits - side_bits);
        const unsigned threads = std::max(block_threads, 1U << (side_bits + lane_bits));
        launch_job(short_reduction<Op>{ op, outputs, terms, side_bits, lane_bits },
                   { divide_up(outputs, threads >> lane_bits), threads },
                   queue);
    };
    launch_job_or(queue, launch_kernel, [=] {
        for (unsigned output = 0; output < outputs; ++output) {
            const auto place = op.locate(output);
            typename Op::partial total{};
            for (unsigned number = 0; number < terms; ++number) {
                total = op.merge(total, op.term(place, number));
            }
            op.store(output, total);
        }
    });
}

} // namespace gr::cuda::dsp
