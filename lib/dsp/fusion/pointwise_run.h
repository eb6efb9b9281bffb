// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/pointwise_kind.h"
#include "dsp/fusion/run_arguments.h"
#include "runtime/compiled_kernel.h"

namespace gr::cuda::dsp {

/*!
 * Pointwise operations on some inputs, as a kernel takes them. Its form decides the
 * kernel's source, and all the rest is the kernel's argument. It is built in postfix
 * order, and keeps its memory from one launch to the next.
 */
class pointwise_run
{
public:
    struct term {
        const pointwise_kind* kind; //!< null for an input, or for the job's result
        const char* input_type;
        size_t operands;

        bool operator==(const term& other) const
        {
            return kind == other.kind && input_type == other.input_type &&
                   operands == other.operands;
        }
    };

    pointwise_run() { clear(); }
    void clear();

    void add_input(value_type type, const void* first_value);
    void add_job_result();
    void
    add_step(const pointwise_kind& kind, const void* op, position first, size_t operands);

    const std::vector<term>& form() const { return d_form; }

    //! For one value of its result.
    size_t input_bytes() const;

    //! Defines it as the struct \p name, which run.cuh describes.
    std::string source(const char* name) const;
    void* argument() { return d_argument.data(); }

    //! The job that does this run alone, and its launch for \p to, whose values have \p
    //! size.
    std::string pass_type(size_t size) const;
    std::pair<run_packs, launch_shape> pass_for(const run_output& to, size_t size) const;

private:
    struct input {
        const void* first_value;
        size_t size;
    };

    void append(const void* member, size_t size, size_t alignment);
    unsigned pack_width(size_t output_size) const;
    unsigned packs_per_thread(size_t output_size) const;

    std::vector<term> d_form;
    std::vector<input> d_inputs;
    std::vector<char> d_argument;
    size_t d_argument_bytes = 0; //!< before the padding at the end
};

//! A kernel whose job has \p load and \p store in its ports.
std::string fused_source(const std::string& job_type,
                         const pointwise_run& load,
                         const pointwise_run& store);

void launch_fused(const compiled_kernel& kernel,
                  const void* job,
                  const launch_shape& shape,
                  pointwise_run& load,
                  pointwise_run& store,
                  run_output to,
                  cudaStream_t stream);

} // namespace gr::cuda::dsp
