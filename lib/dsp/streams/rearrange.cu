// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/streams/rearrange.h"

#include "dsp/streams/word_moves.cuh"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

struct copy_byte_repeatedly {
    const volatile uint8_t* in;
    volatile uint8_t* out;
    size_t times;

    __host__ __device__ void operator()(size_t index) const
    {
        for (size_t time = 0; time < times; ++time) {
            out[index] = in[index];
        }
    }
};

template <class Word>
struct gather_word {
    item_map map;
    divider item_words;
    const Word* in;
    Word* out;

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [item, word] = item_words.divide(index);
        const auto [line, column] = map.columns.divide(map.first + item);
        const auto [page, row] = map.rows.divide(line);
        const size_t source = page * map.page_step + row * map.row_step +
                              column * map.column_step +
                              (column >= map.gap_column ? map.gap : 0);
        out[index] = read_only(in + source * item_words.value() + word);
    }
};

// A run of threads keeps to one port, and its neighbours use the rest of the cache lines.
template <class Word>
struct move_word {
    Word* ports[ports_per_launch];
    divider port_count;
    Word* merged;
    divider piece_words;
    size_t round_words;
    unsigned port_words;
    bool merging;
    unsigned run_bits; //!< a run has 2^run_bits threads

    __host__ __device__ void operator()(unsigned index) const
    {
        const auto [stretch, port] = port_count.divide(index >> run_bits);
        const unsigned in_port = stretch << run_bits | (index & ((1U << run_bits) - 1));
        if (in_port < port_words) {
            const auto [round, word] = piece_words.divide(in_port);
            Word* own = ports[port] + in_port;
            Word* shared =
                merged + round * round_words + port * piece_words.value() + word;
            *(merging ? shared : own) = read_only(merging ? own : shared);
        }
    }
};

template <class Void>
void move_pieces(port_list<Void> ports,
                 const void* merged,
                 unsigned rounds,
                 size_t piece_size,
                 cudaStream_t stream)
{
    uintptr_t alignment = bits_of(merged) | piece_size;
    for (size_t port = 0; port < ports.count; ++port) {
        alignment |= bits_of(ports.pointers[port]);
    }
    with_widest_word(alignment, [&](auto word) {
        using Word = decltype(word);
        const auto words = [](const void* bytes) {
            return static_cast<Word*>(const_cast<void*>(bytes));
        };
        const unsigned piece_words = piece_size / sizeof(Word);
        // Stores that fill only part of a sector are slow, so a few ports of single words
        // are merged in the output's order. With more, a warp's loads would scatter.
        constexpr bool merging = std::is_const_v<Void>;
        const unsigned run =
            merging && piece_words == 1 && ports.count <= 4 ? 1 : warp_threads;
        for (size_t first = 0; first < ports.count; first += ports_per_launch) {
            const unsigned count = std::min(ports_per_launch, ports.count - first);
            move_word<Word> body{ {},
                                  divider(count),
                                  words(merged) + first * piece_words,
                                  divider(piece_words),
                                  ports.count * piece_words,
                                  rounds * piece_words,
                                  merging,
                                  bits_for(run) };
            std::transform(ports.pointers + first,
                           ports.pointers + first + count,
                           body.ports,
                           words);
            for_each_index<words_per_thread>(
                body, divide_up(body.port_words, run) * run * count, stream);
        }
    });
}

} // namespace

void gather(const item_map& map,
            const void* in,
            void* out,
            unsigned items,
            size_t item_size,
            cudaStream_t stream)
{
    with_widest_word(bits_of(in) | bits_of(out) | item_size, [&](auto word) {
        using Word = decltype(word);
        const unsigned item_words = item_size / sizeof(Word);
        for_each_index<words_per_thread>(gather_word<Word>{ map,
                                                            divider(item_words),
                                                            static_cast<const Word*>(in),
                                                            static_cast<Word*>(out) },
                                         items * item_words,
                                         stream);
    });
}

void copy_repeatedly(
    const void* in, void* out, size_t bytes, size_t times, cudaStream_t stream)
{
    for_each_index(copy_byte_repeatedly{ static_cast<const uint8_t*>(in),
                                         static_cast<uint8_t*>(out),
                                         times },
                   bytes,
                   stream);
}

void merge_ports(
    input_list inputs, void* out, unsigned rounds, size_t piece_size, cudaStream_t stream)
{
    move_pieces(inputs, out, rounds, piece_size, stream);
}

void split_ports(const void* in,
                 output_list outputs,
                 unsigned rounds,
                 size_t piece_size,
                 cudaStream_t stream)
{
    move_pieces(outputs, in, rounds, piece_size, stream);
}

} // namespace gr::cuda::dsp
