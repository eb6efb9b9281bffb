// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/pointwise/pointwise.h"
#include "runtime/type_name.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <vector>

namespace gr::cuda::dsp {

struct value_type {
    const char* name;
    unsigned size;

    template <class T>
    static value_type of()
    {
        return { type_name<T>(), sizeof(T) };
    }

    bool is(const value_type& other) const { return std::strcmp(name, other.name) == 0; }
};

//! A pointwise functor's type, for code that meets it only as the flowgraph runs.
struct pointwise_kind {
    //! Queues the functor at \p op by itself. The pointers are to the values at \p first.
    using applier = std::function<void(const void* op,
                                       input_list inputs,
                                       void* out,
                                       unsigned count,
                                       cudaStream_t stream,
                                       position first)>;

    std::string type;
    std::string definition; //!< unless it is in one of NVRTC's headers
    size_t size;
    size_t alignment;
    std::vector<value_type> inputs; //!< the last stands for all further ones
    value_type output;

    applier apply;

    value_type input(size_t port) const
    {
        return inputs[std::min(port, inputs.size() - 1)];
    }
};

template <class Op>
const std::shared_ptr<const pointwise_kind>& kind_of()
{
    using input = typename Op::input;
    using output = typename Op::output;
    static_assert(std::is_trivially_copyable_v<Op>);
    const auto apply = [](const void* op,
                          input_list inputs,
                          void* out,
                          unsigned count,
                          cudaStream_t stream,
                          position first) {
        pointwise<Op>::apply(
            *static_cast<const Op*>(op), inputs, { &out, 1 }, count, stream, first);
    };
    static const auto* const kind = new std::shared_ptr<const pointwise_kind>(
        new pointwise_kind{ type_name<Op>(),
                            "",
                            sizeof(Op),
                            alignof(Op),
                            { value_type::of<input>() },
                            value_type::of<output>(),
                            apply });
    return *kind;
}

} // namespace gr::cuda::dsp
