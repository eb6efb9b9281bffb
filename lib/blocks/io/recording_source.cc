// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/recording_source.h>

#include "blocks/io/given_facts.h"
#include "blocks/io/staged_source.h"
#include "formats/recording.h"
#include "runtime/log.h"

namespace gr::cuda {
namespace {

//! The frames of a recording that are played. A pipe's may never end.
struct played_part {
    uint64_t first;
    uint64_t end;
    bool repeats;

    uint64_t frames() const { return end - first; }
};

played_part
part_of(const formats::recording& recording, int64_t start, int64_t length, bool repeat)
{
    const std::string& name = recording.file().name();
    require(start >= 0, "start must not be negative");
    require(length >= 0, "length must not be negative");
    require(!repeat || recording.frames(),
            "repeat needs a file, but " + name + " is a pipe");
    const uint64_t frames = recording.frames().value_or(UINT64_MAX);
    const auto first = static_cast<uint64_t>(start);
    require(first < frames,
            fmt::format("start is {}, but {} has {} samples", start, name, frames));
    const uint64_t end = length > 0 ? first + length : frames;
    if (end > frames) {
        module_log().warn("{} has only {} of the {} samples that length asks for",
                          name,
                          frames - first,
                          length);
    }
    return { first, std::min(end, frames), repeat };
}

//! A short recording takes no more memory or threads than it can use.
struct reading_plan {
    size_t slot_frames;
    unsigned threads;
    size_t slots;

    reading_plan(const formats::recording& recording, const played_part& part)
        : slot_frames(std::min<uint64_t>(
              io_slot_bytes / recording.described().frame_bytes(), part.frames())),
          threads(recording.frames() ? std::min<uint64_t>(threads_for_a_file(),
                                                          part.frames() / slot_frames)
                                     : 1),
          slots(2 * threads + 4)
    {
    }
};

class recording_source_impl final : public staged_source<recording_source>
{
public:
    recording_source_impl(std::unique_ptr<formats::recording> recording,
                          const played_part& part,
                          const reading_plan& plan)
        : staged_source("recording_source",
                        recording->described().channels,
                        plan.slots,
                        plan.slot_frames * recording->described().frame_bytes()),
          d_recording(std::move(recording)),
          d_part(part),
          d_plan(plan),
          d_next(d_recording->frames() ? part.first : 0),
          d_position(0)
    {
    }

    ~recording_source_impl() override { stop_threads(); }

    double sample_rate() const override
    {
        return d_recording->described().rate.value_or(0);
    }
    double center_freq() const override
    {
        return d_recording->facts_at(d_part.first + position()).center.value_or(0);
    }
    int channels() const override
    {
        return static_cast<int>(d_recording->described().channels);
    }
    uint64_t length() const override { return is_pipe() ? 0 : d_part.frames(); }
    uint64_t position() const override { return d_position; }

    bool seek(int64_t seek_point, int whence) override
    {
        require(whence == SEEK_SET || whence == SEEK_CUR || whence == SEEK_END,
                "whence must be SEEK_SET, SEEK_CUR or SEEK_END");
        const std::lock_guard lock(d_seek_mutex);
        const uint64_t target = whence == SEEK_SET   ? seek_point
                                : whence == SEEK_CUR ? d_position + seek_point
                                                     : d_part.frames() - seek_point;
        if (is_pipe() || target >= d_part.frames()) {
            return false;
        }
        d_position = target;
        d_has_sought = true;
        return true;
    }

private:
    bool is_pipe() const { return !d_recording->frames(); }

    void on_start() override
    {
        d_in_use = d_recording->file().mark_in_use();
        if (begins_a_run() && !is_pipe()) {
            const std::lock_guard lock(d_seek_mutex);
            d_position = d_has_sought ? d_position.load() : 0;
            d_has_sought = true; // so process() starts the threads, from there
        } else {
            d_has_jumped = true; // as the tags that were on their way have been dropped
            start_threads();
        }
    }

    void on_stop() override
    {
        stop_threads();
        d_in_use = {};
        if (d_part.end == d_recording->frames() && d_recording->file().has_grown()) {
            module_log().warn("{} has grown since it was opened, and is read only to "
                              "where it ended then",
                              d_recording->file().name());
        }
    }

