// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/digital/constellation_maps.h"

#include "blocks/common/values.h"
#include "dsp/digital/shared_table.h"
#include "dsp/digital/soft_decisions.h"
#include "dsp/digital/symbol_table.h"
#include "runtime/arguments.h"

#include <cstring>
#include <numeric>
#include <typeinfo>

namespace gr::cuda {
namespace {

using digital::constellation;

template <class Constellation, class = void>
constexpr bool has_noise_power = false;
template <class Constellation>
constexpr bool
    has_noise_power<Constellation, std::void_t<decltype(&Constellation::set_npwr)>> =
        true;

// The shape of a constellation's regions and of its table is protected. A derived class
// may name those members, and a pointer to one serves for any object.
struct sector_access : digital::constellation_sector {
    static unsigned count(constellation_sector& of)
    {
        return of.*&sector_access::n_sectors;
    }

    static unsigned at(constellation_sector& of, gr_complex sample)
    {
        return (of.*&sector_access::get_sector)(&sample);
    }
};

template <class Constellation>
struct soft_access : Constellation {
    static dsp::ratio_grid grid(Constellation& of)
    {
        const float cells = of.*&soft_access::d_lut_scale;
        require(cells >= 2 && cells <= 4096,
                "constellation must have a table with a precision from 1 to 12");
        const auto side = static_cast<unsigned>(cells);
        if constexpr (has_noise_power<Constellation>) {
            const float reach = of.*&soft_access::d_padding * of.*&soft_access::d_maxamp;
            return { side, 1, reach, reach - 1 / cells };
        } else {
            return { side, 0, 1, 0.99F };
        }
    }

