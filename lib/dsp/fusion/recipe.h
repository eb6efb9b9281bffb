// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/kernel_call.h"

#include <variant>

/*
 * A fused edge holds no samples, but recipes for them. A place in a stream counts bytes,
 * so reshaping changes no recipe. A pointwise recipe serves at any place: value n of its
 * output is made of value n of each input.
 */
namespace gr::cuda::dsp {

//! A stream whose samples are in device memory.
class stored_stream
{
public:
    virtual ~stored_stream() = default;

    //! All that it still holds from there on is linear.
    virtual const char* address(int64_t byte) const = 0;
};

struct recipe;
using recipe_ptr = std::shared_ptr<const recipe>;

//! It begins where the one before it ends.
struct stretch {
    int64_t end;
    recipe_ptr made_by;
};

//! The one that holds \p byte, or else the last.
const stretch& stretch_at(const std::vector<stretch>& stretches, int64_t byte);

//! The history before a stream's first item.
struct zeros_recipe {
};

struct stored_recipe {
    std::shared_ptr<stored_stream> stream;
};

struct pointwise_recipe {
    std::shared_ptr<const pointwise_kind> kind;
    std::vector<char> op;
    std::shared_ptr<const void> tables; //!< that `op` points to
    unsigned item_values;
    std::vector<recipe_ptr> inputs;

    position position_of(int64_t value) const
    {
        return { static_cast<uint64_t>(value),
                 static_cast<unsigned>(value % item_values) };
    }
};

struct kernel_recipe {
    std::shared_ptr<const kernel_call> call;
    int64_t first_input_byte;
    int64_t first_output_byte;
    std::vector<stretch> input; //!< which have no kernel_recipe in them

    //! The items that \p bytes of the output lie in.
    item_range items_of(stream_span bytes) const;
    stream_span output_bytes(item_range items) const;
    stream_span input_bytes(item_range items) const;
};

struct recipe {
    std::variant<zeros_recipe, stored_recipe, pointwise_recipe, kernel_recipe> step;

    template <class Step>
    const Step* as() const
    {
        return std::get_if<Step>(&step);
    }
};

//! Tells \p act the first byte of each stored stream that \p made needs, from \p byte on.
void for_each_need(const recipe& made,
                   int64_t byte,
                   const std::function<void(stored_stream&, int64_t)>& act);

} // namespace gr::cuda::dsp
