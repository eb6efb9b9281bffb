// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/streams/patterns.h"

#include "dsp/streams/word_moves.cuh"

#include <algorithm>

namespace gr::cuda::dsp {
namespace {

template <class Word>
struct word_move {
    const Word* from = nullptr; //!< null for none
    Word* to = nullptr;
};

// A thread finds all of its words first, so that their loads are in flight together.
template <class Word, class Route>
struct routed_words {
    Route route;
    unsigned count;

    __host__ __device__ void operator()(unsigned thread) const
    {
        const unsigned first = thread / block_threads * block_threads * words_per_thread +
                               thread % block_threads;
        word_move<Word> moves[words_per_thread];
        Word words[words_per_thread];
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < words_per_thread; ++step) {
            const unsigned index = first + step * block_threads;
            moves[step] = index < count ? route(index) : word_move<Word>{};
        }
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < words_per_thread; ++step) {
            words[step] =
                moves[step].from != nullptr ? read_only(moves[step].from) : Word{};
        }
        GR_CUDA_UNROLL
        for (unsigned step = 0; step < words_per_thread; ++step) {
            if (moves[step].from != nullptr) {
                *moves[step].to = words[step];
            }
        }
    }
};

//! Queues the word_move that \p route gives for each index below \p count.
template <class Word, class Route>
void move_words(const Route& route, size_t count, cudaStream_t stream)
{
    for_each_index(routed_words<Word, Route>{ route, static_cast<unsigned>(count) },
                   size_t{ blocks_for(count, words_per_thread) } * block_threads,
                   stream);
}

template <class Word>
Word* words_at(const void* bytes)
{
    return static_cast<Word*>(const_cast<void*>(bytes));
}

//! The words of the merged stream that belong to some turns in a row.
template <class Word>
struct turn_route {
    struct word_turn {
        Word* port;
        unsigned start; //!< in the round
        unsigned step;
    };
    word_turn turns[ports_per_launch];
    unsigned count;
    unsigned end; //!< of the last turn
    divider round_words;
    Word* merged;
    bool merges;

    __host__ __device__ word_move<Word> operator()(unsigned index) const
    {
        const auto [round, place] = round_words.divide(index);
        if (place < turns[0].start || place >= end) {
            return {};
        }
        unsigned own = 0;
        for (unsigned left = count; left > 1; left -= left / 2) {
            own += turns[own + left / 2].start <= place ? left / 2 : 0;
        }
        Word* in_port =
            turns[own].port + (round * turns[own].step + place - turns[own].start);
        return merges ? word_move<Word>{ in_port, merged + index }
                      : word_move<Word>{ merged + index, in_port };
    }
};

//! The words of an output that come from some ports in a row.
template <class Word>
struct element_route {
    const Word* ports[ports_per_launch];
    unsigned port_words[ports_per_launch]; //!< in a vector
    unsigned first_port;
    const element_source* sources;
    divider length;
    divider element_words;
    Word* out;

    __host__ __device__ word_move<Word> operator()(unsigned index) const
    {
        const auto [number, word] = element_words.divide(index);
        const auto [vector, element] = length.divide(number);
        const element_source source = sources[element];
        const unsigned port = source.port - first_port;
        if (port >= ports_per_launch) {
            return {};
        }
        return { ports[port] + size_t{ vector } * port_words[port] +
                     (source.element * element_words.value() + word),
                 out + index };
    }
};

} // namespace

void move_turns(turn_direction direction,
                const std::vector<turn>& turns,
                const void* merged,
                size_t bytes,
                cudaStream_t stream)
{
    uintptr_t alignment = bits_of(merged) | bytes;
    size_t round_size = 0;
    for (const turn& each : turns) {
        alignment |= bits_of(each.port) | each.size | each.step;
        round_size += each.size;
    }
    with_widest_word(alignment, [&](auto word) {
        using Word = decltype(word);
        turn_route<Word> route{ {},
                                0,
                                0,
                                divider(round_size / sizeof(Word)),
                                words_at<Word>(merged),
                                direction == turn_direction::merge };
        for (const turn& each : turns) {
            route.turns[route.count++] = { words_at<Word>(each.port),
                                           route.end,
                                           static_cast<unsigned>(each.step /
                                                                 sizeof(Word)) };
            route.end += each.size / sizeof(Word);
            if (route.count == ports_per_launch || &each == &turns.back()) {
                move_words<Word>(route, bytes / sizeof(Word), stream);
                route.count = 0;
            }
        }
    });
}

void vector_gathering::run(void* out, unsigned count, cudaStream_t stream) const
{
    uintptr_t alignment = bits_of(out) | element_size;
    for (size_t port = 0; port < inputs.count; ++port) {
        alignment |= bits_of(inputs.pointers[port]);
    }
    with_widest_word(alignment, [&](auto word) {
        using Word = decltype(word);
        const unsigned element_words = element_size / sizeof(Word);
        element_route<Word> route{ {},
                                   {},
                                   0,
                                   sources,
                                   divider(length),
                                   divider(element_words),
                                   words_at<Word>(out) };
        for (size_t port = 0; port < inputs.count; ++port) {
            const size_t slot = port % ports_per_launch;
            route.ports[slot] = words_at<Word>(inputs.pointers[port]);
            route.port_words[slot] = input_lengths[port] * element_words;
            if (slot + 1 == ports_per_launch || port + 1 == inputs.count) {
                route.first_port = port - slot;
                move_words<Word>(route, size_t{ count } * length * element_words, stream);
            }
        }
    });
}

} // namespace gr::cuda::dsp
