// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer/position.h"

#include <gnuradio/thread/thread.h>

#include <atomic>
#include <chrono>

namespace gr::cuda {

//! What a reader can learn of its writer without the buffer's mutex.
struct writer_progress {
    std::atomic<position> queued{ 0 };
    std::atomic<position> readable{ 0 }; //!< catches up when the write index has moved
    std::atomic<bool> in_call{ false };  //!< more is due within microseconds
};

/*!
 * Short waits of a reader for its input, before the scheduler puts its thread to sleep:
 * a wake-up can cost more than the work that it is for. Both waits let go of \p held, the
 * buffer's mutex, meanwhile.
 */
class patience
{
public:
    using clock = std::chrono::steady_clock;

    /*!
     * For a reader that has nothing after \p seen. Spins for a moment if the writer is in
     * a call or the last wait was short, and if the machine has cores to spare.
     */
    void spin(gr::thread::mutex& held, const writer_progress& writer, position seen);

    //! Ends a wait that spin() began.
    void input_arrived();

    //! For a reader that would rather have one large call than two small ones.
    static void gather(gr::thread::mutex& held, std::chrono::duration<double> time);

    //! Whether spin() can spin at all on this machine.
    static bool has_spare_cores();

    //! For tests: how many threads may spin at once, in place of a quarter of the cores.
    static int exchange_most_spinners(int most);

private:
    std::optional<clock::time_point> d_waiting_since;
    bool d_last_wait_was_short = false;
};

} // namespace gr::cuda
