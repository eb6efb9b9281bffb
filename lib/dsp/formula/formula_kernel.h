// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/pointwise_kind.h"

namespace gr::cuda::dsp {

enum class sample_type { complex64, float32, int32, int16, int8, uint8 };

size_t size_of(sample_type type);

struct formula {
    struct parameter {
        std::string name;
        bool is_complex;
    };

    std::string text;
    std::vector<sample_type> inputs;
    sample_type output;
    std::vector<parameter> parameters;
};

/*!
 * A formula as a pointwise functor. That is a float2 for each parameter, in order, and
 * one more. A GPU gets its kernel here, and the CPU backend goes through its steps.
 * \throws std::invalid_argument that points at a mistake
 */
std::shared_ptr<const pointwise_kind> kind_of(const formula& given);

} // namespace gr::cuda::dsp
