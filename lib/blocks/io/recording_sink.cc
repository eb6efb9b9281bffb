// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/recording_sink.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/io/given_facts.h"
#include "blocks/io/io_threads.h"
#include "blocks/io/staging_ring.h"
#include "buffer/ports.h"
#include "formats/recorder.h"
#include "runtime/device_table.h"
#include "runtime/fetched_value.h"
#include "runtime/log.h"
#include "runtime/tag_order.h"

#include <gnuradio/block_detail.h>

namespace gr::cuda {
namespace {

class recording_sink_impl final : public fixed_rate_block<recording_sink>
{
public:
    recording_sink_impl(std::unique_ptr<formats::recorder> recorder, int channels)
        : fixed_rate_block("cuda_recording_sink",
                           ports(channels, channels, sizeof(gr_complex)),
                           no_ports()),
          d_recorder(std::move(recorder))
    {
    }

    ~recording_sink_impl() override { d_ring.set_closed(true); }

    uint64_t clipped() const override
    {
        return fetched_value(d_clipped.data(), d_stream);
    }
    uint64_t samples_written() const override { return d_recorder->frames(); }

private:
    using ring = staging_ring<size_t>; //!< which notes its frames

    void on_start() override
    {
        d_next = d_recorder->frames();
        d_ring.clear();
        d_ring.set_closed(false);
        d_recorder->file().set_patient(true);
        // Linux fills one file no quicker from several threads.
        d_threads.start(1, [this] {
            while (ring::slot* slot = d_ring.claim(ring_role::drainer)) {
                slot->copied.wait();
                d_recorder->append(slot->bytes.data(), slot->notes);
                d_ring.pass_on(*slot);
            }
        });
    }

    void on_stop() override
    {
        d_recorder->file().set_patient(
            detail()->done()); // at the stream's end, not at stop()
        d_ring.set_closed(true);
        d_threads.join();
        d_recorder->finish();
        d_threads.check();
        if (const uint64_t count = clipped();
            std::exchange(d_clipped_before, count) != count) {
            module_log().warn(
                "{} has {} clipped samples", d_recorder->file().name(), count);
        }
    }

    int process(const work_call& call) override
    {
        constexpr std::chrono::milliseconds patience{ 50 }; // so that it sees stop()
        const auto most_frames =
            static_cast<int>(io_slot_bytes / d_recorder->frame_bytes());
        int taken = 0;
        while (taken < call.room) {
            d_threads.check();
            ring::slot* slot = d_ring.claim(ring_role::filler, patience);
            if (slot == nullptr) {
                break;
            }
            const int count = std::min(call.room - taken, most_frames);
            note_tags(taken, count);
            stage(call, taken, count, *slot);
            taken += count;
        }
        return taken;
    }

    void note_tags(int first, int count)
    {
        get_tags_in_window(d_tags, 0, first, first + count);
        sort_by_offset(d_tags);
        for (tag_t& tag : d_tags) {
            tag.offset = d_next + (tag.offset - nitems_read(0) - first);
            d_recorder->note(tag);
        }
        d_recorder->save();
    }

    void stage(const work_call& call, int first, unsigned count, ring::slot& slot)
    {
        const auto channels = static_cast<unsigned>(call.inputs.size());
        for (unsigned port = 0; port < channels; ++port) {
            dsp::pack_samples(d_recorder->format(),
                              call.in<float2>(port) + first,
                              { 0, count, port, channels },
                              d_on_device.data(),
                              d_clipped.data(),
                              call.stream);
        }
        const size_t bytes = count * d_recorder->frame_bytes();
        active_backend().copy(slot.bytes.at_least(bytes, call.stream),
                              d_on_device.data(),
                              bytes,
                              cudaMemcpyDeviceToHost,
                              call.stream);
        slot.copied.record(call.stream);
        slot.notes = count;
        d_next += count;
        d_ring.pass_on(slot);
    }

    const std::unique_ptr<formats::recorder> d_recorder;
    ring d_ring{ 16 };
    device_array<uint8_t> d_on_device{ io_slot_bytes };
    device_array<unsigned long long> d_clipped =
        device_table(std::vector<unsigned long long>(1));
    uint64_t d_clipped_before = 0;
    uint64_t d_next = 0; //!< frame
    std::vector<tag_t> d_tags;
    io_threads d_threads;
};

} // namespace

recording_sink::sptr recording_sink::make(const std::filesystem::path& path,
                                          const std::string& format,
                                          std::optional<double> rate,
                                          std::optional<double> center,
                                          int channels)
{
    auto recorder = std::make_unique<formats::recorder>(
        path,
        format,
        within("channels", channels, 1, formats::most_channels),
        given_facts(rate, center));
    return gnuradio::make_block_sptr<recording_sink_impl>(std::move(recorder), channels);
}

} // namespace gr::cuda
