// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/tags.h>

#include <cmath>
#include <optional>
#include <vector>

// A stream's rate, centre and time, and the tags with which UHD gives them.
namespace gr::cuda::formats {

namespace tag_keys {
constexpr const char* rate = "rx_rate";
constexpr const char* center = "rx_freq";
constexpr const char* time = "rx_time";
constexpr const char* capture = "capture";
constexpr const char* annotation = "annotation";
constexpr const char* lost = "lost_samples";
} // namespace tag_keys

//! One double would be good only to a quarter of a microsecond.
struct time_stamp {
    uint64_t seconds;
    double fraction;

    //! \p interval is not negative. A time past 2^63 seconds is held there.
    time_stamp after(double interval) const
    {
        const double sum = std::min(fraction + interval, 0x1p63);
        return { seconds + static_cast<uint64_t>(sum), sum - std::floor(sum) };
    }

    double since(const time_stamp& earlier) const
    {
        return static_cast<double>(static_cast<int64_t>(seconds - earlier.seconds)) +
               (fraction - earlier.fraction);
    }
};

inline tag_t tag_at(uint64_t offset, const char* key, const pmt::pmt_t& value)
{
    tag_t tag;
    tag.offset = offset;
    tag.key = pmt::mp(key);
    tag.value = value;
    return tag;
}

struct stream_facts {
    std::optional<double> rate;
    std::optional<double> center;
    std::optional<time_stamp> time;

    //! For those that are known.
    void add_tags(uint64_t offset, std::vector<tag_t>& tags) const
    {
        if (time) {
            tags.push_back(tag_at(offset,
                                  tag_keys::time,
                                  pmt::make_tuple(pmt::from_uint64(time->seconds),
                                                  pmt::from_double(time->fraction))));
        }
        if (rate) {
            tags.push_back(tag_at(offset, tag_keys::rate, pmt::from_double(*rate)));
        }
        if (center) {
            tags.push_back(tag_at(offset, tag_keys::center, pmt::from_double(*center)));
        }
    }
};

} // namespace gr::cuda::formats
