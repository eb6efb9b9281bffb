// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/regroup_bits.h"

#include "dsp/common/prefetch.cuh"
#include "dsp/digital/packed_bits.cuh"

namespace gr::cuda::dsp {
namespace {

// Packs a tile's bits in shared memory, so that both sides move in aligned chunks.
struct regroup_tile {
    using shared = bit_window;
    regrouping how;
    byte_source in;
    byte_sink out;
    int first_bit;
    unsigned per_tile;

    __host__ __device__ void operator()(unsigned tile, bit_window& window) const
    {
        const chunk_range own(out, tile, per_tile);
        const auto bits = static_cast<int>(how.to.bits);
        const unsigned place = window.fill(in,
                                           how.from,
                                           first_bit + out.start_of(own.first) * bits,
                                           own.count * chunk_bytes * bits);
        each_thread([&](unsigned thread) {
            with_bit_width(how.to.bits, [&](auto width) {
                constexpr unsigned each = decltype(width)::value;
                for (unsigned at = thread; at < own.count; at += block_threads) {
                    out.put(own.first + at,
                            unpack_chunk<each>(window.words,
                                               place + at * chunk_bytes * each,
                                               how.to.is_msb_first));
                }
            });
        });
    }
};

// Full bytes are packed already, so a chunk of narrow outputs can take its bits straight
// from two aligned words.
template <int Bits>
struct unpack_bytes {
    static_assert(chunk_bytes * Bits <= 32);
    regrouping how;
    byte_source in;
    byte_sink out;
    int first_bit;

    __host__ __device__ void operator()(unsigned number) const
    {
        const int start = first_bit + out.start_of(number) * Bits;
        const int place = (start + 8 * lead_of(in.bytes)) & 31;
        const int first = (start - place) / 8;

        // Else each load would wait for the memory behind the far more numerous stores.
        constexpr int ahead = Bits << 19;
        constexpr unsigned chunks_per_line = 8 * cache_line_bytes / (chunk_bytes * Bits);
        if (number % chunks_per_line == 0 && first < in.count - ahead) {
            prefetch(in.bytes + (first + ahead));
        }
        const byte_chunk bytes =
            first >= 0 && first <= in.count - 8
                ? byte_chunk{ { word_at<uint32_t>(in.bytes + first),
                                word_at<uint32_t>(in.bytes + first + 4) } }
                : in.at(first);
        const uint32_t words[] = { in_order(bytes.words[0]), in_order(bytes.words[1]) };
        out.put(number, unpack_chunk<Bits>(words, place, how.to.is_msb_first));
    }

    __host__ __device__ uint32_t in_order(uint32_t bytes) const
    {
        return how.from.is_msb_first ? mirrored<8>(bytes) : bytes;
    }
};

//! For widths of up to 8 bits.
void regroup_bytes(const regrouping& how,
                   const byte_source& in,
                   int first_bit,
                   const byte_sink& out,
                   cudaStream_t stream)
{
    if (how.from.bits == 8 && how.to.bits == 1) {
        for_each_index(unpack_bytes<1>{ how, in, out, first_bit }, out.chunks(), stream);
    } else if (how.from.bits == 8 && how.to.bits == 2) {
        for_each_index(unpack_bytes<2>{ how, in, out, first_bit }, out.chunks(), stream);
    } else {
        const unsigned fitting =
            bit_window::most_chunks * std::min(how.from.bits, how.to.bits) / how.to.bits;
        const unsigned per_tile = fitting / 8 * 8; // whole lines of the cache
        for_each_tile(regroup_tile{ how, in, out, first_bit, per_tile },
                      divide_up(out.chunks(), per_tile),
                      stream);
    }
}

//! Each index makes \p Group outputs of one span, which have at most 32 bits in all.
template <class Item, unsigned Group>
struct regroup_item {
    struct alignas(sizeof(Item) * Group) group {
        Item items[Group];
    };
    regrouping how;
    divider from_bits;
    span_list<bit_span> spans;
    const Item* in;
    Item* out;
    unsigned count;

