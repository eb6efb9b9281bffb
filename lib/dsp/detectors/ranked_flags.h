// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"

#include <cstdint>

namespace gr::cuda::dsp {

/*!
 * Room on the device for a stretch of a call's marks, in the order of their items. A Mark
 * has an `item`, and whatever the host needs to make tags of it.
 */
template <class Mark>
struct mark_page {
    Mark* cells; //!< the `item` of the first is the call's number of marks. They follow.
    unsigned first; //!< the marks before this stretch
    unsigned room;  //!< in marks
};

//! The flags of one call, and for each that is set its rank: how many are set before it.
class ranked_flags
{
public:
    //! For a kernel to fill. \p words is above 0.
    uint32_t* reset(unsigned words, cudaStream_t stream);

    //! Queue this after that kernel, and before those below.
    void count(cudaStream_t stream);

    //! Queues the marks describe(item) of the flags that are set. See ranked_flags.cuh.
    template <class Mark, class Describe>
    void list(const mark_page<Mark>& page,
              const Describe& describe,
              cudaStream_t stream) const;

    //! Queues the rank of the first flag of each word. A word of zeros gets none.
    void rank_words(unsigned* ranks, cudaStream_t stream) const;

    const uint32_t* words() const { return d_words.data(); }
    unsigned word_count() const { return d_word_count; }

private:
    template <class Visitor>
    void visit(const Visitor& visitor, cudaStream_t stream) const;

    growing_array<uint32_t> d_words;
    growing_array<unsigned> d_tile_counts;
    unsigned d_word_count = 0;
};

} // namespace gr::cuda::dsp