    static dsp::likelihood_model model(Constellation& of,
                                       [[maybe_unused]] float new_power,
                                       [[maybe_unused]] float latest_power)
    {
        if constexpr (has_noise_power<Constellation>) {
            if (new_power > 0) {
                of.set_npwr(new_power);
            }
            return { of.*&soft_access::d_npwr, true };
        } else {
            return { latest_power > 0 ? latest_power : 1, false };
        }
    }
};

constellation& checked_constellation(const digital::constellation_sptr& given)
{
    require(given && given->arity() > 0, "constellation must have points");
    return *given;
}

template <class... Classes>
bool is_exactly(const constellation& given)
{
    return ((typeid(given) == typeid(Classes)) || ...);
}

//! Floats in their order, with neighbours 1 apart.
int64_t rank_of(float value)
{
    int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return bits < 0 ? -int64_t{ bits & INT32_MAX } : bits;
}

float float_of_rank(int64_t rank)
{
    const auto bits = static_cast<int32_t>(std::abs(rank));
    float size = 0;
    std::memcpy(&size, &bits, sizeof(size));
    return rank < 0 ? -size : size;
}

//! Each float up to \p reach from 0 at which the monotonic \p sector_at changes.
std::vector<float> edges_of(const std::function<unsigned(float)>& sector_at, float reach)
{
    std::vector<float> edges;
    for (float last = -reach; sector_at(last) != sector_at(reach); last = edges.back()) {
        int64_t inside = rank_of(last);
        int64_t beyond = rank_of(reach);
        while (beyond - inside > 1) {
            const int64_t middle = inside + (beyond - inside) / 2;
            (sector_at(float_of_rank(middle)) == sector_at(last) ? inside : beyond) =
                middle;
        }
        edges.push_back(float_of_rank(beyond));
    }
    return edges;
}

// The sectors' widths are private, and bisection finds their edges to the last bit.
dsp::decider decide_by_rectangles(digital::constellation_sector& given,
                                  const dsp::decision_at& decide)
{
    float peak = 0;
    for (const gr_complex point : given.points()) {
        peak = std::max(peak, std::abs(point));
    }
    // Far beyond any sector, and short of where GNU Radio's sector numbers overflow.
    const float reach = 0x1p16F * peak;
    const auto along = [&](gr_complex axis) {
        return edges_of([&](float x) { return sector_access::at(given, x * axis); },
                        reach);
    };
    return dsp::decide_by_grid(decide, along({ 1, 0 }), along({ 0, 1 }));
}

// A tie goes either way, by where it is. So each boundary is a column or row of its own.
dsp::decider decide_16qam(constellation& given, const dsp::decision_at& decide)
{
    const float outer = 2 * std::abs(given.points()[0].real());
    std::vector<float> edges;
    for (const float boundary : { -outer, 0.0F, outer }) {
        edges.insert(edges.end(), { boundary, std::nextafter(boundary, INFINITY) });
    }
    return dsp::decide_by_grid(decide, edges, edges);
}

dsp::decider decider_of(constellation& given)
{
    using namespace digital;
    const dsp::decision_at decide = [&](float2 z) {
        const gr_complex sample = from_device(z);
        return static_cast<uint8_t>(given.decision_maker(&sample));
    };
    if (is_exactly<constellation_calcdist>(given)) {
        return dsp::decide_by_distance(to_device(given.points()), given.dimensionality());
    }
    if (is_exactly<constellation_bpsk,
                   constellation_qpsk,
                   constellation_dqpsk,
                   constellation_8psk,
                   constellation_8psk_natural>(given)) {
        return dsp::decide_by_octant(decide);
    }
    if (is_exactly<constellation_16qam>(given)) {
        return decide_16qam(given, decide);
    }
    require(
        is_exactly<constellation_psk, constellation_rect, constellation_expl_rect>(given),
        "constellation must be of one of GNU Radio's own classes");
    auto& sectors = dynamic_cast<constellation_sector&>(given);
    require(sector_access::count(sectors) > 0, "constellation must have sectors");
    return is_exactly<constellation_psk>(given)
               ? dsp::decide_by_angle(decide, sector_access::count(sectors))
               : decide_by_rectangles(sectors, decide);
}

dsp::soft_decider tabled_soft_decider(constellation& given, unsigned bits)
{
    const dsp::ratio_grid grid = soft_access<constellation>::grid(given);
    std::vector<float> ratios;
    for (const std::vector<float>& cell : given.soft_dec_lut()) {
        require(cell.size() == bits,
                "constellation must have a table entry for each bit");
        ratios.insert(ratios.end(), cell.begin(), cell.end());
    }
    require(ratios.size() >= size_t{ grid.side } * grid.side * bits,
            "constellation must have a table as large as its precision says");
    return dsp::look_up_ratios(ratios, bits, grid);
}

} // namespace

constellation_map<uint8_t, float2> encoder_of(const digital::constellation_sptr& given)
{
    const dsp::shared_table points(to_device(checked_constellation(given).points()));
    const dsp::symbol_rows<float2> rows{ points.data(),
                                         given->arity(),
                                         given->dimensionality() };
    return { 1,
             rows.width,
             [rows, kept = points](
                 const uint8_t* in, float2* out, unsigned count, cudaStream_t stream) {
                 dsp::look_up_symbols(rows, in, out, count, stream);
             } };
}

constellation_map<float2, uint8_t> decoder_of(const digital::constellation_sptr& given)
{
    return { checked_constellation(given).dimensionality(), 1, decider_of(*given) };
}

constellation_map<float2, float> soft_decoder_of(const digital::constellation_sptr& given,
                                                 float new_power,
                                                 float latest_power)
{
    require(checked_constellation(given).dimensionality() == 1 && given->arity() > 1,
            "constellation must have one dimension, and two points or more");
    const unsigned bits = given->bits_per_symbol();
    const auto model = soft_access<constellation>::model(*given, new_power, latest_power);
    if (given->has_soft_dec_lut()) {
        return { 1, bits, tabled_soft_decider(*given, bits) };
    }
    std::vector<int> labels = given->pre_diff_code();
    if (!given->apply_pre_diff_code() || labels.empty()) {
        labels.resize(given->arity());
        std::iota(labels.begin(), labels.end(), 0);
    }
    return { 1,
             bits,
             dsp::weigh_points(to_device(given->points()), labels, bits, model) };
}

} // namespace gr::cuda