    __host__ __device__ void operator()(unsigned index) const
    {
        const unsigned first = index * Group;
        const uint32_t bits = bits_at(first);
        group result;
        GR_CUDA_UNROLL
        for (unsigned item = 0; item < Group; ++item) {
            result.items[item] = in_order(bits >> item * how.to.bits, how.to);
        }
        if (first + Group <= count) {
            reinterpret_cast<group*>(out)[index] = result;
        } else if constexpr (Group > 1) {
            GR_CUDA_UNROLL
            for (unsigned item = 0; item < Group; ++item) {
                if (first + item < count) {
                    out[first + item] = result.items[item];
                }
            }
        }
    }

    //! The bits of the group that begins at \p output. The earliest is the lowest.
    __host__ __device__ uint32_t bits_at(unsigned output) const
    {
        const bit_span span = Group > 1 ? spans.first : spans.around(output);
        const divider::result start =
            from_bits.divide(span.first_bit + (output - span.first_output) * how.to.bits);
        const unsigned wanted = start.remainder + Group * how.to.bits;
        const Item* items = in + span.first_input;
        unsigned item = start.quotient;
        uint64_t bits = 0;
        unsigned filled = 0;
        const auto append = [&](Item value) {
            bits |= uint64_t{ in_order(value, how.from) } << filled;
            filled += how.from.bits;
            ++item;
        };
        if constexpr (Group == 1 && sizeof(Item) > 1) { // many inputs may make one output
            constexpr unsigned per_chunk = chunk_bytes / sizeof(Item);
            while (filled + (per_chunk - 1) * how.from.bits < wanted &&
                   item + per_chunk <= span.inputs &&
                   reinterpret_cast<uintptr_t>(items + item) % chunk_bytes == 0) {
                const auto chunk =
                    word_at<uint4>(reinterpret_cast<const uint8_t*>(items + item));
                Item values[per_chunk];
                memcpy(values, &chunk, chunk_bytes);
                GR_CUDA_UNROLL
                for (const Item value : values) {
                    append(value);
                }
            }
        }
        while (filled < wanted && item < span.inputs) {
            append(read_only(items + item));
        }
        return static_cast<uint32_t>(bits >> start.remainder);
    }

    //! The low bits of \p value, reversed if the format has the highest first.
    __host__ __device__ static uint32_t in_order(uint32_t value, bit_format format)
    {
        const unsigned unused = 32 - format.bits;
        if (!format.is_msb_first) {
            return value << unused >> unused;
        }
#ifdef __CUDA_ARCH__
        return __brev(value) >> unused;
#else
        return __builtin_bswap32(mirrored<8>(value)) >> unused;
#endif
    }
};

//! Takes groups of \p Group if they suit the widths and the output's address.
template <class Item, unsigned Group = 4>
void regroup_items(const regrouping& how,
                   const span_list<bit_span>& spans,
                   const void* in,
                   void* out,
                   unsigned count,
                   cudaStream_t stream)
{
    using body = regroup_item<Item, Group>;
    if constexpr (Group > 1) {
        if (spans.count > 1 || Group * how.to.bits > 32 ||
            reinterpret_cast<uintptr_t>(out) % alignof(typename body::group) != 0) {
            return regroup_items<Item, 1>(how, spans, in, out, count, stream);
        }
    }
    for_each_index<4>(body{ how,
                            divider(how.from.bits),
                            spans,
                            static_cast<const Item*>(in),
                            static_cast<Item*>(out),
                            count },
                      divide_up(count, Group),
                      stream);
}

} // namespace

void regroup_bits(const regrouping& how,
                  const span_list<bit_span>& spans,
                  const void* in,
                  void* out,
                  unsigned count,
                  cudaStream_t stream)
{
    if (how.item_size == 4) {
        regroup_items<uint32_t>(how, spans, in, out, count, stream);
    } else if (how.item_size == 2) {
        regroup_items<uint16_t>(how, spans, in, out, count, stream);
    } else if (spans.count > 1 || how.from.bits > 8 || how.to.bits > 8) {
        regroup_items<uint8_t, 1>(how, spans, in, out, count, stream);
    } else {
        const bit_span& span = spans.first;
        regroup_bytes(how,
                      { static_cast<const uint8_t*>(in) + span.first_input,
                        static_cast<int>(span.inputs) },
                      static_cast<int>(span.first_bit),
                      { static_cast<uint8_t*>(out), static_cast<int>(count) },
                      stream);
    }
}

} // namespace gr::cuda::dsp
