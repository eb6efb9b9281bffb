// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/codes/soft_symbols.cuh"
#include "dsp/digital/packed_bits.cuh"

/*
 * The Viterbi algorithm, with one thread for a window and all 64 states in its registers.
 *
 * A state's path is one integer: its cost above, and below that the bits which have left
 * the encoder's register in this group of steps. So the minimum that picks the cheaper
 * path carries its bits along, and a step takes two additions and a minimum for each
 * state. Those bits are stored once a group, and one load traces back through a whole
 * group.
 *
 * Here a state's lowest bit is its oldest. So the low six of a group's bits are the state
 * in which that path began the group.
 */
namespace gr::cuda::dsp {

constexpr unsigned trellis_states = 1U << viterbi_memory;
constexpr unsigned butterflies = trellis_states / 2;
constexpr int unit_cost = 1 << group_steps;
constexpr unsigned survivor_words = trellis_states * sizeof(uint16_t) / sizeof(uint4);

// Any state is six steps from the cheapest, and costs count from state 0's once a group.
static_assert((2 * viterbi_memory + group_steps) * 2 * surest_symbol <
              INT32_MAX / unit_cost);

//! The encoder's register as it leaves state 2 * \p butterfly on a zero.
__host__ __device__ constexpr uint32_t register_of(unsigned butterfly)
{
    uint32_t mirror = 0;
    for (unsigned bit = 0; bit < viterbi_memory; ++bit) {
        mirror |= (2 * butterfly >> bit & 1) << (viterbi_memory - bit);
    }
    return mirror;
}

/*!
 * Butterfly n leads from states 2n and 2n + 1 to n and n + 32. As both polynomials have
 * their end taps, two of its branches cost what that from 2n to n does, and two the
 * negative.
 */
struct any_branches {
    int weights[butterflies][2];

    explicit any_branches(const std::vector<int>& polys) : weights{}
    {
        for (unsigned butterfly = 0; butterfly < butterflies; ++butterfly) {
            for (unsigned poly = 0; poly < 2; ++poly) {
                const unsigned sent =
                    polynomial(polys[poly]).symbol_of(register_of(butterfly));
                weights[butterfly][poly] = sent != 0 ? -unit_cost : unit_cost;
            }
        }
    }

    template <unsigned Butterfly>
    __host__ __device__ int cost(int first, int second) const
    {
        return weights[Butterfly][0] * first + weights[Butterfly][1] * second;
    }
};

// The polynomials of CCSDS and IEEE 802.11, as GNU Radio writes them.
constexpr unsigned lower_usual_poly = 79;
constexpr unsigned higher_usual_poly = 109;

//! Their two symbols, on a butterfly's branch from 2n to n.
__host__ __device__ constexpr unsigned usual_symbols_of(unsigned butterfly)
{
    unsigned symbols = 0;
    for (unsigned bit = 0; bit <= viterbi_memory; ++bit) {
        const unsigned taps =
            (lower_usual_poly >> bit & 1) | (higher_usual_poly >> bit & 1) << 1;
        symbols ^= (register_of(butterfly) >> bit & 1) * taps;
    }
    return symbols;
}

//! Shows the compiler that a step has only four costs: those of two butterflies, signed.
struct usual_branches : any_branches {
    static_assert(usual_symbols_of(0) == 0 && usual_symbols_of(1) == 2);
    using any_branches::any_branches;

    //! Neither their order nor their signs matter.
    static bool suits(const std::vector<int>& polys)
    {
        const auto [lower, higher] =
            std::minmax({ std::abs(polys[0]), std::abs(polys[1]) });
        return lower == lower_usual_poly && higher == higher_usual_poly;
    }

    template <unsigned Butterfly>
    __host__ __device__ int cost(int first, int second) const
    {
        constexpr unsigned symbols = usual_symbols_of(Butterfly);
        constexpr unsigned alike = symbols == 0 || symbols == 3 ? 0 : 1;
        constexpr int sign = symbols == usual_symbols_of(alike) ? 1 : -1;
        return sign * any_branches::cost<alike>(first, second);
    }
};

class trellis
{
public:
    //! Takes the two symbols in the low bytes of \p pair. \p mark is this step's bit.
    template <class Branches, unsigned... Butterfly>
    __host__ __device__ __forceinline__ void
    step(const Branches& branches,
         uint32_t pair,
         int mark,
         std::integer_sequence<unsigned, Butterfly...> /*all*/)
    {
        const auto first = static_cast<int8_t>(pair);
        const auto second = static_cast<int8_t>(pair >> 8);
        const trellis old = *this;
        (cross(old, Butterfly, branches.template cost<Butterfly>(first, second), mark),
         ...);
    }

    //! Writes each state's bits, with \p stride between the words.
    __host__ __device__ void store(uint4* survivors, size_t stride) const
    {
        const auto two_from = [&](unsigned state) {
            return bits_of(d_paths[state]) | bits_of(d_paths[state + 1]) << group_steps;
        };
        GR_CUDA_UNROLL
        for (unsigned word = 0; word < survivor_words; ++word) {
            const unsigned state = 8 * word;
            survivors[word * stride] = { two_from(state),
                                         two_from(state + 2),
                                         two_from(state + 4),
                                         two_from(state + 6) };
        }
    }

