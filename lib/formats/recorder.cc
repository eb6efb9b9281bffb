// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/recorder.h"

#include "formats/names.h"
#include "formats/sigmf.h"
#include "formats/wav.h"
#include "runtime/arguments.h"
#include "runtime/log.h"

#include <boost/algorithm/string/predicate.hpp>

namespace gr::cuda::formats {
namespace {

constexpr size_t most_entries = 1 << 18;

//! A radio that has not been told the time counts from 0, which is no date.
std::optional<time_stamp> date_in(const pmt::pmt_t& value)
{
    constexpr uint64_t year_2001 = 978'307'200;
    constexpr uint64_t year_10000 = 253'402'300'800;
    const time_stamp time{ pmt::to_uint64(pmt::tuple_ref(value, 0)),
                           pmt::to_double(pmt::tuple_ref(value, 1)) };
    const bool is_date = time.seconds >= year_2001 && time.seconds < year_10000 &&
                         time.fraction >= 0 && time.fraction <= 1;
    return is_date ? std::optional(time) : std::nullopt;
}

} // namespace

recorder::container recorder::container_for(const std::filesystem::path& path,
                                            const std::string& format)
{
    const std::string extension = extension_of(path);
    require(extension != "sigmf",
            "writing a SigMF archive is not supported: end the path with .sigmf-meta");
    return extension == "sigmf-meta" || extension == "sigmf-data" ? container::sigmf
           : extension == "wav" || extension == "rf64" || boost::iequals(format, "wav")
               ? container::wav
               : container::raw;
}

description recorder::description_for(const std::filesystem::path& path,
                                      const std::string& format,
                                      unsigned channels) const
{
    const auto named = facts_in_name(path).format;
    const bool is_given = !format.empty() && (d_container != container::wav ||
                                              !boost::iequals(format, "wav"));
    require(is_given || named || d_container != container::raw, unknown_format_of(path));
    description made;
    made.format = is_given ? required_format(format)
                  : d_container == container::raw
                      ? *named
                      : required_format(d_container == container::wav ? "cs16" : "cf32");
    require(made.format.is_complex, "format must be complex, as a real one would lose Q");
    require(
        d_container != container::raw || !named || *named == made.format,
        fmt::format("format is {}, but {} is named as another", format, path.string()));
    if (d_container == container::wav) {
        require(wav_can_hold(made.format),
                "format must be cu8, cs16, cs32, cf32 or cf64 in a WAV file");
        made.format.kind =
            made.format.bits == 8 ? dsp::number_kind::offset_integer : made.format.kind;
    }
    made.channels = channels;
    made.rate = d_given.rate;
    made.captures[0].center = d_given.center;
    return made;
}

recorder::recorder(const std::filesystem::path& path,
                   const std::string& format,
                   unsigned channels,
                   const stream_facts& given)
    : d_container(container_for(path, format)),
      d_given(given),
      d_described(description_for(path, format, channels)),
      d_file(extension_of(path) == "sigmf-meta" ? with_sigmf_extension(path, "sigmf-data")
                                                : path),
      d_metadata_path(extension_of(path) == "sigmf-data"
                          ? with_sigmf_extension(path, "sigmf-meta")
                          : path)
{
}

void recorder::warn_once(const std::string& complaint)
{
    if (d_warnings.insert(complaint).second) {
        module_log().warn("{} {}", d_file.name(), complaint);
    }
}

bool recorder::has_room_for_metadata()
{
    const bool has_room =
        d_described.captures.size() + d_described.annotations.size() < most_entries;
    if (!has_room) {
        warn_once("has 262,144 captures and annotations, the most that are written");
    }
    d_has_news |= has_room;
    return has_room;
}

//! To be changed. Null if there can be none there.
capture* recorder::capture_at(uint64_t frame)
{
    auto& captures = d_described.captures;
    if (d_container == container::sigmf ? !has_room_for_metadata()
                                        : d_has_begun || frame > 0) {
        return nullptr;
    }
    if (captures.back().frame != frame) {
        captures.push_back({ frame, captures.back().center, {}, {} });
    }
    return &captures.back();
}

void recorder::note(const tag_t& tag)
{
    const std::string key = pmt::write_string(tag.key);
    try {
        if (key == tag_keys::rate && !d_given.rate) {
            const double rate = positive("its rate", pmt::to_double(tag.value));
            if (!d_described.rate) {
                d_described.rate = rate;
                d_has_news = true;
            } else if (rate != d_described.rate) {
                warn_once("keeps its first rate, though a tag has changed it");
            }
        } else if (key == tag_keys::center && !d_given.center) {
            const double center = finite_value("its centre", pmt::to_double(tag.value));
            capture* changed = center != d_described.captures.back().center
                                   ? capture_at(tag.offset)
                                   : nullptr;
            if (changed != nullptr) {
                changed->center = center;
            } else if (d_container == container::wav &&
                       center != d_described.captures.back().center) {
                warn_once("keeps its first centre, though a tag has changed it. SigMF "
                          "would keep each");
            }
        } else if (key == tag_keys::time) {
            const auto date = date_in(tag.value);
            if (capture* changed = date ? capture_at(tag.offset) : nullptr) {
                changed->time = date;
            }
        } else if (key == tag_keys::annotation && d_container == container::sigmf &&
                   has_room_for_metadata()) {
            d_described.annotations.push_back({ tag.offset, tag.value });
        }
    } catch (const std::logic_error&) { // as PMT's errors and bad_argument are
        warn_once("leaves out an " + key + " tag that has no fitting value");
    }
}

void recorder::begin()
{
    if (d_file.is_being_read()) {
        throw error(d_file.name() +
                    " is being read by a recording_source, so it is not overwritten");
    }
    std::string header;
    if (d_container == container::wav) {
        const double rate = d_described.rate.value_or(0);
        if (rate < 0.5 || rate > UINT32_MAX) {
            throw error(d_file.name() + " needs a rate from 1 to 4,294,967,295: give "
                                        "one, or an rx_rate tag on the first sample");
        }
        if (rate != std::round(rate)) {
            warn_once("has its rate rounded to whole hertz. SigMF would keep it");
        }
        header = wav_header(d_described, std::nullopt);
    }
    d_file.cut_to(0);
    d_file.append(header);
    d_header_bytes = header.size();
    d_has_news = true;
    d_has_begun = true;
}

uint64_t recorder::frames() const
{
    return d_has_begun ? (d_file.length() - d_header_bytes) / frame_bytes() : 0;
}

void recorder::save()
{
    const auto now = clock::now();
    if (!d_has_begun) {
        begin();
    } else if (now < d_next_save) {
        return;
    }
    if (d_container == container::wav) {
        d_file.overwrite_start(wav_header(d_described, frames() * frame_bytes()));
    } else if (d_container == container::sigmf && d_has_news) {
        replace_file(d_metadata_path, sigmf_text(d_described));
        d_has_news = false;
    }
    // Long metadata is slow to write, and must not take more than a tenth of the time.
    d_next_save = now + std::max<clock::duration>(std::chrono::milliseconds(250),
                                                  10 * (clock::now() - now));
}

void recorder::finish()
{
    if (!d_has_begun) {
        return warn_once("is left as it was, since no sample has been written");
    }
    const uint64_t whole = frames();
    d_file.cut_to(d_header_bytes + whole * frame_bytes());
    const auto is_lost = [&](const auto& each) {
        return each.frame > 0 && each.frame >= whole;
    };
    const auto drop_lost = [&](auto& entries) {
        const auto lost = std::find_if(entries.begin(), entries.end(), is_lost);
        d_has_news |= lost != entries.end();
        entries.erase(lost, entries.end());
    };
    drop_lost(d_described.captures);
    drop_lost(d_described.annotations);
    d_next_save = {};
    save();
}

} // namespace gr::cuda::formats
