// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats/packet_order.h"
#include "formats/udp_socket.h"

#include <atomic>

namespace gr::cuda::formats {

//! Where a stream's samples go, in order.
class sample_taker
{
public:
    virtual ~sample_taker() = default;

    //! For the next sample or zero. Their offsets are 0.
    virtual void take_tags(std::vector<tag_t> tags) = 0;
    virtual void
    take_samples(const dsp::sample_format& format, const char* bytes, size_t count) = 0;
    virtual void take_zeros(uint64_t count) = 0;
};

//! Any thread may read these.
struct stream_figures {
    std::atomic<uint64_t> received_packets{ 0 }; //!< whose samples were given out
    std::atomic<uint64_t> lost_packets{ 0 };
    std::atomic<uint64_t> lost_samples{ 0 };
    std::atomic<uint64_t> rejected_packets{ 0 };
    std::atomic<double> rate{ 0 };
    std::atomic<double> center{ 0 };
};

//! Lets in whoever came first, until that one has paused.
template <class Key>
class first_come
{
public:
    template <class Given>
    bool admits(const Given& key, packet_clock::time_point now)
    {
        if (d_key && *d_key != key && now - d_heard < longest_pause) {
            return false;
        }
        if (!d_key || *d_key != key) {
            d_key.emplace(key);
        }
        d_heard = now;
        return true;
    }

private:
    std::optional<Key> d_key;
    packet_clock::time_point d_heard;
};

//! Turns datagrams into samples, tags and figures. A protocol derives from it.
class packet_stream
{
public:
    struct settings {
        sample_taker& taker;
        stream_figures& figures;
        bool fills_gaps;
        std::string name; //!< for warnings
    };

    explicit packet_stream(settings given);
    virtual ~packet_stream() = default;

    virtual void take(const datagram& arrived, packet_clock::time_point now) = 0;

    //! Call it every few milliseconds, for as long as it says that packets are waiting.
    bool catch_up(packet_clock::time_point now) { return d_order.catch_up(now); }

    //! After samples have been dropped on their way, so that the next is tagged as a
    //! break.
    void break_off() { d_order.break_off(); }

protected:
    //! Calls give_gap(), and then gives the taker the samples.
    virtual void give_samples(const packet& next, const packet_gap& gap) = 0;

    bool is_from_its_sender(const datagram& arrived, packet_clock::time_point now)
    {
        return d_sender.admits(arrived.sender, now);
    }

    void give_gap(const packet& next, const packet_gap& gap, uint64_t lost_samples);

    //! Counts it. Each \p reason is logged once.
    void reject(const char* reason);
    void warn_once(const char* complaint);

    const settings d_settings;
    packet_order d_order;

private:
    first_come<std::string> d_sender;
    std::optional<stream_facts> d_tagged;
    std::vector<const char*> d_warnings;
};

} // namespace gr::cuda::formats
