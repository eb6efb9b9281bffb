// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/pointwise_kind.h"

namespace gr::cuda {

//! What fusion_plan must know of a block.
struct fusion_traits {
    enum class work { pointwise, reshaping, kernel };

    static fusion_traits of(const dsp::pointwise_kind& kind)
    {
        return { work::pointwise, kind.inputs, kind.output, kind.size };
    }

    work does = work::reshaping;
    std::vector<dsp::value_type> inputs = {}; //!< the last stands for all further ones
    dsp::value_type output = {};
    size_t functor_bytes = 0;

    // Each says why not, in words that follow the block's name, or is null.
    const char* takes_no_work =
        nullptr; //!< from the blocks before it, apart from reshaping
    const char* leaves_no_work = nullptr; //!< to the blocks after it
};

//! A base of the blocks that use work_call::fusion() when that is not null.
struct fusable {
    virtual ~fusable() = default;
    virtual fusion_traits traits_for_fusion() const = 0;
};

} // namespace gr::cuda
