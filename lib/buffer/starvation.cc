// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/starvation.h"

#include "buffer/stock_sizing.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::cuda {
namespace {

bool has_room_to_write(block_thread& thread)
{
    const position multiple = thread.owner().output_multiple();
    for (int port = 0; port < thread.detail().noutputs(); ++port) {
        const auto output = thread.detail().output(port);
        const gr::thread::scoped_lock lock(*output->mutex(), boost::try_to_lock);
        if (!lock || output->space_available() / multiple * multiple <
                         stock::smallest_call(thread.owner())) {
            return false;
        }
    }
    return true;
}

bool other_inputs_are_full(block_thread& thread, const gr::buffer& this_input)
{
    for (int port = 0; port < thread.detail().ninputs(); ++port) {
        const auto input = thread.detail().input(port);
        if (input->buffer().get() == &this_input) {
            continue;
        }
        const gr::thread::scoped_lock lock(*input->mutex(), boost::try_to_lock);
        if (!lock) {
            return false;
        }
        const auto unread = static_cast<position>(input->buffer()->nitems_written() -
                                                  input->nitems_read());
        const position full =
            std::max(stock::default_items(input->get_sizeof_item()) * 3 / 4,
                     stock::items_for_reader(thread.owner()) / 2);
        if (!input->done() && unread < full) {
            return false;
        }
    }
    return true;
}

} // namespace

bool only_lacks_input_from(block_thread& thread, const gr::buffer& input)
{
    return other_inputs_are_full(thread, input) && has_room_to_write(thread);
}

} // namespace gr::cuda
