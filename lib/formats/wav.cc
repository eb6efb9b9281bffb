// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/wav.h"

#include "runtime/log.h"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <charconv>
#include <set>

namespace gr::cuda::formats {
namespace {

constexpr size_t form_head_bytes = 12;
constexpr size_t chunk_head_bytes = 8;
constexpr uint64_t most_header_bytes = 64 << 20;
constexpr uint64_t most_header_chunks = 1024;
constexpr uint64_t most_chunks = 1 << 23;
constexpr size_t most_parsed_bytes = 1 << 16;

constexpr uint32_t unknown_size = 0xFFFFFFFF;
constexpr uint64_t size_modulus = uint64_t{ 1 } << 32;
//! A recorder that writes to a pipe claims about 2 or 4 GiB.
constexpr uint64_t least_made_up_size = 0x7F000000;

constexpr unsigned pcm_coding = 1;
constexpr unsigned float_coding = 3;
constexpr unsigned extensible_coding = 0xFFFE;

// SpectraVue's `auxi` has two Windows SYSTEMTIMEs, then the centre and the rate.
constexpr size_t auxi_center_at = 32;
constexpr size_t auxi_bytes = 68;

//! 0 beyond the end of \p bytes.
template <class Integer>
Integer little_at(const std::string& bytes, size_t offset)
{
    return offset + sizeof(Integer) > bytes.size()
               ? 0
               : boost::endian::
                     endian_load<Integer, sizeof(Integer), boost::endian::order::little>(
                         reinterpret_cast<const uint8_t*>(bytes.data()) + offset);
}

template <class... Integers>
std::string little(Integers... values)
{
    const auto bytes_of = [](auto value) {
        boost::endian::native_to_little_inplace(value);
        return std::string(reinterpret_cast<const char*>(&value), sizeof(value));
    };
    return (bytes_of(values) + ...);
}

std::string chunk_of(const char* id, const std::string& body)
{
    return id + little(static_cast<uint32_t>(body.size())) + body;
}

bool is_known_id(const std::string& id)
{
    static const std::set<std::string> known{ "data", "kiwi", "LIST", "auxi", "JUNK",
                                              "PAD ", "id3 ", "ID3 ", "bext", "cue ",
                                              "fact", "PEAK", "iXML", "axml", "smpl",
                                              "fmt ", "ds64" };
    return known.count(id) != 0;
}

bool is_printable(const std::string& id)
{
    return std::all_of(id.begin(), id.end(), [](char c) { return c >= ' ' && c <= '~'; });
}

} // namespace

bool is_wav(const std::string& start)
{
    const std::string form = start.substr(0, 4);
    return (form == "RIFF" || form == "RF64" || form == "BW64") &&
           start.size() >= form_head_bytes && start.substr(8, 4) == "WAVE";
}

void wav_reader::warn(const std::string& complaint) const
{
    module_log().warn("{} {}", d_file.name(), complaint);
}

void wav_reader::refuse(const std::string& complaint) const
{
    throw error(d_file.name() + " " + complaint);
}

wav_reader::wav_reader(input_file& file) : d_file(file)
{
    read_form();
    for (uint64_t offset = form_head_bytes; !d_first; ++d_chunks) {
        if (offset > most_header_bytes || d_chunks > most_header_chunks) {
            refuse("has more than 64 MiB or 1024 chunks before its samples, the most "
                   "that are read");
        }
        const std::string head = d_file.look(offset, chunk_head_bytes);
        const std::string id = head.substr(0, 4);
        if (head.size() < chunk_head_bytes || !is_printable(id)) {
            refuse(head.size() < chunk_head_bytes
                       ? "is cut short: it ends before its samples begin"
                       : fmt::format("is damaged: there is no chunk at byte {}", offset));
        }
        const auto size = little_at<uint32_t>(head, 4);
        offset += chunk_head_bytes;
        if (id == "data") {
            if (d_described.format.bits == 0) {
                refuse("is damaged: no fmt chunk comes before its samples");
            }
            d_first = begin_samples(
                offset, size == unknown_size ? d_long_data_size.value_or(size) : size);
            continue;
        }
        const std::string body =
            d_file.look(offset, std::min<size_t>(size, most_parsed_bytes));
        if (id == "fmt ") {
            read_format(body);
        } else if (id == "auxi") {
            read_center(body);
        } else if (id == "ds64" && d_form_end == chunk_head_bytes + unknown_size) {
            d_form_end = chunk_head_bytes + little_at<uint64_t>(body, 0);
            d_long_data_size = little_at<uint64_t>(body, 8);
        }
        offset += uint64_t{ size } + size % 2;
    }
}

void wav_reader::read_form()
{
    const std::string start = d_file.look(0, form_head_bytes);
    const std::string form = start.substr(0, 4);
    if (!is_wav(start)) {
        refuse(start.empty()    ? "is empty"
               : form == "RIFX" ? "is a big-endian WAV file, which is not supported"
               : form == "riff" ? "is a Wave64 file, which is not supported"
                                : "is no WAV file: it does not begin with RIFF and WAVE");
    }
    d_form_end = chunk_head_bytes +
                 (form == "RIFF" ? little_at<uint32_t>(start, 4) : unknown_size);
}

void wav_reader::read_format(const std::string& body)
{
    if (body.size() < 16) {
        refuse("is cut short or damaged: its fmt chunk has under 16 bytes");
    }
    const unsigned given_coding = little_at<uint16_t>(body, 0);
    const unsigned coding =
        given_coding == extensible_coding ? little_at<uint16_t>(body, 24) : given_coding;
    if (coding != pcm_coding && coding != float_coding) {
        refuse(fmt::format(
            "has the WAV coding {:#x}, which is not supported: only PCM and floats are",
            coding));
    }
    const unsigned channels = little_at<uint16_t>(body, 2);
    const unsigned frame_bytes = little_at<uint16_t>(body, 12);
    const unsigned valid_bits = little_at<uint16_t>(body, 14);
    if (channels == 0 || valid_bits == 0 || frame_bytes % channels != 0 ||
        valid_bits > 8 * frame_bytes / channels) {
        refuse(fmt::format(
            "is damaged: its fmt chunk puts {} channels of {} bits in {} bytes",
            channels,
            valid_bits,
            frame_bytes));
    }
    // Fewer valid bits are the highest of those that a number has.
    const unsigned bits = 8 * frame_bytes / channels;
    const bool is_complex = channels % 2 == 0;
    d_described.channels = is_complex ? channels / 2 : channels;
    d_described.format = { coding == float_coding ? dsp::number_kind::floating
                           : bits == 8            ? dsp::number_kind::offset_integer
                                                  : dsp::number_kind::signed_integer,
                           bits,
                           false,
                           is_complex };
    if ((coding == float_coding ? bits != 32 && bits != 64 : bits > 32) ||
        d_described.channels > most_channels) {
        refuse(fmt::format("has {} channels of {}-bit {}, which is not supported",
                           channels,
                           bits,
                           coding == float_coding ? "floats" : "integers"));
    }
    if (const auto rate = little_at<uint32_t>(body, 4); rate > 0) {
        d_described.rate = rate;
    }
}

void wav_reader::read_center(const std::string& body)
{
    // SDR Console writes XML in UTF-16, of which this needs only an ASCII number.
    std::string text = body;
    text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
    const std::string key = "RadioCenterFreq=\"";
    uint64_t center = 0;
    if (const size_t found = text.find(key); found != std::string::npos) {
        std::from_chars(&text[found + key.size()], text.data() + text.size(), center);
    } else if (text.find("<?xml") == std::string::npos) {
        center = little_at<uint32_t>(body, auxi_center_at);
    }
    if (center > 0) {
        d_described.captures[0].center = center;
    }
}

stretch wav_reader::begin_samples(uint64_t offset, uint64_t size)
{
    const uint64_t held = d_file.size().value_or(stretch::to_the_end) - offset;
    if (size > held && d_file.size()) {
        warn(fmt::format("is cut short, or its header is wrong: it claims {} bytes of "
                         "samples, and has {}",
                         size,
                         held));
    }
    d_claims_no_size = size == 0 || size >= least_made_up_size;
    d_end = offset + std::min(size, held);
    d_is_padded = size % 2 != 0;
    d_was_samples = true;
    return { offset, d_end - offset };
}

void wav_reader::note_early_end() const
{
    if (!d_claims_no_size) {
        warn("is cut short: it has fewer samples than its header claims");
    }
}

// Samples may look like any id, so an unknown one must also fit what the header claims.
std::optional<wav_reader::chunk> wav_reader::chunk_in(const std::string& head,
                                                      uint64_t offset) const
{
    const chunk found{ head.substr(0, 4), little_at<uint32_t>(head, 4) };
    const uint64_t end = std::min(d_form_end, d_file.size().value_or(d_form_end));
    const bool fits = head.size() == chunk_head_bytes &&
                      found.size <= most_header_bytes &&
                      offset + chunk_head_bytes + found.size <= end;
    // Both sizes may have been made up, and then anything would fit.
    const bool may_be_samples = d_was_samples && d_claims_no_size && !d_long_data_size &&
                                offset + most_header_bytes < d_form_end;
    return is_known_id(found.id) || (fits && is_printable(found.id) && !may_be_samples)
               ? std::optional(found)
               : std::nullopt;
}

std::optional<stretch> wav_reader::next(input_file::patience wait)
{
    for (stretch found = std::exchange(d_first, {}).value_or(stretch{});;) {
        if (found.bytes > 0 || d_end >= stretch::to_the_end) {
            return found;
        }
        const size_t padding = d_is_padded ? 1 : 0;
        const auto bytes = d_file.look(d_end, padding + chunk_head_bytes, wait);
        if (!bytes) {
            return std::nullopt;
        }
        if (bytes->size() <= padding) {
            if (d_end > d_file.size().value_or(d_end) || d_file.fell_short()) {
                warn("is cut short or damaged: its last chunk goes beyond its end");
            }
            return stretch{};
        }
        if (bytes->compare(padding, 3, "TAG") ==
            0) { // players add ID3v1 after all the rest
            constexpr size_t id3_bytes = 128;
            const auto rest = d_file.look(d_end, padding + id3_bytes + 1, wait);
            if (!rest || rest->size() == padding + id3_bytes) {
                return rest ? std::optional(stretch{}) : std::nullopt;
            }
        }
        const std::string head = bytes->substr(padding);
        const uint64_t body = d_end + padding + chunk_head_bytes;
        const auto following = chunk_in(head, d_end + padding);
        if (++d_chunks > most_chunks && d_file.size()) {
            refuse("has more than 8,388,608 chunks, the most that are read from a file. "
                   "Read it from a pipe");
        }
        if (!following && d_was_samples) {
            found = unclaimed_samples();
        } else if (!following || head.size() < chunk_head_bytes) {
            warn(fmt::format(
                "is cut short or damaged at byte {}, and is read only to there", d_end));
            d_end = stretch::to_the_end;
        } else if (following->id == "data") {
            found = begin_samples(body, following->size);
        } else {
            if (following->id == "auxi" && d_file.size()) {
                read_center(d_file.look(
                    body, std::min<size_t>(following->size, most_parsed_bytes)));
            }
            d_end = body + following->size;
            d_is_padded = following->size % 2 != 0;
            d_was_samples = false;
        }
    }
}

//! They go on to the end, unless the size has only wrapped and a chunk follows them.
stretch wav_reader::unclaimed_samples()
{
    if (d_file.size() || !d_claims_no_size) {
        warn("has more samples than its header claims, as after a crash or past 4 GiB. "
             "All are read");
    }
    const uint64_t first = d_end;
    d_end = d_file.size().value_or(stretch::to_the_end);
    for (uint64_t wrapped = first + size_modulus; wrapped < d_file.size();
         wrapped += size_modulus) {
        if (is_known_id(d_file.look(wrapped + (d_is_padded ? 1 : 0), 4))) {
            d_end = wrapped;
            break;
        }
    }
    return { first, d_end - first };
}

bool wav_can_hold(const dsp::sample_format& format)
{
    const bool is_unsigned = format.kind == dsp::number_kind::unsigned_integer;
    return !format.is_big_endian && is_unsigned == (format.bits == 8);
}

std::string wav_header(const description& recorded, std::optional<uint64_t> data_bytes)
{
    const auto frame_bytes = static_cast<uint16_t>(recorded.frame_bytes());
    const auto rate = static_cast<uint32_t>(std::llround(recorded.rate.value_or(0)));
    const bool is_float = recorded.format.kind == dsp::number_kind::floating;
    std::string chunks =
        chunk_of("fmt ",
                 little(static_cast<uint16_t>(is_float ? float_coding : pcm_coding),
                        static_cast<uint16_t>(2 * recorded.channels),
                        rate,
                        static_cast<uint32_t>(std::min<uint64_t>(
                            uint64_t{ rate } * frame_bytes, unknown_size)),
                        frame_bytes,
                        static_cast<uint16_t>(recorded.format.bits)));
    if (const double center = recorded.captures[0].center.value_or(0);
        center >= 1 && center < unknown_size) {
        std::string auxi(auxi_bytes, '\0');
        chunks += chunk_of(
            "auxi",
            auxi.replace(auxi_center_at,
                         8,
                         little(static_cast<uint32_t>(std::llround(center)), rate)));
    }
    constexpr size_t ds64_bytes = 28;
    const uint64_t data = data_bytes.value_or(0);
    const uint64_t form =
        4 + chunk_head_bytes + ds64_bytes + chunks.size() + chunk_head_bytes + data;
    const bool is_long = form >= unknown_size;
    const auto short_size = [&](uint64_t size) {
        return little(data_bytes && !is_long ? static_cast<uint32_t>(size)
                                             : unknown_size);
    };
    return (is_long ? "RF64" : "RIFF") + short_size(form) + "WAVE" +
           (is_long
                ? chunk_of("ds64", little(form, data, data / frame_bytes, uint32_t{ 0 }))
                : chunk_of("JUNK", std::string(ds64_bytes, '\0'))) +
           chunks + "data" + short_size(data);
}

} // namespace gr::cuda::formats
