// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/fixed_rate_block.h"
#include "blocks/io/io_threads.h"
#include "blocks/io/staging_ring.h"
#include "buffer/ports.h"
#include "dsp/io/sample_format.h"

namespace gr::cuda {

//! What a slot of a source's ring holds.
struct staged_samples {
    struct run {
        std::optional<dsp::sample_format> format; //!< or else it is zeros
        size_t first_byte;
        uint64_t frames;
        std::vector<tag_t> tags; //!< in order, with offsets from its first frame
    };

    size_t bytes = 0;
    std::vector<run> runs;
    bool ends_stream = false;
};

/*!
 * Implements a source whose samples other threads put into a ring, as they are stored or
 * sent. They cross the link in that form, and become complex floats on the device.
 */
template <class Interface>
class staged_source : public fixed_rate_block<Interface>
{
protected:
    using ring = staging_ring<staged_samples>;
    static constexpr std::chrono::milliseconds patience{ 50 }; //!< so that it sees stop()

    staged_source(const std::string& name,
                  unsigned channels,
                  size_t slots,
                  size_t slot_bytes)
        : fixed_rate_block<Interface>(
              "cuda_" + name,
              no_ports(),
              ports(1, static_cast<int>(channels), sizeof(gr_complex))),
          d_ring(slots),
          d_channels(channels),
          d_on_device(slot_bytes)
    {
        d_ring.reserve(slot_bytes, this->d_stream);
        this->set_blkd_input_timer_value(0); // play() does the waiting
    }

    //! For on_start(): true at a start(), and false at an unlock().
    bool begins_a_run()
    {
        return std::exchange(d_detail, this->detail()).lock() != this->detail();
    }

    //! The slot to fill next, or null if the threads are to end.
    ring::slot* next_to_fill()
    {
        ring::slot* slot =
            d_threads.should_end() ? nullptr : d_ring.claim(ring_role::filler);
        if (slot != nullptr) {
            slot->copied.wait();
        }
        return slot;
    }

    //! What has been staged stays, for an unlock().
    void stop_threads()
    {
        d_ring.set_closed(true);
        d_threads.join();
        d_ring.set_closed(false);
    }

    //! While the threads are stopped.
    void drop_staged()
    {
        d_ring.clear();
        d_playing = {};
        d_run = d_frames_played = d_tags_played = 0;
    }

    //! For process(). What was staged before a thread's failure is still given out.
    int play(const work_call& call)
    {
        const int room = whole_call(*this, call.room, sizeof(gr_complex));
        const bool had_failed = d_threads.has_failed();
        int made = 0;
        while (made < room &&
               (d_run < d_playing.runs.size() || load(call.stream, made == 0))) {
            made += d_run < d_playing.runs.size() ? play_run(call, made, room - made) : 0;
        }
        if (made == 0 && had_failed) {
            d_threads.check();
        }
        return made == 0 && d_playing.ends_stream ? gr::block::WORK_DONE : made;
    }

    ring d_ring;
    io_threads d_threads;

private:
    bool load(cudaStream_t stream, bool waits)
    {
        ring::slot* slot =
            d_playing.ends_stream
                ? nullptr
                : d_ring.claim(ring_role::drainer,
                               waits ? patience : std::chrono::milliseconds{});
        if (slot == nullptr) {
            return false;
        }
        d_playing = std::exchange(slot->notes, {});
        d_run = 0;
        if (d_playing.bytes > 0) {
            active_backend().copy(d_on_device.data(),
                                  slot->bytes.data(),
                                  d_playing.bytes,
                                  cudaMemcpyHostToDevice,
                                  stream);
            slot->copied.record(stream);
        }
        d_ring.pass_on(*slot);
        return true;
    }

    int play_run(const work_call& call, int first, int room)
    {
        const staged_samples::run& run = d_playing.runs[d_run];
        const auto count =
            static_cast<unsigned>(std::min<uint64_t>(room, run.frames - d_frames_played));
        for (unsigned port = 0; port < call.outputs.size(); ++port) {
            float2* out = call.out<float2>(port) + first;
            if (run.format) {
                const dsp::channel_frames frames{
                    static_cast<unsigned>(d_frames_played), count, port, d_channels
                };
                dsp::unpack_samples(*run.format,
                                    d_on_device.data() + run.first_byte,
                                    frames,
                                    out,
                                    call.stream);
            } else {
                active_backend().zero(out, count * sizeof(float2), call.stream);
            }
        }
        for (; d_tags_played < run.tags.size() &&
               run.tags[d_tags_played].offset < d_frames_played + count;
             ++d_tags_played) {
            const tag_t& tag = run.tags[d_tags_played];
            for (unsigned port = 0; port < call.outputs.size(); ++port) {
                this->add_item_tag(port,
                                   call.first_output + first +
                                       (tag.offset - d_frames_played),
                                   tag.key,
                                   tag.value,
                                   this->alias_pmt());
            }
        }
        d_frames_played += count;
        if (d_frames_played == run.frames) {
            ++d_run;
            d_frames_played = d_tags_played = 0;
        }
        return static_cast<int>(count);
    }

    const unsigned d_channels;
    device_array<uint8_t> d_on_device; //!< the bytes of d_playing
    staged_samples d_playing;
    size_t d_run = 0;
    uint64_t d_frames_played = 0;         //!< of that run
    size_t d_tags_played = 0;             //!< likewise
    std::weak_ptr<block_detail> d_detail; //!< which an unlock() keeps
};

} // namespace gr::cuda
