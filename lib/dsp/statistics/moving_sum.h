// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"

namespace gr::cuda::dsp {

/*!
 * Each output is \p scale times the sum of \p length items. Nothing is ever subtracted,
 * so an item's rounding error, or a NaN, reaches only the windows that hold it.
 */
template <class T>
struct moving_sum {
    unsigned length;
    T scale;
    unsigned vlen;

    //! How many values run() needs besides, for so many items. If none, calls may
    //! overlap.
    size_t scratch_values(unsigned items) const;

    void run(const filter_input<T>& in,
             T* out,
             unsigned items,
             T* scratch,
             cudaStream_t stream) const;
};

} // namespace gr::cuda::dsp
