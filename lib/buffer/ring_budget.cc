// SPDX-License-Identifier: GPL-3.0-or-later
#include "buffer/ring_budget.h"

#include "buffer/buffer_state.h"

#include <algorithm>
#include <cmath>

namespace gr::cuda {
namespace {

constexpr size_t budget_mebibyte = size_t{ 1 } << 20;

// log2 of each link's bytes for each byte on the widest link that it is connected to. All
// inputs of a block are taken to have one rate.
std::vector<double> link_weights(const graph_shape& shape)
{
    const auto gain_of = [&](size_t node) {
        const double gain = std::log2(shape.nodes[node].block->relative_rate());
        return std::isfinite(gain) ? gain : 0;
    };
    std::vector<double> weights(shape.links.size());
    std::vector<std::optional<double>> output_rates(shape.nodes.size());
    for (size_t root = 0; root < shape.nodes.size(); ++root) {
        std::vector<size_t> nodes;
        std::vector<size_t> links;
        const auto reach = [&](size_t node, double output_rate) {
            if (!output_rates[node]) {
                output_rates[node] = output_rate;
                nodes.push_back(node);
            }
        };
        reach(root, 0);
        double widest = -HUGE_VAL;
        for (size_t next = 0; next < nodes.size(); ++next) {
            const size_t node = nodes[next];
            const double rate = *output_rates[node];
            for (const auto& input : shape.nodes[node].inputs) {
                reach(shape.links[input.link].writer, rate - gain_of(node));
            }
            for (const size_t link : shape.nodes[node].outputs) {
                const auto& output = shape.links[link];
                weights[link] = rate + std::log2(output.buffer->get_sizeof_item());
                widest = std::max(widest, weights[link]);
                links.push_back(link);
                for (const auto& reader : output.readers) {
                    reach(reader.node, rate + gain_of(reader.node));
                }
            }
        }
        for (const size_t link : links) {
            weights[link] -= widest;
        }
    }
    return weights;
}

// Lowers the wanted bytes of the claims that cost anything, until their costs fit.
template <class Cost>
void fit(std::vector<ring_claim>& claims, size_t budget, const Cost& cost)
{
    const auto share = [](const ring_claim& claim, double level) {
        return static_cast<size_t>(std::clamp(std::exp2(level + claim.weight),
                                              static_cast<double>(claim.least_bytes),
                                              static_cast<double>(claim.wanted_bytes)));
    };
    double fitting = 0;
    double too_high = 128;
    while (too_high - fitting > 0.01) {
        const double level = (fitting + too_high) / 2;
        size_t total = 0;
        for (const ring_claim& claim : claims) {
            total += cost(claim, share(claim, level));
        }
        (total <= budget ? fitting : too_high) = level;
    }
    for (ring_claim& claim : claims) {
        if (cost(claim, claim.wanted_bytes) > 0) {
            claim.wanted_bytes = share(claim, fitting);
        }
    }
}

} // namespace

ring_memory ring_budget(const ring_memory& free)
{
    return { std::min(free.device_bytes / 4, 4096 * budget_mebibyte),
             std::min(free.host_bytes / 4, 256 * budget_mebibyte) };
}

std::vector<size_t> share_out(const std::vector<ring_claim>& claims,
                              const ring_memory& budget)
{
    std::vector<ring_claim> lowered = claims;
    fit(lowered, budget.host_bytes, [](const ring_claim& claim, size_t bytes) {
        return claim.has_host_ring ? bytes : 0;
    });
    fit(lowered, budget.device_bytes, [](const ring_claim& /*claim*/, size_t bytes) {
        return device_ring_bytes(bytes);
    });
    std::vector<size_t> shares(claims.size());
    std::transform(lowered.begin(), lowered.end(), shares.begin(), [](const auto& claim) {
        return claim.wanted_bytes;
    });
    return shares;
}

std::vector<size_t> ring_shares(const graph_shape& shape,
                                const fusion_plan& fusion,
                                const ring_memory& budget)
{
    const auto is_costly = [&](const auto& party) {
        constexpr size_t many_ports = 32; // each costs the host microseconds in a call
        const graph_shape::node& node = shape.nodes[party];
        return node.inputs.size() + node.outputs.size() >= many_ports ||
               dynamic_cast<has_costly_calls*>(node.block.get()) != nullptr;
    };
    const std::vector<double> weights = link_weights(shape);
    const auto has_ring = [&](size_t link) {
        return shape.links[link].state != nullptr && !fusion.links[link].is_fused;
    };
    std::vector<ring_claim> claims;
    for (size_t index = 0; index < shape.links.size(); ++index) {
        const auto& link = shape.links[index];
        if (!has_ring(index)) {
            continue;
        }
        bool costly = is_costly(link.writer);
        for (const auto& reader : link.readers) {
            costly |= is_costly(reader.node);
        }
        const ring_plan& plan = link.state->plan();
        const size_t wanted = plan.full_speed_bytes(
            link.has_host_ring, costly, fusion.links[index].fused_beside);
        const size_t least =
            std::clamp(preferred_ring_sizes().first_bytes / 4, plan.least_bytes, wanted);
        claims.push_back({ weights[index], least, wanted, link.has_host_ring });
    }
    const std::vector<size_t> granted = share_out(claims, budget);
    std::vector<size_t> shares;
    auto next = granted.begin();
    for (size_t index = 0; index < shape.links.size(); ++index) {
        shares.push_back(has_ring(index) ? *next++ : 0);
    }
    return shares;
}

} // namespace gr::cuda
