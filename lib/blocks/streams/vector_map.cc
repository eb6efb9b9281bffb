// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/vector_map.h>

#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "buffer/ports.h"
#include "dsp/streams/patterns.h"
#include "runtime/device_table.h"

namespace gr::cuda {
namespace {

using element_mapping = std::vector<std::vector<std::vector<size_t>>>;

std::vector<size_t> vlens_of(const element_mapping& mapping)
{
    std::vector<size_t> vlens;
    vlens.reserve(mapping.size());
    for (const auto& output : mapping) {
        vlens.push_back(output.size());
    }
    return vlens;
}

io_signature::sptr
vector_ports(const std::string& argument, const std::vector<size_t>& vlens, size_t size)
{
    require(!vlens.empty(), argument + " must not be empty");
    const std::string subject = "each length in " + argument;
    std::vector<int> sizes;
    sizes.reserve(vlens.size());
    for (const size_t vlen : vlens) {
        sizes.push_back(item_size(subject.c_str(), vlen, size));
    }
    const auto count = static_cast<int>(sizes.size());
    return io_signature::makev(count, count, sizes);
}

class vector_map_impl final : public fixed_rate_block<vector_map>
{
public:
    vector_map_impl(size_t size,
                    const std::vector<size_t>& in_vlens,
                    const element_mapping& mapping)
        : fixed_rate_block("cuda_vector_map",
                           vector_ports("in_vlens", in_vlens, size),
                           vector_ports("mapping", vlens_of(mapping), size)),
          d_size(size),
          d_in_vlens(in_vlens),
          d_out_vlens(vlens_of(mapping)),
          d_sources(sources_of(mapping))
    {
    }

    void set_mapping(const element_mapping& mapping) override
    {
        require(vlens_of(mapping) == d_out_vlens,
                "mapping must keep the outputs' lengths");
        auto sources = sources_of(mapping);
        d_sources.with([&](device_array<dsp::element_source>& now) {
            finish_overlapping_calls();
            std::swap(now, sources);
        });
    }

    int process(const work_call& call) override
    {
        const size_t widest =
            d_size * *std::max_element(d_out_vlens.begin(), d_out_vlens.end());
        const int count = whole_call(*this, call.room, widest);
        d_sources.with([&](const device_array<dsp::element_source>& sources) {
            cudaStream_t stream = call.overlapping_stream(2 * widest * count);
            dsp::vector_gathering gathering{
                sources.data(), 0, d_size, list_of(call.inputs), d_in_vlens.data()
            };
            for (size_t port = 0; port < call.outputs.size(); ++port) {
                gathering.length = d_out_vlens[port];
                gathering.run(call.outputs[port], count, stream);
                gathering.sources += gathering.length;
            }
        });
        return count;
    }

private:
    device_array<dsp::element_source> sources_of(const element_mapping& mapping) const
    {
        std::vector<dsp::element_source> sources;
        for (const auto& output : mapping) {
            for (const std::vector<size_t>& pair : output) {
                require(pair.size() == 2 && pair[0] < d_in_vlens.size() &&
                            pair[1] < d_in_vlens[pair[0]],
                        "mapping must hold pairs of an input and one of its elements");
                sources.push_back(
                    { static_cast<unsigned>(pair[0]), static_cast<unsigned>(pair[1]) });
            }
        }
        return device_table(sources);
    }

    const size_t d_size;
    const std::vector<size_t> d_in_vlens;
    const std::vector<size_t> d_out_vlens;
    guarded<device_array<dsp::element_source>> d_sources; //!< of all outputs, in a row
};

} // namespace

vector_map::sptr vector_map::make(size_t item_size,
                                  const std::vector<size_t>& in_vlens,
                                  const element_mapping& mapping)
{
    return gnuradio::make_block_sptr<vector_map_impl>(
        cuda::item_size("item_size", item_size), in_vlens, mapping);
}

} // namespace gr::cuda
