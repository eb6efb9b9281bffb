// SPDX-License-Identifier: GPL-3.0-or-later
#include "formats/vita49.h"

#include <boost/endian/conversion.hpp>

#include <array>

namespace gr::cuda::formats {
namespace {

constexpr size_t word_bytes = 4;

//! Big-endian words, and zeros once there are no more.
class word_reader
{
public:
    explicit word_reader(std::string_view bytes) : d_rest(bytes) {}

    //! \p count is 1 or 2.
    uint64_t take(unsigned count = 1)
    {
        uint64_t value = 0;
        for (; count > 0; --count) {
            d_ran_out |= d_rest.size() < word_bytes;
            if (!d_ran_out) {
                value =
                    value << 32 | boost::endian::load_big_u32(
                                      reinterpret_cast<const uint8_t*>(d_rest.data()));
                d_rest.remove_prefix(word_bytes);
            }
        }
        return value;
    }

    std::string_view rest() const { return d_rest; }
    bool ran_out() const { return d_ran_out; }

private:
    std::string_view d_rest;
    bool d_ran_out = false;
};

unsigned bits_at(uint64_t word, unsigned lowest, unsigned count)
{
    return static_cast<unsigned>(word >> lowest) & ((1U << count) - 1);
}

double hertz_of(uint64_t field)
{
    return static_cast<double>(static_cast<int64_t>(field)) * 0x1p-20;
}

//! DIFI's samples are complex, signed, and packed with nothing between them.
unsigned sample_bits_of(uint64_t field)
{
    const uint64_t word = field >> 32;
    const unsigned bits = bits_at(word, 0, 6) + 1;
    const bool is_cartesian = bits_at(word, 29, 2) == 1;
    const bool is_plain = bits_at(word, 16, 13) == 0; // signed, with no repeats or tags
    const bool is_packed =
        bits_at(word, 6, 6) + 1 == bits && (bits_at(word, 31, 1) == 1 || 32 % bits == 0);
    return is_cartesian && is_plain && is_packed && bits >= 4 && bits <= 16 ? bits : 0;
}

vita_context context_from(word_reader& words)
{
    // The fields come in the order of their bits in the indicator, from bit 30 down.
    constexpr std::array<unsigned, 16> field_words{ 1, 2, 2, 2, 2, 2, 1, 1,
                                                    1, 2, 2, 1, 1, 2, 1, 2 };
    constexpr unsigned center_bit = 27;
    constexpr unsigned center_offset_bit = 26;
    constexpr unsigned rate_bit = 21;
    constexpr unsigned format_bit = 15;

    const uint64_t indicator = words.take();
    for (const unsigned further_indicator : { 1, 2, 3, 7 }) {
        words.take(bits_at(indicator, further_indicator, 1));
    }
    vita_context found;
    unsigned bit = 30;
    for (const unsigned size : field_words) {
        if (bits_at(indicator, bit, 1) != 0) {
            const uint64_t field = words.take(size);
            if (bit == center_bit || bit == center_offset_bit) {
                found.center = found.center.value_or(0) + hertz_of(field);
            } else if (bit == rate_bit && hertz_of(field) > 0) {
                found.rate = hertz_of(field);
            } else if (bit == format_bit) {
                found.bits = sample_bits_of(field);
            }
        }
        --bit;
    }
    return found;
}

} // namespace

std::optional<vita_packet> parse_vita(std::string_view datagram)
{
    constexpr unsigned data_type = 1;
    constexpr unsigned context_type = 4;
    constexpr unsigned version_type = 5;
    constexpr unsigned sample_count_time = 1;
    constexpr unsigned picosecond_time = 2;

    word_reader words(datagram);
    const uint64_t header = words.take();
    const unsigned type = bits_at(header, 28, 4);
    if ((type != data_type && type != context_type && type != version_type) ||
        bits_at(header, 0, 16) * word_bytes != datagram.size()) {
        return std::nullopt;
    }
    vita_packet found{};
    found.count = bits_at(header, 16, 4);
    found.stream_id = static_cast<uint32_t>(words.take());
    found.padding_bits = bits_at(words.take(2 * bits_at(header, 27, 1)), 59, 5);
    if (bits_at(header, 22, 2) != 0) {
        found.seconds = words.take();
    }
    if (const unsigned kind = bits_at(header, 20, 2); kind != 0) {
        const uint64_t fraction = words.take(2);
        found.picoseconds =
            kind == picosecond_time ? std::optional(fraction) : std::nullopt;
        found.sample_count =
            kind == sample_count_time ? std::optional(fraction) : std::nullopt;
    }
    if (type != data_type) {
        found.context = type == context_type ? context_from(words) : vita_context{};
        return words.ran_out() ? std::nullopt : std::optional(found);
    }
    const size_t trailer_bytes = bits_at(header, 26, 1) * word_bytes;
    found.payload = words.rest().substr(0, words.rest().size() - trailer_bytes);
    return words.ran_out() || words.rest().size() <= trailer_bytes ? std::nullopt
                                                                   : std::optional(found);
}

} // namespace gr::cuda::formats
