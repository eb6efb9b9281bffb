// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/recipe_list.h"
#include "dsp/fusion/launcher.h"

namespace gr::cuda {

class work_call;

/*!
 * Does the work of a fused block's calls, for one run. It makes a recipe of the recipes
 * on the block's inputs. If the output is fused too that goes there, and else it is
 * launched. So a recipe has the block's settings as they were in that call, and a setter
 * takes effect at the same item as it does unfused.
 */
class fused_block
{
public:
    //! A functor, as it is at present.
    struct functor {
        const std::shared_ptr<const dsp::pointwise_kind>& kind;
        const void* op;
        const std::shared_ptr<const void>& tables;
        unsigned item_values;
    };

    explicit fused_block(size_t inputs) : d_inputs(inputs) {}

    // The edges say where each port stands, before each call.
    void set_input(size_t port, const recipe_list& recipes, int64_t byte)
    {
        d_inputs.at(port) = { &recipes, byte };
    }
    //! \p recipes is null for a ring.
    void set_output(recipe_list* recipes, int64_t byte) { d_output = { recipes, byte }; }

    //! Whether it is the last of its chain. That is known from its first call on.
    bool launches() const { return d_output.recipes == nullptr; }

    //! Makes \p count values, after the call's first \p skipped.
    void
    apply(const work_call& call, const functor& given, unsigned skipped, unsigned count);

    //! Makes the first \p bytes of the output the same as those of the input.
    void pass_on(const work_call& call, int64_t bytes);

    void run(const work_call& call, std::shared_ptr<const dsp::kernel_call> kernel);

private:
    template <class List>
    struct port {
        List* recipes = nullptr;
        int64_t byte = 0;
    };

    bool is_like_last(const functor& given) const;
    //! \p offset is where \p bytes begin in the call's output.
    void emit(const work_call& call,
              const dsp::recipe_ptr& made,
              dsp::stream_span bytes,
              int64_t offset);

    std::vector<port<const recipe_list>> d_inputs;
    port<recipe_list> d_output;
    std::vector<dsp::recipe_ptr> d_operands;
    dsp::recipe_ptr d_last; //!< which serves again while nothing changes
    dsp::launcher d_launcher;
};

} // namespace gr::cuda
