// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/growing_array.h"
#include "runtime/event.h"

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace gr::cuda {

enum class ring_role { filler, drainer };

/*!
 * Pinned memory between a block's own thread, which copies it across the link, and the
 * threads that read or write it. Each role claims the slots in order, and may pass them
 * on in any order.
 */
template <class Notes>
class staging_ring
{
public:
    struct slot {
        dsp::growing_array<uint8_t, memory_space::pinned_host> bytes;
        Notes notes{};
        //! The block's thread records it behind its copy, and the others wait for it.
        event copied{ false };
        ring_role turn = ring_role::filler;
        bool is_claimed = false;
    };

    explicit staging_ring(size_t slots) : d_slots(slots) {}

    //! Spares a filler the wait for a slot to grow.
    void reserve(size_t slot_bytes, cudaStream_t stream)
    {
        for (slot& each : d_slots) {
            each.bytes.at_least(slot_bytes, stream);
        }
    }

    //! The role's next slot. Null if there is none within \p wait, or none and it is
    //! closed.
    slot* claim(ring_role role,
                std::chrono::milliseconds wait = std::chrono::hours(1 << 20))
    {
        std::unique_lock lock(d_mutex);
        d_changed[index_of(role)].wait_for(
            lock, wait, [&] { return d_is_closed || is_due(role); });
        if (!is_due(role)) {
            return nullptr;
        }
        slot& next = d_slots[d_claims[index_of(role)]++ % d_slots.size()];
        next.is_claimed = true;
        if (is_due(role)) {
            d_changed[index_of(role)].notify_one();
        }
        return &next;
    }

    void pass_on(slot& done)
    {
        const std::lock_guard lock(d_mutex);
        done.turn =
            done.turn == ring_role::filler ? ring_role::drainer : ring_role::filler;
        done.is_claimed = false;
        d_changed[index_of(done.turn)].notify_one();
    }

    bool drainer_has_work() const
    {
        const std::lock_guard lock(d_mutex);
        return is_due(ring_role::drainer);
    }

    //! While it is closed, nobody waits.
    void set_closed(bool is_closed)
    {
        const std::lock_guard lock(d_mutex);
        d_is_closed = is_closed;
        for (auto& each : d_changed) {
            each.notify_all();
        }
    }

    //! Drops what it holds. No other thread may be using it.
    void clear()
    {
        for (slot& each : d_slots) {
            each.notes = {};
            each.turn = ring_role::filler;
            each.is_claimed = false;
        }
        d_claims = {};
    }

private:
    static size_t index_of(ring_role role) { return static_cast<size_t>(role); }

    bool is_due(ring_role role) const
    {
        const slot& next = d_slots[d_claims[index_of(role)] % d_slots.size()];
        return next.turn == role && !next.is_claimed;
    }

    std::vector<slot> d_slots;
    mutable std::mutex d_mutex;
    std::array<std::condition_variable, 2> d_changed;
    std::array<uint64_t, 2> d_claims{};
    bool d_is_closed = false;
};

} // namespace gr::cuda
