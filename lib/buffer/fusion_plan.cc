// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/fusion_plan.h"

#include "buffer/buffer_state.h"
#include "buffer/fusable.h"
#include "buffer/stock_sizing.h"
#include "runtime/kernel_order.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

#include <cmath>

namespace gr::cuda {
namespace {

using work = fusion_traits::work;

// These keep a kernel quick to compile, and within its registers and its 4 KiB of
// arguments.
constexpr size_t most_chain_blocks = 32;
constexpr size_t most_chain_rings = 16;
constexpr size_t most_functor_bytes = 2048;

// What a chain's blocks need at once lies in the rings before it, and the smallest that
// any backend gives holds twice this.
constexpr double most_needed_bytes = 1 << 20;

// A slow stream keeps the slack of its stock buffers, up to so many for each ring.
constexpr double most_slack_in_fills = 32;

// A ring that a chain reads. All counts are in that ring's items.
struct chain_input {
    size_t link;
    const buffer_reader* reader;
    double per_item = 1; //!< of the chain's last edge so far
    double needs = 0;    //!< without which some block of the chain cannot be called
    double slack = 0;    //!< that the chain's edges would hold unfused
};

// What a block's output is made of.
struct chain {
    std::vector<chain_input> rings;
    std::vector<size_t> links;
    std::optional<dsp::value_type> values; //!< none if it only reshapes
    bool has_kernel = false;
    bool is_behind_fork = false; //!< anywhere before it, in this chain or not
    size_t functor_bytes = 0;

    void take_in(const chain& other)
    {
        rings.insert(rings.end(), other.rings.begin(), other.rings.end());
        links.insert(links.end(), other.links.begin(), other.links.end());
        values = other.values;
        has_kernel |= other.has_kernel;
        functor_bytes += other.functor_bytes;
    }
};

class chain_finder
{
public:
    chain_finder(const graph_shape& shape, fusion_plan& plan)
        : d_shape(shape), d_plan(plan), d_chains(shape.nodes.size())
    {
        for (const graph_shape::node& node : shape.nodes) {
            const auto* block = dynamic_cast<const fusable*>(node.block.get());
            d_traits.push_back(block != nullptr
                                   ? std::optional(block->traits_for_fusion())
                                   : std::nullopt);
        }
    }

    void find()
    {
        for (const size_t node : d_shape.writers_first()) {
            grow_chain_to(node);
        }
        for (size_t node = 0; node < d_chains.size(); ++node) {
            if (!d_chains[node].links.empty() &&
                !d_plan.links[d_shape.nodes[node].outputs[0]].is_fused) {
                adopt_chain_of(node);
            }
        }
    }

private:
    std::string name_of(size_t node) const { return d_shape.nodes[node].block->alias(); }

    void grow_chain_to(size_t node)
    {
        const graph_shape::node& block = d_shape.nodes[node];
        const std::optional<fusion_traits>& traits = d_traits[node];
        chain& made = d_chains[node];
        made.functor_bytes = traits ? traits->functor_bytes : 0;
        for (size_t port = 0; port < block.inputs.size(); ++port) {
            const auto& [link, reader] = block.inputs[port];
            const size_t writer = d_shape.links[link].writer;
            made.is_behind_fork |= d_chains[writer].is_behind_fork ||
                                   d_shape.links[link].readers.size() > 1 ||
                                   d_shape.nodes[writer].outputs.size() > 1;
            if (is_device_block(*block.block) &&
                is_device_block(*d_shape.nodes[writer].block) &&
                (traits || d_traits[writer])) {
                const chain offered = across(link, node);
                d_plan.links[link].refusal = refusal(link, offered, node, port);
                d_plan.links[link].is_fused = d_plan.links[link].refusal.empty();
                if (d_plan.links[link].is_fused) {
                    made.take_in(offered);
                    continue;
                }
            }
            made.rings.push_back({ link, reader });
        }
        for (chain_input& ring : made.rings) {
            ring.per_item /= block.block->relative_rate();
        }
        if (traits && traits->does != work::reshaping) {
            made.values = traits->output;
            made.has_kernel |= traits->does == work::kernel;
        }
    }

    //! The chain of the writer of \p link, if that were fused.
    chain across(size_t link, size_t reader) const
    {
        const graph_shape::link& edge = d_shape.links[link];
        gr::block& writer = *d_shape.nodes[edge.writer].block;
        const auto needs =
            std::max<position>({ stock::items_for_reader(*d_shape.nodes[reader].block),
                                 2 * stock::smallest_call(writer),
                                 writer.min_output_buffer(0) });
        chain longer = d_chains[edge.writer];
        longer.links.push_back(link);
        for (chain_input& ring : longer.rings) {
            ring.needs += ring.per_item * static_cast<double>(needs);
            ring.slack +=
                ring.per_item *
                static_cast<double>(stock::default_items(edge.buffer->get_sizeof_item()));
        }
        return longer;
    }

    //! Why \p node fuses with nothing, or nothing.
    std::string refusal_of_block(size_t node) const
    {
        const graph_shape::node& block = d_shape.nodes[node];
        if (!d_traits[node]) {
            return name_of(node) + " has no form that fuses";
        }
        if (block.outputs.size() != 1) {
            return name_of(node) + " has several outputs";
        }
        if (d_traits[node]->does != work::kernel && block.block->history() != 1) {
            return name_of(node) + " has been given a history";
        }
        return {};
    }

