// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/io/staged_source.h"
#include "formats/packet_stream.h"

#include <cstring>

namespace gr::cuda {

/*!
 * Implements a network_source. Threads of its own empty the socket, so that the ring's
 * 64 MiB, and not the socket's far smaller buffer, cover a pause in the flowgraph.
 */
template <class Interface>
class packet_source : public staged_source<Interface>, private formats::sample_taker
{
    using base = staged_source<Interface>;

public:
    ~packet_source() override { this->stop_threads(); }

    int port() const final { return d_port; }
    uint64_t received_packets() const final { return d_figures.received_packets; }
    uint64_t lost_packets() const final { return d_figures.lost_packets; }
    uint64_t lost_samples() const final { return d_figures.lost_samples; }
    uint64_t rejected_packets() const final { return d_figures.rejected_packets; }

protected:
    packet_source(const std::string& name,
                  const std::string& address,
                  int port,
                  bool fills_gaps)
        : base(name, 1, 32, io_slot_bytes),
          d_address(address),
          d_socket(std::make_unique<formats::udp_socket>(address, port)),
          d_port(d_socket->port()),
          d_fills_gaps(fills_gaps)
    {
    }

    //! For each run.
    virtual std::unique_ptr<formats::packet_stream>
    new_stream(formats::packet_stream::settings given) const = 0;

    formats::stream_figures d_figures;

private:
    using clock = formats::packet_clock;

    //! Each slot costs the flowgraph a call, so a slow stream gathers for a moment.
    static constexpr std::chrono::milliseconds gathering{ 2 };

    void on_start() final
    {
        this->drop_staged();
        d_filling = nullptr;
        d_tags.clear();
        if (this->begins_a_run()) {
            d_packets = new_stream({ *this, d_figures, d_fills_gaps, this->alias() });
        } else {
            d_packets
                ->break_off(); // as an unlock() drops the items that are on their way
        }
        if (!d_socket) {
            d_socket = std::make_unique<formats::udp_socket>(d_address, d_port);
        }
        this->d_threads.start(2, [this] { receive(); });
    }

    void on_stop() final
    {
        this->stop_threads();
        d_socket.reset();
    }

    int process(const work_call& call) final { return this->play(call); }

    // One thread is enough for a slow stream, and the other then sleeps. In a quick one
    // each sorts its own batch while the other reads the next.
    void receive()
    {
        constexpr size_t large_batch = 16;
        const auto pause =
            std::min<std::chrono::microseconds>(d_socket->safe_pause(), gathering / 2);
        formats::datagram_batch batch;
        std::unique_lock reading(d_reading_mutex);
        while (!this->d_threads.should_end()) {
            const auto& datagrams =
                batch.receive(*d_socket, d_is_holding ? gathering / 2 : base::patience);
            std::unique_lock sorting(d_sorting_mutex);
            if (datagrams.size() >= large_batch) {
                d_is_holding = true;
                reading.unlock();
            }
            sort(datagrams);
            sorting.unlock();
            if (!reading) {
                lock_eagerly(reading);
            } else if (!datagrams.empty() && pause > gathering / 8) {
                std::this_thread::sleep_for(
                    pause); // waking for each packet costs far more
            }
        }
    }

    //! The other thread soon lets go, and waking from a sleep would take as long again.
    static void lock_eagerly(std::unique_lock<std::mutex>& lock)
    {
        const auto end = clock::now() + std::chrono::microseconds(200);
        while (!lock.try_lock()) {
            if (clock::now() > end) {
                return lock.lock();
            }
            std::this_thread::yield();
        }
    }

    void sort(const std::vector<formats::datagram>& datagrams)
    {
        const auto now = clock::now();
        for (const formats::datagram& each : datagrams) {
            d_packets->take(each, now);
        }
        const bool awaits_packets = d_packets->catch_up(now);
        if (d_filling != nullptr && now - d_filling_since >= gathering &&
            !this->d_ring.drainer_has_work()) {
            pass_slot_on();
        }
        d_is_holding = awaits_packets || d_filling != nullptr;
    }

    void pass_slot_on() { this->d_ring.pass_on(*std::exchange(d_filling, nullptr)); }

    //! One with room for \p bytes and a run. Null if the block is stopping.
    staged_samples* notes_with_room(size_t bytes)
    {
        constexpr size_t most_runs = 1024;
        if (d_filling != nullptr && (d_filling->notes.bytes + bytes > io_slot_bytes ||
                                     d_filling->notes.runs.size() == most_runs)) {
            pass_slot_on();
        }
        if (d_filling == nullptr) {
            d_filling = this->next_to_fill();
            d_filling_since = clock::now();
        }
        return d_filling != nullptr ? &d_filling->notes : nullptr;
    }

    void take_tags(std::vector<tag_t> tags) final
    {
        d_tags.insert(d_tags.end(), tags.begin(), tags.end());
    }

    void take_zeros(uint64_t count) final
    {
        if (staged_samples* notes = notes_with_room(0)) {
            notes->runs.push_back({ std::nullopt, 0, count, std::exchange(d_tags, {}) });
        }
    }

    void
    take_samples(const dsp::sample_format& format, const char* bytes, size_t count) final
    {
        const size_t size = (count * format.sample_bits() + 7) / 8;
        staged_samples* notes = count > 0 ? notes_with_room(size) : nullptr;
        if (notes == nullptr) {
            return;
        }
        auto& runs = notes->runs;
        if (runs.empty() || !(runs.back().format == format) ||
            runs.back().frames * format.sample_bits() % 8 != 0) {
            runs.push_back({ format, notes->bytes, 0, {} });
        }
        for (tag_t& tag : std::exchange(d_tags, {})) {
            tag.offset = runs.back().frames;
            runs.back().tags.push_back(tag);
        }
        std::memcpy(d_filling->bytes.data() + notes->bytes, bytes, size);
        notes->bytes += size;
        runs.back().frames += count;
    }

    const std::string d_address;
    std::unique_ptr<formats::udp_socket> d_socket; //!< null between runs
    const int d_port;
    const bool d_fills_gaps;

    std::mutex d_reading_mutex;
    std::atomic<bool> d_is_holding{ true }; //!< something that must not wait for a packet

    std::mutex d_sorting_mutex; //!< taken in the order of reading, over the rest
    std::unique_ptr<formats::packet_stream> d_packets;
    typename base::ring::slot* d_filling = nullptr;
    clock::time_point d_filling_since;
    std::vector<tag_t> d_tags; //!< for the next sample
};

} // namespace gr::cuda
