// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/sources/resident_source.h"

#include "buffer/buffer_state.h"
#include "buffer/ports.h"
#include "runtime/arguments.h"
#include "runtime/backend_api.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/cuda/block.h>

#include <cstring>

namespace gr::cuda {
namespace {

template <side Where>
class ring_filler final
    : public std::conditional_t<Where == side::host, gr::sync_block, cuda::sync_block>
{
    using base =
        std::conditional_t<Where == side::host, gr::sync_block, cuda::sync_block>;

public:
    ring_filler(int item_size, std::string_view pattern)
        : base("resident_source", no_ports(), ports(1, any_number, item_size)),
          d_item_size(item_size),
          d_pattern(pattern)
    {
        require(!pattern.empty(), "pattern must not be empty");
    }

    int work(int count, gr_vector_const_void_star&, gr_vector_void_star& outputs) override
    {
        d_filled.resize(outputs.size());
        for (unsigned port = 0; port < outputs.size(); ++port) {
            fill_if_new(*this->detail()->output(port), d_filled[port]);
        }
        return count;
    }

private:
    void fill_if_new(buffer& output, const char*& filled)
    {
        const auto* ours = buffer_state::of(output);
        const ring_pair* rings = ours != nullptr ? &ours->rings()->rings() : nullptr;
        char* start = rings != nullptr ? rings->address(Where, 0)
                                       : const_cast<char*>(output.base());
        if (std::exchange(filled, start) != start || output.nitems_written() == 0) {
            fill(start,
                 rings != nullptr ? rings->bytes(Where) : output.bufsize() * d_item_size);
        }
    }

    void fill(char* ring, size_t bytes)
    {
        size_t done = std::min(bytes, d_pattern.size());
        copy(ring, d_pattern.data(), done, cudaMemcpyHostToDevice);
        for (; done < bytes; done *= 2) {
            copy(ring + done,
                 ring,
                 std::min(done, bytes - done),
                 cudaMemcpyDeviceToDevice);
        }
    }

    void copy(char* to, const char* from, size_t bytes, cudaMemcpyKind kind_on_device)
    {
        if constexpr (Where == side::host) {
            std::memcpy(to, from, bytes);
        } else {
            active_backend().copy(to, from, bytes, kind_on_device, this->d_stream);
        }
    }

    const size_t d_item_size;
    const std::string d_pattern;
    std::vector<const char*> d_filled;
};

} // namespace

std::shared_ptr<gr::sync_block>
resident_source(side where, int item_size, std::string_view pattern)
{
    if (where == side::host) {
        return gnuradio::make_block_sptr<ring_filler<side::host>>(item_size, pattern);
    }
    return gnuradio::make_block_sptr<ring_filler<side::device>>(item_size, pattern);
}

} // namespace gr::cuda
