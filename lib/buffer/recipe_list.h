// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/fusion/recipe.h"

#include <mutex>

namespace gr::cuda {

//! What a fused edge holds in place of samples. One thread appends, and one reads.
class recipe_list
{
public:
    //! Of a fused edge, whose history is zeros.
    recipe_list() : d_stretches{ { 0, std::make_shared<dsp::recipe>() } } {}

    //! Of a ring, for a fused block that reads it.
    explicit recipe_list(std::shared_ptr<dsp::stored_stream> ring)
        : d_stretches{ { INT64_MAX,
                         std::make_shared<dsp::recipe>(
                             dsp::recipe{ dsp::stored_recipe{ std::move(ring) } }) } }
    {
    }

    void append(const dsp::stretch& next)
    {
        const std::lock_guard lock(d_mutex);
        if (d_stretches.back().made_by == next.made_by) {
            d_stretches.back().end = next.end;
        } else {
            d_stretches.push_back(next);
        }
    }

    //! See dsp::stretch_at().
    dsp::stretch at(int64_t byte) const
    {
        const std::lock_guard lock(d_mutex);
        return dsp::stretch_at(d_stretches, byte);
    }

    //! From the one at the first of \p bytes to the one at the byte after them.
    std::vector<dsp::stretch> around(dsp::stream_span bytes) const
    {
        const std::lock_guard lock(d_mutex);
        return { &dsp::stretch_at(d_stretches, bytes.begin),
                 &dsp::stretch_at(d_stretches, bytes.end) + 1 };
    }

    void drop_before(int64_t byte)
    {
        const std::lock_guard lock(d_mutex);
        d_stretches.erase(d_stretches.begin(),
                          d_stretches.begin() +
                              (&dsp::stretch_at(d_stretches, byte) - d_stretches.data()));
    }

private:
    mutable std::mutex d_mutex;
    std::vector<dsp::stretch> d_stretches;
};

} // namespace gr::cuda
