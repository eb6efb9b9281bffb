// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/recording.h"

#include "formats/names.h"
#include "formats/sigmf_archive.h"
#include "runtime/arguments.h"
#include "runtime/log.h"
#include "runtime/tag_order.h"

#include <boost/algorithm/string/predicate.hpp>

namespace gr::cuda::formats {
namespace {

namespace fs = std::filesystem;

//! The first that is at \p frame or later.
template <class Entry>
auto first_from(const std::vector<Entry>& entries, uint64_t frame)
{
    return std::partition_point(entries.begin(), entries.end(), [&](const Entry& each) {
        return each.frame < frame;
    });
}

//! SigMF's own tools take a pair's name without an extension.
fs::path completed(const fs::path& path)
{
    const fs::path metadata = path.string() + ".sigmf-meta";
    std::error_code unreadable;
    return !fs::exists(path, unreadable) && fs::exists(metadata, unreadable) ? metadata
                                                                             : path;
}

} // namespace

recording::recording(const fs::path& given_path,
                     const std::string& format,
                     const stream_facts& given)
{
    const fs::path path = completed(given_path);
    const std::string extension = extension_of(path);
    name_facts named = facts_in_name(path);
    if (extension == "sigmf" || extension == "sigmf-meta" || extension == "sigmf-data") {
        require(format.empty(), "a SigMF recording names its own format");
        open_sigmf(path);
    } else if (boost::iequals(format, "wav") ||
               (format.empty() && (extension == "wav" || extension == "rf64"))) {
        d_file = std::make_unique<input_file>(path);
        open_wav();
    } else {
        require(extension_of(path.stem()) != "sigmf" || !format.empty(),
                path.string() +
                    " is a compressed archive, which is not supported. Unpack it first");
        named.format = format.empty() ? named.format : required_format(format);
        if (std::error_code absent; named.format || fs::is_regular_file(path, absent)) {
            d_file = std::make_unique<input_file>(path);
        }
        require(named.format || (d_file && is_wav(d_file->look(0, 12))),
                unknown_format_of(path));
        open_raw(named.format, !format.empty());
    }
    apply({ named.rate, named.center, {} }, given);
    if (d_file->size()) {
        count_frames();
    }
}

void recording::open_sigmf(const fs::path& path)
{
    sigmf_metadata metadata;
    stretch dataset{};
    if (extension_of(path) == "sigmf") {
        d_file = std::make_unique<input_file>(path);
        archived_recording found = read_sigmf_archive(*d_file);
        metadata = std::move(found.metadata);
        dataset = found.dataset;
    } else {
        const bool is_data = extension_of(path) == "sigmf-data";
        input_file text(is_data ? with_sigmf_extension(path, "sigmf-meta") : path);
        metadata = read_sigmf(text, { 0, text.size().value_or(most_metadata_bytes) });
        d_file = std::make_unique<input_file>(
            !metadata.dataset.empty() ? path.parent_path() / metadata.dataset
            : is_data                 ? path
                                      : with_sigmf_extension(path, "sigmf-data"));
        dataset = { 0, d_file->size().value_or(stretch::to_the_end) };
    }
    d_stretches = metadata.samples_in(dataset);
    if (!d_file->size() && (d_stretches.size() > 1 || metadata.trailing_bytes > 0)) {
        throw error(d_file->name() +
                    " is a pipe, in which header and trailing bytes are not supported");
    }
    d_described = std::move(metadata.described);
}

void recording::open_wav()
{
    wav_reader& wav = d_wav.emplace(*d_file);
    d_stretches.assign(1, {});
    while (d_file->size()) {
        const stretch next = wav.next({}).value_or(stretch{});
        if (next.bytes == 0) {
            break;
        }
        d_stretches.push_back(next);
    }
    d_described = wav.described();
}

void recording::open_raw(const std::optional<dsp::sample_format>& format,
                         bool is_format_given)
{
    if (!format) {
        return open_wav();
    }
    if (!is_format_given && d_file->size() && is_wav(d_file->look(0, 12))) {
        throw error(
            d_file->name() +
            " is named as raw samples, but begins as a WAV file. Give its format");
    }
    d_described.format = *format;
    d_stretches.assign(1, { 0, d_file->size().value_or(stretch::to_the_end) });
}

void recording::apply(const stream_facts& named, const stream_facts& given)
{
    d_described.rate = given.rate         ? given.rate
                       : d_described.rate ? d_described.rate
                                          : named.rate;
    capture before{ 0, named.center, time_stamp{ 0, 0 }, {} };
    for (capture& each : d_described.captures) {
        each.center = given.center  ? given.center
                      : each.center ? each.center
                                    : before.center;
        if (!each.time && before.time && d_described.rate) {
            each.time = before.time->after(
                static_cast<double>(each.frame - before.frame) / *d_described.rate);
        }
        before = each;
    }
}

void recording::count_frames()
{
    uint64_t bytes = 0;
    for (const stretch& each : d_stretches) {
        d_bytes_before.push_back(std::exchange(bytes, bytes + each.bytes));
    }
    const uint64_t frames = d_frames.emplace(bytes / d_described.frame_bytes());
    if (frames == 0) {
        throw error(d_file->name() + " is empty: it holds no whole sample");
    }
    warn_if_torn(bytes % d_described.frame_bytes());
    if (d_described.captures.back().frame > frames ||
        first_from(d_described.annotations, frames + 1) !=
            d_described.annotations.end()) {
        module_log().warn("{} may be cut short: its metadata goes beyond its {} samples",
                          d_file->name(),
                          frames);
    }
}

void recording::warn_if_torn(uint64_t bytes) const
{
    if (bytes > 0) {
        module_log().warn("{} has a torn last sample ({} of {} bytes), which is dropped",
                          d_file->name(),
                          bytes,
                          d_described.frame_bytes());
    }
}

void recording::read(uint64_t first, size_t count, uint8_t* out) const
{
    uint64_t byte = first * d_described.frame_bytes();
    size_t index = std::upper_bound(d_bytes_before.begin(), d_bytes_before.end(), byte) -
                   d_bytes_before.begin() - 1;
    for (size_t left = count * d_described.frame_bytes(); left > 0; ++index) {
        const uint64_t within = byte - d_bytes_before[index];
        const size_t bytes = std::min<uint64_t>(left, d_stretches[index].bytes - within);
        d_file->read_all(d_stretches[index].offset + within, out, bytes);
        out += bytes;
        byte += bytes;
        left -= bytes;
    }
}

std::optional<size_t>
recording::read_more(uint8_t* out, size_t count, input_file::patience wait)
{
    stretch& left = d_stretches[0];
    if (left.bytes == 0 && d_wav) {
        const auto next = d_wav->next(wait);
        if (!next || next->bytes == 0) {
            return next ? std::optional<size_t>(0) : std::nullopt;
        }
        left = *next;
    }
    if (left.bytes == 0) {
        return 0;
    }
    const auto got =
        d_file->read_some(left.offset, out, std::min<uint64_t>(count, left.bytes), wait);
    left = { left.offset + got.value_or(0), left.bytes - got.value_or(0) };
    if (got == 0 && d_wav && left.bytes < stretch::to_the_end / 2) {
        d_wav->note_early_end();
    }
    return got;
}

std::optional<size_t>
recording::read_next(size_t count, uint8_t* out, input_file::patience wait)
{
    const size_t frame_bytes = d_described.frame_bytes();
    size_t bytes = std::copy(d_torn.begin(), d_torn.end(), out) - out;
    std::optional<size_t> got = 1;
    // With a whole frame in hand it takes only what has come, so it holds nothing back.
    while (got > 0 && bytes < count * frame_bytes) {
        got = read_more(out + bytes,
                        count * frame_bytes - bytes,
                        bytes < frame_bytes ? wait : input_file::patience{});
        bytes += got.value_or(0);
    }
    const size_t frames = bytes / frame_bytes;
    d_torn.assign(out + frames * frame_bytes, out + bytes);
    if (got == 0) {
        d_wav.reset();
        d_stretches[0].bytes = 0;
        warn_if_torn(std::exchange(d_torn, {}).size());
    }
    return frames > 0 || got == 0 ? std::optional(frames) : std::nullopt;
}

stream_facts recording::facts_at(uint64_t frame) const
{
    const capture& last = *std::prev(first_from(d_described.captures, frame + 1));
    stream_facts facts{ d_described.rate,
                        last.center,
                        frame == last.frame ? last.time : std::nullopt };
    if (last.time && facts.rate) {
        facts.time =
            last.time->after(static_cast<double>(frame - last.frame) / *facts.rate);
    }
    return facts;
}

std::vector<tag_t>
recording::tags_on(uint64_t first, uint64_t count, bool after_jump) const
{
    std::vector<tag_t> tags;
    const auto& captures = d_described.captures;
    auto capture = first_from(captures, first);
    if (after_jump && (capture == captures.end() || capture->frame != first)) {
        facts_at(first).add_tags(0, tags);
    }
    for (; capture != captures.end() && capture->frame < first + count; ++capture) {
        facts_at(capture->frame).add_tags(capture->frame - first, tags);
        if (capture->fields) {
            tags.push_back(
                tag_at(capture->frame - first, tag_keys::capture, capture->fields));
        }
    }
    const auto& annotations = d_described.annotations;
    for (auto each = first_from(annotations, first);
         each != annotations.end() && each->frame < first + count;
         ++each) {
        tags.push_back(tag_at(each->frame - first, tag_keys::annotation, each->fields));
    }
    sort_by_offset(tags);
    return tags;
}

} // namespace gr::cuda::formats