    __host__ __device__ static uint32_t
    stored_bits(const uint4* survivors, size_t stride, unsigned state)
    {
        const auto* pairs =
            reinterpret_cast<const uint32_t*>(survivors + state / 8 * stride);
        return bits_of(pairs[state / 2 % 4] >> state % 2 * group_steps);
    }

    __host__ __device__ void begin_group()
    {
        const int base = d_paths[0] & -unit_cost;
        GR_CUDA_UNROLL
        for (int& path : d_paths) {
            path = (path - base) & -unit_cost;
        }
    }

    __host__ __device__ uint32_t cheapest_bits() const
    {
        int cheapest = d_paths[0];
        GR_CUDA_UNROLL
        for (const int path : d_paths) {
            cheapest = lesser(cheapest, path);
        }
        return bits_of(cheapest);
    }

private:
    __host__ __device__ static uint32_t bits_of(uint32_t path)
    {
        return path % unit_cost;
    }

    __host__ __device__ __forceinline__ void
    cross(const trellis& old, unsigned butterfly, int cost, int mark)
    {
        const int even = old.d_paths[2 * butterfly];
        const int odd = old.d_paths[2 * butterfly + 1];
        d_paths[butterfly] = lesser(even + cost, odd + (mark - cost));
        d_paths[butterfly + butterflies] = lesser(even - cost, odd + (mark + cost));
    }

    int d_paths[trellis_states] = {};
};

//! A call's output. Bits outside it, or past their frame's end, are dropped.
struct decoded_bits {
    uint8_t* items;
    int count;
    int origin; //!< the item at which frame 0 begins
    int frame_bits;

    //! Writes a group's \p bits, which begin at \p bit of \p frame.
    __host__ __device__ void
    put(unsigned frame, int bit, unsigned channels, unsigned channel, uint32_t bits) const
    {
        const int first = origin + static_cast<int>(frame) * frame_bits + bit;
        const int room =
            frame_bits - bit < count - first ? frame_bits - bit : count - first;
        if (channels == 1 && first >= 0 && room >= chunk_bytes &&
            lead_of(items + first) == 0) {
            const uint32_t words[2] = { bits, 0 };
            byte_sink{ items + first, chunk_bytes }.put(0,
                                                        unpack_chunk<1>(words, 0, false));
            return;
        }
        GR_CUDA_NO_UNROLL
        for (int each = first < 0 ? -first : 0; each < chunk_bytes && each < room;
             ++each) {
            items[static_cast<size_t>(first + each) * channels + channel] =
                bits >> each & 1;
        }
    }
};

struct window_search {
    //! One warp for each of a multiprocessor's schedulers, which spreads a short call.
    static constexpr unsigned threads = 128;

    window_batch batch;
    unsigned searches; //!< one for each channel of each window
    const uint2* quads;
    uint4* survivors; //!< by group, then by word, then by search
    decoded_bits out;

    template <class Branches>
    __host__ __device__ void decode(const Branches& branches, unsigned search) const
    {
        const auto [window, channel] = batch.channels.divide(search);
        const unsigned channels = batch.channels.value();
        const unsigned lead = batch.layout.lead_groups;
        const unsigned count = batch.layout.groups * group_quads;
        const uint2* own = quads + window * count * channels + channel;
        const auto survivors_of = [&](unsigned group) {
            return survivors + size_t{ group } * survivor_words * searches + search;
        };

        trellis paths;
        uint2 next = read_only(own);
        GR_CUDA_NO_UNROLL
        for (unsigned quad = 0;;) {
            const uint2 symbols = next;
            const int mark = 1 << quad % group_quads * quad_steps;
            ++quad;
            next = read_only(own + (quad < count ? quad : 0) * channels);
            GR_CUDA_UNROLL
            for (unsigned step = 0; step < quad_steps; ++step) {
                paths.step(branches,
                           (step < 2 ? symbols.x : symbols.y) >> step % 2 * 16,
                           mark << step,
                           std::make_integer_sequence<unsigned, butterflies>());
            }
            if (quad == count) {
                break;
            }
            if (quad % group_quads == 0) {
                if (quad / group_quads > lead) {
                    paths.store(survivors_of(quad / group_quads - 1 - lead), searches);
                }
                paths.begin_group();
            }
        }

        const auto [frame, first_bit] = batch.locate(window);
        uint32_t bits = paths.cheapest_bits();
        for (unsigned group = batch.layout.groups - 1 - lead; group-- > 0;) {
            bits = trellis::stored_bits(
                survivors_of(group), searches, bits % trellis_states);
            if (const unsigned bit = group * group_steps; bit < batch.layout.bits) {
                out.put(
                    frame, first_bit + static_cast<int>(bit), channels, channel, bits);
            }
        }
    }
};

template <class Branches>
struct search_tile {
    static constexpr unsigned resident_tiles = 2; // which leaves a thread 128 registers
    window_search search;
    Branches branches;

    __host__ __device__ void operator()(unsigned tile, void* /*memory*/) const
    {
        const unsigned first = tile * window_search::threads;
        const unsigned left = search.searches - first;
        tile_loop(left < window_search::threads ? left : window_search::threads,
                  [&](unsigned thread) { search.decode(branches, first + thread); });
    }
};

} // namespace gr::cuda::dsp
