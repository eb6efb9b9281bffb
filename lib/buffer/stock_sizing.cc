// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/stock_sizing.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/constants.h>
#include <gnuradio/prefs.h>

#include <algorithm>
#include <numeric>
#include <unistd.h>

namespace gr::cuda::stock {

position default_items(size_t item_size)
{
    static const long half_bytes =
        prefs::singleton()->get_long("DEFAULT", "buffer_size", 32768);
    return 2 * half_bytes / static_cast<position>(item_size);
}

position page_rounded(position items, size_t item_size)
{
    const position page = getpagesize();
    const position step = page / std::gcd(page, static_cast<position>(item_size));
    return (items + step - 1) / step * step;
}

position smallest_call(const gr::block& writer)
{
    const position multiple = writer.output_multiple();
    return (std::max(1, writer.min_noutput_items()) + multiple - 1) / multiple * multiple;
}

position least_space(const gr::block& writer)
{
    const position least = std::max(1, writer.min_noutput_items());
    const bool may_be_unaligned =
        !writer.output_multiple_set() && least < writer.output_multiple();
    return may_be_unaligned ? least : smallest_call(writer);
}

position items_for_reader(const gr::block& reader)
{
    const double decimation = 1.0 / reader.relative_rate();
    return static_cast<position>(
        2 * (decimation * reader.output_multiple() + reader.history()));
}

bool has_default_call_limit(gr::block& writer, const std::vector<block_sptr>& readers)
{
    const position multiple = writer.output_multiple();
    const position usual =
        std::max({ default_items(writer.output_signature()->sizeof_stream_item(0)),
                   2 * multiple,
                   position{ writer.min_output_buffer(0) } });
    const position limit = writer.max_noutput_items();
    return limit == usual || limit == usual - usual % multiple ||
           std::any_of(readers.begin(), readers.end(), [&](const block_sptr& reader) {
               return limit > usual && limit == items_for_reader(*reader);
           });
}

bool stores_allocation_as_maximum()
{
    return gr::api_version() == "10" && std::stoi(gr::minor_version()) < 7;
}

position expected_items(gr::block& writer, position items)
{
    const bool is_stored = writer.detail() && stores_allocation_as_maximum();
    for (int port = 0; is_stored && port < writer.detail()->noutputs(); ++port) {
        const position stored = writer.max_output_buffer(port);
        if (stored - stored % writer.output_multiple() == items) {
            return stored;
        }
    }
    return items;
}

} // namespace gr::cuda::stock
