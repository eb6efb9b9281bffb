// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/cuda_buffer.h>

#include "buffer/buffer_state.h"
#include "buffer/mutex_owner.h"
#include "buffer/signatures.h"
#include "buffer/stock_sizing.h"
#include "runtime/check.h"
#include "runtime/profiler_range.h"

#include <gnuradio/buffer_reader.h>

namespace gr {
namespace {

// unlock() asks for pointers between two runs, only to see whether they are aligned.
std::nullptr_t pointer_for_outsider(cuda::buffer_state& state)
{
    if (state.run() != nullptr) {
        throw cuda::error("Only a block's own scheduler thread may use its cuda_buffer.");
    }
    return nullptr;
}

// For each input of a new block, GNU Radio sets the buffer's transfer type and then adds
// a reader, which calls index_sub(). A block that repairs its own input adds a reader
// with no type.
bool is_getting_a_reader(const cuda::buffer_state& state, transfer_type latest)
{
    return latest != transfer_type::DEFAULT_INVALID || !state.is_wired();
}

// GNU Radio throws if a second edge sets another transfer type. Clearing the first lets
// one output feed CPU and GPU blocks alike.
void wire_reader(cuda::buffer_state& state, transfer_type& latest)
{
    const transfer_type kind = std::exchange(latest, transfer_type::DEFAULT_INVALID);
    state.add_edge(kind == transfer_type::DEVICE_TO_HOST);
}

// The items to show the reader at \p read_index. Empty unless its own thread asks.
std::optional<unsigned> poll_for_input(cuda::buffer_state& state, unsigned read_index)
{
    cuda::block_thread* thread = state.join();
    if (thread == nullptr) {
        return std::nullopt;
    }
    return thread->guard([&] { return state.run()->poll(*thread, read_index); });
}

unsigned ring_distance(unsigned to, unsigned from, unsigned size)
{
    return (to + size - from % size) % size;
}

} // namespace

buffer_type cuda_buffer::type = buftype<cuda_buffer, cuda_buffer>{};

// NOLINTBEGIN(performance-unnecessary-value-param): GNU Radio's factory signature
buffer_sptr cuda_buffer::make_buffer(int nitems,
                                     size_t sizeof_item,
                                     uint64_t downstream_lcm_nitems,
                                     uint32_t downstream_max_out_mult,
                                     block_sptr link,
                                     block_sptr buf_owner)
// NOLINTEND(performance-unnecessary-value-param)
{
    cuda::repair_foreign_signatures(); // for the inputs that are yet to be wired
    return buffer_sptr(new cuda_buffer(nitems,
                                       sizeof_item,
                                       downstream_lcm_nitems,
                                       downstream_max_out_mult,
                                       link,
                                       buf_owner));
}

cuda_buffer::cuda_buffer(int nitems,
                         size_t sizeof_item,
                         uint64_t downstream_lcm_nitems,
                         uint32_t downstream_max_out_mult,
                         const block_sptr& link,
                         const block_sptr& buf_owner)
    // The base class would hold buf_owner strongly. A block holds its buffers, so neither
    // would ever be freed.
    : buffer_single_mapped(nitems,
                           sizeof_item,
                           downstream_lcm_nitems,
                           downstream_max_out_mult,
                           link,
                           nullptr),
      d_state(std::make_unique<cuda::buffer_state>(*this, link, buf_owner))
{
    // GNU Radio picks the readers' class by this. Its single-mapped reader stops at the
    // ring's end, and with a sample delay takes an empty ring for a full one.
    d_buf_map_type = buffer_mapping_type::double_mapped;
    // GNU Radio warns if this differs from a max_output_buffer that the user has set. The
    // real size is set when the first reader is added.
    d_bufsize = static_cast<unsigned>(cuda::stock::expected_items(*link, nitems));
    cuda::track_owner(*mutex());
}

cuda_buffer::~cuda_buffer() = default;

int cuda_buffer::space_available()
{
    unsigned backlog = 0;
    for (const buffer_reader* each : d_readers) {
        backlog = std::max(
            backlog, ring_distance(d_write_index, each->get_read_index(), d_bufsize));
    }

    cuda::block_thread* thread = d_state->join();
    if (thread == nullptr || !d_state->run()->is_written_by(*thread)) {
        return static_cast<int>(d_bufsize - 1 - backlog);
    }
    // prune_tags() keeps the tags of a whole bufsize() before its argument. That is the
    // size of the largest ring, far more than the edge holds, so it is added back.
    prune_tags(d_state->run()->oldest_tagged_item() + d_bufsize);
    return thread->guard(
        [&] { return d_state->run()->grant(*thread, d_item_tags.size()); });
}

unsigned cuda_buffer::index_add(unsigned a, unsigned b)
{
    if (cuda::edge_run* run = d_state->run()) {
        run->index_moves();
    }
    return buffer_single_mapped::index_add(a, b);
}

// This is the only virtual function that GNU Radio calls when it adds a reader, and also
// the only one that it calls when a reader asks what is available.
unsigned cuda_buffer::index_sub(unsigned a, unsigned b)
{
    if (is_getting_a_reader(*d_state, d_transfer_type)) {
        wire_reader(*d_state, d_transfer_type);
    } else if (const auto shown = poll_for_input(*d_state, b)) {
        return *shown;
    }
    return ring_distance(a, b, d_bufsize);
}

void* cuda_buffer::write_pointer()
{
    cuda::block_thread* thread = d_state->member();
    if (thread == nullptr) {
        return pointer_for_outsider(*d_state);
    }
    return thread->before_call([&] { return d_state->run()->write_pointer(*thread); });
}

const void* cuda_buffer::_read_pointer(unsigned read_index)
{
    cuda::block_thread* thread = d_state->member();
    if (thread == nullptr) {
        return pointer_for_outsider(*d_state);
    }
    return thread->before_call(
        [&] { return d_state->run()->read_pointer(*thread, read_index); });
}

void cuda_buffer::post_work(int nitems)
{
    cuda::block_thread* thread = d_state->member();
    if (thread == nullptr) {
        throw cuda::error(
            "Only a block's own scheduler thread may produce into a cuda_buffer.");
    }
    thread->guard([&] {
        const cuda::profiler_range range(thread->name());
        d_state->run()->publish(nitems, *thread);
    });
}

} // namespace gr
