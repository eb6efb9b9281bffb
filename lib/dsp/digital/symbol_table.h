// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cuda_runtime_api.h>

namespace gr::cuda::dsp {

//! \p rows symbols of \p width entries each, on the device.
template <class Entry>
struct symbol_rows {
    const Entry* entries;
    unsigned rows;
    unsigned width;
};

//! Queues the row that each of \p count values names, or zeros if there is none.
template <class Value, class Entry>
void look_up_symbols(const symbol_rows<Entry>& table,
                     const Value* in,
                     Entry* out,
                     unsigned count,
                     cudaStream_t stream);

} // namespace gr::cuda::dsp
