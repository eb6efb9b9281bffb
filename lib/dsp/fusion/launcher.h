// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/interpreter.h"
#include "dsp/fusion/pointwise_run.h"
#include "runtime/kernel_order.h"

namespace gr::cuda::dsp {

//! The streams of a block's call: see work_call.
struct call_streams {
    cudaStream_t own;
    std::function<cudaStream_t(size_t bytes)> overlapping;
};

/*!
 * Turns recipes into samples, for the last block of a fused chain. It orders a kernel for
 * each form of recipe, and interprets until that has come. Its work must be over before
 * it is destroyed.
 */
class launcher : private fused_launch
{
public:
    void
    write(const recipe& made, stream_span bytes, char* out, const call_streams& streams);

private:
    struct known_kernel {
        const char* job_type; //!< null for a pass
        std::vector<pointwise_run::term> load;
        std::vector<pointwise_run::term> store;
        std::shared_ptr<const kernel_order> order;
    };

    //! What to write, and where. A job in the recipe has the same numbers for its values.
    struct target {
        const recipe& made;
        stream_span values;
        char* out;
        unsigned value_size;
        const call_streams& streams;

        stream_span bytes() const { return values * value_size; }
        target part(stream_span wanted) const;
    };

    void write_pass(const target& to);
    void write_through(const kernel_recipe& kernel, const target& to);
    bool launch_through(const kernel_recipe& kernel, item_range items, const target& to);
    void interpret(const target& to, bool may_overlap);
    cudaStream_t overlapping(const target& to, size_t bytes);

    bool is_worth_compiling(const target& to);
    //! For d_load and d_store. Null if it cannot be launched yet.
    const compiled_kernel* kernel_for(const char* job_type, size_t value_size);
    void launch(const char* job_type,
                const void* job,
                const launch_shape& shape,
                cudaStream_t stream) override;

    interpreter d_interpreter;
    std::vector<known_kernel> d_kernels;
    pointwise_run d_load;
    pointwise_run d_store;
    run_output d_output{};
    bool d_has_launched = false; //!< the job in hand
    bool d_has_overlapped = false;
    int64_t d_effort = 0;
};

} // namespace gr::cuda::dsp
