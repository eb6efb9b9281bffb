// SPDX-License-Identifier: GPL-3.0-or-later
#include "testing/ramp.h"

#include <gnuradio/block_detail.h>

#include <cstring>
#include <thread>

namespace gr::cuda::testing {

void write_ramp(uint8_t* out, uint64_t first, size_t bytes)
{
    const auto write_byte = [&](size_t index) {
        const uint64_t byte = first + index;
        out[index] = static_cast<uint8_t>(byte / 4 >> byte % 4 * 8);
    };
    size_t index = 0;
    for (; index < bytes && (first + index) % 4 != 0; ++index) {
        write_byte(index);
    }
    for (auto word = static_cast<uint32_t>((first + index) / 4); index + 4 <= bytes;
         index += 4, ++word) {
        std::memcpy(out + index, &word, 4);
    }
    for (; index < bytes; ++index) {
        write_byte(index);
    }
}

block_sptr ramp_source(uint64_t items, size_t item_size, uint64_t tag_every)
{
    return cpu_script(0, 1, item_size, [=](const call& each) -> int {
        const uint64_t first = each.self.nitems_written(0);
        const uint64_t count = std::min<uint64_t>(each.items, items - first);
        if (count == 0) {
            return gr::block::WORK_DONE;
        }
        write_ramp(each.out, first * item_size, count * item_size);
        if (tag_every != 0) {
            for (uint64_t item = (first + tag_every - 1) / tag_every * tag_every;
                 item < first + count;
                 item += tag_every) {
                tag_t tag;
                tag.offset = item;
                tag.key = pmt::mp("item");
                tag.value = pmt::from_uint64(item);
                each.self.detail()->add_item_tag(0, tag);
            }
        }
        return static_cast<int>(count);
    });
}

ramp_sink::ramp_sink(size_t item_size, uint64_t leading_zeros)
{
    block =
        cpu_script(1, 0, item_size, [this, item_size, leading_zeros](const call& each) {
            std::this_thread::sleep_for(pause);
            const uint64_t first = each.self.nitems_read(0);
            const uint64_t zeros = std::min<uint64_t>(
                leading_zeros - std::min(leading_zeros, first), each.items);
            d_expected.resize(each.items * item_size);
            std::fill_n(d_expected.begin(), zeros * item_size, 0);
            write_ramp(d_expected.data() + zeros * item_size,
                       (first + zeros - leading_zeros) * item_size,
                       (each.items - zeros) * item_size);
            wrong_calls +=
                std::memcmp(each.in, d_expected.data(), d_expected.size()) != 0 ? 1 : 0;
            items = first + each.items;
            largest_call = std::max<int>(largest_call, each.items);
            return each.items;
        });
}

::testing::AssertionResult ramp_sink::got(uint64_t expected_items) const
{
    return ::testing::AssertionResult(items == expected_items && wrong_calls == 0)
           << "got " << items << " of " << expected_items << " items; " << wrong_calls
           << " calls had wrong ones";
}

} // namespace gr::cuda::testing
