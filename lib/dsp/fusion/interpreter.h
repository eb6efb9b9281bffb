// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "dsp/fusion/recipe.h"

#include <deque>

namespace gr::cuda::dsp {

/*!
 * Follows recipes step by step, with the kernels that the blocks have when they are not
 * fused. This serves the CPU backend, the time until a fused kernel is compiled, and the
 * few items of a filter whose windows span two recipes.
 */
class interpreter
{
public:
    //! Whether write() takes one launch, and no working memory.
    static bool is_one_step(const recipe& made, stream_span bytes);

    //! Unless is_one_step(), \p stream must be the same each time.
    void write(const recipe& made, stream_span bytes, char* out, cudaStream_t stream);

private:
    struct scratch {
        growing_array<char> memory;
        bool is_lent = false;
    };

    struct hand_back {
        void operator()(scratch* lent) const { lent->is_lent = false; }
    };

    //! Values that last as long as this does.
    struct result {
        char* data;
        std::unique_ptr<scratch, hand_back> lent;
    };

    //! Each puts the values at \p out, or if that is null, wherever is cheapest.
    result make(const recipe& made, stream_span bytes, char* out);
    result make(const pointwise_recipe& step, stream_span bytes, char* out);
    result make(const kernel_recipe& step, stream_span bytes, char* out);
    result gather(const std::vector<stretch>& stretches, stream_span bytes);
    result place_for(stream_span bytes, char* out);
    void copy(char* to, const char* from, stream_span bytes) const;

    std::deque<scratch> d_scratch;
    std::vector<const void*> d_pointers;
    cudaStream_t d_stream = nullptr;
};

//! How many of \p items, from the first on, read no input from \p end_byte on.
unsigned items_before(const kernel_recipe& step, item_range items, int64_t end_byte);

} // namespace gr::cuda::dsp
