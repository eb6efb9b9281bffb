// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "testing/graph.h"

#include <atomic>

namespace gr::cuda::testing {

constexpr uint64_t endless = UINT64_MAX;

//! Writes \p bytes of the ramp, a little-endian uint32 counter, from its byte \p first
//! on.
void write_ramp(uint8_t* out, uint64_t first, size_t bytes);

//! A CPU source of the ramp, which begins anew with each run. It tags every \p
//! tag_every-th item.
block_sptr ramp_source(uint64_t items, size_t item_size = 4, uint64_t tag_every = 0);

//! A CPU sink that compares its input with \p leading_zeros zero items and then the ramp.
class ramp_sink
{
public:
    explicit ramp_sink(size_t item_size = 4, uint64_t leading_zeros = 0);
    ramp_sink(const ramp_sink&) = delete;
    ramp_sink& operator=(const ramp_sink&) = delete;

    ::testing::AssertionResult got(uint64_t expected_items) const;

    block_sptr block;
    std::chrono::microseconds pause{ 0 }; //!< in each call
    std::atomic<uint64_t> items{ 0 };     //!< in the latest run
    std::atomic<uint64_t> wrong_calls{ 0 };
    std::atomic<int> largest_call{ 0 };

private:
    std::vector<uint8_t> d_expected;
};

} // namespace gr::cuda::testing
