// SPDX-License-Identifier: GPL-3.0-or-later
#include "testing/ramp.h"

#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/multiply_const.h>

#include <cstdlib>

// A program of its own, because it replaces the allocator.
namespace {
std::atomic<uint64_t> allocations{ 0 };
}

[[gnu::noinline]] void* operator new(size_t bytes)
{
    ++allocations;
    void* memory = std::malloc(std::max<size_t>(bytes, 1));
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }

namespace gr::cuda::testing {
namespace {

using steady_state = graph_test;

TEST_F(steady_state, allocates_nothing)
{
    SKIP_WITHOUT_GPU(); // the CPU backend's queues do allocate
    std::atomic<int> calls{ 0 };
    const auto sink = cpu_script(1, 0, 8, [&](const call& each) {
        ++calls;
        return each.items;
    });
    line({ ramp_source(endless, 8), multiply_const_cc::make(2), copy::make(8), sink });
    const std::function<bool()> warm = [&] { return calls > 200; };
    const std::function<bool()> over = [&] { return calls > 3000; };
    graph->start();
    EXPECT_TRUE(eventually(warm));
    const uint64_t before = allocations;
    const bool flowed = eventually(over);
    const uint64_t after = allocations;
    halt();
    EXPECT_TRUE(flowed);
    EXPECT_GT(before, 0);
    EXPECT_EQ(after, before);
}

} // namespace
} // namespace gr::cuda::testing
