// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/traffic.h"
#include "buffer/wiring.h"
#include "runtime/failures.h"

#include <gnuradio/cuda/cuda_buffer.h>

namespace gr::cuda {

//! A cuda_buffer's life: wired once, then any number of runs.
class buffer_state
{
public:
    //! Null unless \p buffer is a cuda_buffer.
    static buffer_state* of(gr::buffer& buffer);

    buffer_state(cuda_buffer& buffer, const block_sptr& writer, const block_sptr& owner);

    //! Called for each new reader, before it is attached.
    void add_edge(bool to_host);

    const wiring::result& wired() const { return d_wired; }

    /*!
     * The calling scheduler thread, or null for an outsider. A thread's first call joins
     * it to the run, which the first thread begins; that call holds the buffer's mutex.
     */
    block_thread* join();

    //! The calling thread if it has joined, else null.
    block_thread* member() const;

    //! Null between runs.
    traffic* run() { return d_run ? &*d_run : nullptr; }

private:
    void grow_for_readers();
    void leave(block_thread& thread, bool as_writer);

    cuda_buffer& d_buffer;
    std::optional<wiring> d_wiring;
    wiring::result d_wired;
    std::optional<traffic> d_run;
    const uint64_t d_failures_before = failure_count();
    int d_members = 0;
    bool d_writer_failed = false; //!< for a reader that joins after the writer has left
};

} // namespace gr::cuda
