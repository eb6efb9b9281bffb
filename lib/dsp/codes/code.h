// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dsp/common/indexing.h"
#include "dsp/common/word_bits.h"

#include <string>
#include <tuple>
#include <vector>

// At each step an encoder takes a bit into its register, where the newest is the lowest,
// and gives a symbol for each polynomial. Puncturing sends only some of the symbols.
namespace gr::cuda::dsp {

class polynomial
{
public:
    //! As GNU Radio writes one: if it is negative, the symbol is inverted.
    explicit polynomial(int given) : d_bits(given < 0 ? inversion | -given : given) {}

    __host__ __device__ unsigned symbol_of(uint32_t shift_register) const
    {
        return ones_in((shift_register | inversion) & d_bits) & 1;
    }

private:
    static constexpr uint32_t inversion = 1U << 31;
    uint32_t d_bits;
};

enum class frame_mode {
    streaming,  //!< the register runs on from frame to frame
    terminated, //!< a tail brings it back to the start state
    truncated,  //!< it is set to the start state
    tail_biting //!< it starts with the frame's last bits
};

struct convolutional_code {
    frame_mode mode;
    unsigned frame_bits;
    unsigned memory; //!< the constraint length, less 1
    std::vector<int> polys;
    unsigned start_state;
    int end_state; //!< of a terminated frame, if a decoder is told it. Else -1.
    bool is_padded;

    unsigned rate() const { return polys.size(); }
    unsigned tail() const { return mode == frame_mode::terminated ? memory : 0; }
    unsigned frame_steps() const { return frame_bits + tail(); }

    //! Padding makes whole bytes of the tail's symbols.
    unsigned frame_symbols() const
    {
        return rate() * frame_steps() + (is_padded ? -(rate() * tail()) % 8 : 0);
    }

    auto fields() const
    {
        return std::tie(
            mode, frame_bits, memory, polys, start_state, end_state, is_padded);
    }
};

//! A pattern that repeats from the start of the stream, whatever the frames.
class puncturing
{
public:
    static constexpr unsigned longest = 32;

    //! \p pattern has a '1' for each symbol that is sent, and has at least one.
    explicit puncturing(const std::string& pattern)
        : d_sent(bits_of(pattern)), d_period(pattern.size()), d_kept(ones_in(d_sent))
    {
    }

    __host__ __device__ const divider& period() const { return d_period; }
    //! How many of a period are sent.
    __host__ __device__ const divider& kept() const { return d_kept; }

    // A place is a symbol's number in its period.
    __host__ __device__ bool sends(unsigned place) const { return d_sent >> place & 1; }
    __host__ __device__ unsigned after(unsigned place) const
    {
        return place + 1 == d_period.value() ? 0 : place + 1;
    }
    __host__ __device__ unsigned rank_of(unsigned place) const
    {
        return ones_in(d_sent & ((1U << place) - 1));
    }

    //! How many of a stream's first \p symbols are sent.
    int64_t sent_of(int64_t symbols) const
    {
        return symbols / d_period.value() * d_kept.value() +
               rank_of(symbols % d_period.value());
    }

    //! Which symbol is sent after \p earlier others.
    int64_t symbol_after(int64_t earlier) const
    {
        unsigned place = 0;
        while (!sends(place) || rank_of(place) < earlier % d_kept.value()) {
            ++place;
        }
        return earlier / d_kept.value() * d_period.value() + place;
    }

private:
    static uint32_t bits_of(const std::string& pattern)
    {
        uint32_t bits = 0;
        for (size_t place = 0; place < pattern.size(); ++place) {
            bits |= pattern[place] == '1' ? 1U << place : 0;
        }
        return bits;
    }

    uint32_t d_sent;
    divider d_period;
    divider d_kept;
};

//! A call of an encoder or a decoder. Its positions count items from the stream's start.
struct coder_call {
    const void* in;
    int64_t first_input;
    unsigned inputs;
    uint8_t* out;
    int64_t first_output;
    unsigned outputs;
};

template <class Integer>
constexpr Integer rounded_up(Integer count, Integer step)
{
    return divide_up(count, step) * step;
}

} // namespace gr::cuda::dsp