    void start_threads()
    {
        d_threads.start(d_plan.threads,
                        [this] { is_pipe() ? read_pipe() : read_file(); });
    }

    int process(const work_call& call) override
    {
        std::unique_lock lock(d_seek_mutex);
        if (std::exchange(d_has_sought, false)) {
            const uint64_t target = d_part.first + d_position;
            lock.unlock();
            stop_threads();
            drop_staged();
            d_next = target;
            d_has_jumped = true;
            d_has_ended = false;
            start_threads();
        } else {
            lock.unlock();
        }
        const int made = play(call);
        lock.lock();
        if (made > 0 && !d_has_sought) {
            d_position = d_part.repeats ? (d_position + made) % d_part.frames()
                                        : d_position + made;
        }
        return made;
    }

    //! \p first and \p count are frames that lie in the slot from its start.
    void stage(ring::slot& slot, uint64_t first, size_t count, bool has_jumped)
    {
        const formats::description& described = d_recording->described();
        if (count > 0) {
            slot.notes.bytes = count * described.frame_bytes();
            slot.notes.runs.push_back({ described.format,
                                        0,
                                        count,
                                        d_recording->tags_on(first, count, has_jumped) });
        }
        d_ring.pass_on(slot);
    }

    void read_file()
    {
        while (true) {
            std::unique_lock lock(d_next_mutex);
            ring::slot* slot = d_has_ended ? nullptr : next_to_fill();
            if (slot == nullptr) {
                return;
            }
            const uint64_t first = d_next;
            const size_t count =
                std::min<uint64_t>(d_plan.slot_frames, d_part.end - first);
            const bool ends_lap = first + count == d_part.end;
            const bool has_jumped = std::exchange(d_has_jumped, ends_lap);
            d_next = ends_lap ? d_part.first : first + count;
            slot->notes.ends_stream = d_has_ended = ends_lap && !d_part.repeats;
            lock.unlock();
            d_recording->read(first, count, slot->bytes.data());
            stage(*slot, first, count, has_jumped);
        }
    }

    void read_pipe()
    {
        while (ring::slot* slot = d_has_ended ? nullptr : next_to_fill()) {
            const uint64_t first = d_next;
            const bool is_wanted = first >= d_part.first;
            const size_t room = std::min<uint64_t>(
                d_plan.slot_frames, (is_wanted ? d_part.end : d_part.first) - first);
            std::optional<size_t> got;
            while (!got && !d_threads.should_end()) {
                got = d_recording->read_next(room, slot->bytes.data(), patience);
            }
            d_next += got.value_or(0);
            slot->notes.ends_stream = d_has_ended = got == 0 || d_next == d_part.end;
            if (got == 0 && (d_next <= d_part.first || d_part.end != UINT64_MAX)) {
                module_log().warn("{} ended after {} samples, sooner than was asked for",
                                  d_recording->file().name(),
                                  d_next);
            }
            const size_t count = is_wanted ? got.value_or(0) : 0;
            stage(*slot, first, count, count > 0 && std::exchange(d_has_jumped, false));
        }
    }

    const std::unique_ptr<formats::recording> d_recording;
    const played_part d_part;
    const reading_plan d_plan;
    scope_exit d_in_use;

    std::mutex d_next_mutex; //!< for the reading threads, over these three
    uint64_t d_next;
    bool d_has_jumped = true;
    bool d_has_ended = false;

    std::mutex d_seek_mutex; //!< over changes to these two
    std::atomic<uint64_t> d_position;
    bool d_has_sought = false;
};

} // namespace

recording_source::sptr recording_source::make(const std::filesystem::path& path,
                                              const std::string& format,
                                              std::optional<double> rate,
                                              std::optional<double> center,
                                              int64_t start,
                                              int64_t length,
                                              bool repeat)
{
    auto recording =
        std::make_unique<formats::recording>(path, format, given_facts(rate, center));
    const played_part part = part_of(*recording, start, length, repeat);
    const reading_plan plan(*recording, part);
    return gnuradio::make_block_sptr<recording_source_impl>(
        std::move(recording), part, plan);
}

} // namespace gr::cuda
