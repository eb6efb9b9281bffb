// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "testing/process.h"

#include <gnuradio/cuda/block.h>
#include <gnuradio/top_block.h>

#include <future>

namespace gr::cuda::testing {

/*!
 * A flowgraph on the smallest rings, with late CPU-backend streams and a watchdog that
 * aborts a hung test. No failure of a block may be left unchecked at the end.
 */
class graph_test : public ::testing::Test
{
protected:
    graph_test();
    ~graph_test() override;

    void line(const std::vector<basic_block_sptr>& blocks) const;
    void unline(const std::vector<basic_block_sptr>& blocks) const;
    void renew_graph() { graph = make_top_block("test"); }
    void halt() const;

    //! Items enough to wrap the smallest ring several times.
    static uint64_t several_wraps(size_t item_size = 4);

    top_block_sptr graph = make_top_block("test");
    std::optional<scoped_setting> small_rings{ std::in_place, "MIN_BUFFER_BYTES", "0" };

private:
    std::promise<void> d_finished;
    std::future<void> d_watchdog;
};

io_signature::sptr host_ports(int count, size_t item_size);
io_signature::sptr device_ports(int count, size_t item_size);

//! What a scripted block's work() sees, on its first ports.
struct call {
    gr::block& self;
    const uint8_t* in;
    uint8_t* out;
    int items;
    cudaStream_t stream;
};

using script = std::function<int(const call&)>;

//! A sync block on the CPU, or on our base, whose work() is \p work.
block_sptr cpu_script(int inputs, int outputs, size_t item_size, script work);
block_sptr gpu_script(
    int inputs,
    int outputs,
    size_t item_size,
    script work,
    std::function<void()> on_start = [] {});

//! Queues a copy of the call's input to its output, and returns its length.
int pass_on(const call& each);

} // namespace gr::cuda::testing