    std::string
    refusal(size_t link, const chain& offered, size_t reader, size_t port) const
    {
        const graph_shape::link& edge = d_shape.links[link];
        for (const size_t node : { edge.writer, reader }) {
            if (std::string reason = refusal_of_block(node); !reason.empty()) {
                return reason;
            }
        }
        const fusion_traits& writing = *d_traits[edge.writer];
        const fusion_traits& reading = *d_traits[reader];
        const chain& joined = d_chains[reader];
        const size_t later_ports = d_shape.nodes[reader].inputs.size() - port - 1;
        if (edge.readers.size() > 1) {
            return "it has several readers";
        }
        if (writing.leaves_no_work != nullptr) {
            return name_of(edge.writer) + " " + writing.leaves_no_work;
        }
        if (offered.has_kernel && (joined.has_kernel || reading.does == work::kernel)) {
            return "a kernel takes one filter, FFT or reduction";
        }
        if (offered.values && reading.takes_no_work != nullptr) {
            return name_of(reader) + " " + reading.takes_no_work;
        }
        if (offered.values &&
            (edge.buffer->get_sizeof_item() % offered.values->size != 0 ||
             (reading.does != work::reshaping &&
              !offered.values->is(
                  reading.inputs[std::min(port, reading.inputs.size() - 1)])))) {
            return "its values are read as another type";
        }
        if (d_shape.nodes[reader].inputs.size() > 1 && offered.is_behind_fork &&
            !could_lag_as_far(offered, edge)) {
            return "it may have to hold much, while another branch catches up";
        }
        if (joined.links.size() + offered.links.size() >= most_chain_blocks ||
            joined.rings.size() + offered.rings.size() + later_ports > most_chain_rings ||
            joined.functor_bytes + offered.functor_bytes > most_functor_bytes) {
            return "the kernel would have too many blocks or inputs";
        }
        if (!std::all_of(offered.rings.begin(),
                         offered.rings.end(),
                         [this](const chain_input& ring) { return can_hold(ring); })) {
            return name_of(reader) + " needs too many items at once";
        }
        return {};
    }

    //! Whether the rings of \p offered can grow to hold as much of the stream as \p edge
    //! could.
    bool could_lag_as_far(const chain& offered, const graph_shape::link& edge) const
    {
        return std::all_of(
            offered.rings.begin(), offered.rings.end(), [&](const chain_input& ring) {
                const graph_shape::link& held = d_shape.links[ring.link];
                return !held.has_host_ring &&
                       ring.per_item *
                               static_cast<double>(held.buffer->get_sizeof_item()) <=
                           static_cast<double>(edge.buffer->get_sizeof_item());
            });
    }

    position allowance_for(const chain_input& ring) const
    {
        const auto fill = static_cast<double>(
            stock::default_items(d_shape.links[ring.link].buffer->get_sizeof_item()));
        const double slack =
            std::min({ ring.slack,
                       most_slack_in_fills * fill,
                       d_shape.links[ring.link].buffer->bufsize() / 8.0 });
        return static_cast<position>(std::ceil(std::max(ring.needs, slack)));
    }

    bool can_hold(const chain_input& ring) const
    {
        const graph_shape::link& edge = d_shape.links[ring.link];
        if (edge.state == nullptr ||
            !(ring.needs * static_cast<double>(edge.buffer->get_sizeof_item()) <=
              most_needed_bytes)) {
            return false;
        }
        position own_needs =
            std::max(edge.state->plan().least_fill,
                     2 * stock::smallest_call(*d_shape.nodes[edge.writer].block));
        for (const graph_shape::reader& each : edge.readers) {
            own_needs = std::max(
                own_needs, stock::items_for_reader(*d_shape.nodes[each.node].block));
        }
        return own_needs + allowance_for(ring) <= edge.buffer->bufsize();
    }

    void adopt_chain_of(size_t last)
    {
        const chain& whole = d_chains[last];
        const auto note_beside = [&](size_t link) {
            d_plan.links[link].fused_beside =
                std::max(d_plan.links[link].fused_beside, whole.links.size());
        };
        d_plan.fused_nodes[last] = true;
        note_beside(d_shape.nodes[last].outputs[0]);
        for (const size_t link : whole.links) {
            d_plan.fused_nodes[d_shape.links[link].writer] = true;
        }
        for (const chain_input& ring : whole.rings) {
            note_beside(ring.link);
            if (ring.reader->link() != d_shape.nodes[last].block) {
                d_plan.holds[ring.reader] = std::make_shared<ring_hold>(
                    last,
                    allowance_for(ring),
                    d_shape.nodes[d_shape.links[ring.link].writer].detail);
            }
        }
    }

    const graph_shape& d_shape;
    fusion_plan& d_plan;
    std::vector<std::optional<fusion_traits>> d_traits;
    std::vector<chain> d_chains;
};

} // namespace

fusion_plan::fusion_plan(const graph_shape& shape, bool is_wanted)
    : links(shape.links.size()), fused_nodes(shape.nodes.size())
{
    if (is_wanted && !kernel_order::any_has_failed()) {
        chain_finder(shape, *this).find();
    }
}

std::shared_ptr<ring_hold> fusion_plan::hold_for(const buffer_reader& reader) const
{
    const auto found = holds.find(&reader);
    return found != holds.end() ? found->second : nullptr;
}

position fusion_plan::allowance_of(const graph_shape::link& edge) const
{
    position most = 0;
    for (const graph_shape::reader& each : edge.readers) {
        const auto hold = hold_for(*each.source);
        most = std::max(most, hold ? hold->allowance : 0);
    }
    return most;
}

} // namespace gr::cuda
