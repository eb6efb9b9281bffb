// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/regroup_bits.h"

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

template <class Item>
struct regroup_item {
    regrouping how;
    divider from_bits;
    span_list<bit_span> spans;
    const Item* in;
    Item* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const bit_span span = spans.around(index);
        const divider::result start =
            from_bits.divide(span.first_bit + (index - span.first_output) * how.to.bits);
        uint64_t bits = 0; // the earliest is the lowest
        unsigned filled = 0;
        for (unsigned item = start.quotient;
             filled < start.remainder + how.to.bits && item < span.inputs;
             ++item, filled += how.from.bits) {
            const Item value = read_only(in + span.first_input + item);
            bits |= uint64_t{ in_order(value, how.from) } << filled;
        }
        out[index] = in_order(static_cast<uint32_t>(bits >> start.remainder), how.to);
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

template <class Item>
void regroup_items(const regrouping& how,
                   const span_list<bit_span>& spans,
                   const void* in,
                   void* out,
                   unsigned count,
                   cudaStream_t stream)
{
    for_each_index<4>(regroup_item<Item>{ how,
                                          divider(how.from.bits),
                                          spans,
                                          static_cast<const Item*>(in),
                                          static_cast<Item*>(out) },
                      count,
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
        regroup_items<uint8_t>(how, spans, in, out, count, stream);
    } else {
        const bit_span& span = spans.first;
        const byte_sink sink{ static_cast<uint8_t*>(out), static_cast<int>(count) };
        const unsigned fitting =
            bit_window::most_chunks * std::min(how.from.bits, how.to.bits) / how.to.bits;
        const unsigned per_tile = fitting / 8 * 8; // whole lines of the cache
        for_each_tile(regroup_tile{ how,
                                    { static_cast<const uint8_t*>(in) + span.first_input,
                                      static_cast<int>(span.inputs) },
                                    sink,
                                    static_cast<int>(span.first_bit),
                                    per_tile },
                      divide_up(sink.chunks(), per_tile),
                      stream);
    }
}

} // namespace gr::cuda::dsp
