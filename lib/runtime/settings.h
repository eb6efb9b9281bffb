// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <optional>

namespace gr::cuda {

enum class backend_choice { automatic, cuda, cpu };

//! No ring may be larger, whoever asks.
constexpr size_t max_ring_bytes = size_t{ 1 } << 36;

//! The `[cuda_buffer]` section of GNU Radio's configuration.
struct settings {
    bool gpu_busy_wait = true;
    backend_choice backend = backend_choice::automatic;
    int device = 0;
    std::optional<size_t> min_buffer_bytes;
    bool report = false;
    bool fuse = true;
};

/*!
 * The present values. Throws std::invalid_argument, naming the key, for a bad one.
 * The first call also warns of each key that will have no effect.
 */
settings read_settings();

} // namespace gr::cuda
