// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/side_streams.h"
#include "runtime/allocation.h"
#include "testing/kernels.h"

#include <gtest/gtest.h>

// Each test writes late on one stream and reads on another. tools/check-waits runs them
// too.
namespace gr::cuda::testing {
namespace {

class side_ordering : public ::testing::Test
{
protected:
    side_ordering()
    {
        host.data()[0] = 7;
        active_backend().zero(cell.data(), sizeof(int), own.get());
        own.synchronize();
    }

    void write_late(cudaStream_t on)
    {
        queue_stall(100'000, on);
        active_backend().copy(
            cell.data(), host.data(), sizeof(int), cudaMemcpyHostToDevice, on);
    }

    int read(cudaStream_t on)
    {
        active_backend().copy(
            host.data() + 1, cell.data(), sizeof(int), cudaMemcpyDeviceToHost, on);
        active_backend().synchronize();
        return host.data()[1];
    }

    pinned_array<int> host{ 2 };
    device_array<int> cell{ 1 };
    stream own;
    side_streams sides;
};

TEST_F(side_ordering, a_call_is_behind_the_blocks_waits)
{
    write_late(own.get());
    EXPECT_EQ(read(sides.fork(own.get())), 7);
}

TEST_F(side_ordering, a_call_ends_behind_the_one_before)
{
    write_late(sides.fork(own.get()));
    sides.close_call(own.get());
    sides.fork(own.get());
    EXPECT_EQ(read(sides.close_call(own.get())), 7);
}

TEST_F(side_ordering, a_call_on_the_blocks_own_stream_ends_behind_the_one_before)
{
    write_late(sides.fork(own.get()));
    sides.close_call(own.get());
    EXPECT_EQ(read(sides.close_call(own.get())), 7);
}

} // namespace
} // namespace gr::cuda::testing
