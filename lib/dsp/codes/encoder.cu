// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/codes/encoder.h"

#include "dsp/digital/packed_bits.cuh"
#include "runtime/device_table.h"

// A thread makes a chunk of 16 outputs, as one piece unless a frame ends there or the
// register is long. A piece is a linear function of a window of the register's bits,
// whose lowest is the oldest, so it is the sum of a table's entries for the window's
// bytes. There are tables for each phase: the first output's rank and polynomial.
namespace gr::cuda::dsp {
namespace {

constexpr int window_bits = 32;
constexpr unsigned byte_values = 256;
constexpr unsigned phase_entries = window_bits / 8 * byte_values;

//! Of a piece's \p output, from the first symbol of the piece's first step.
unsigned offset_of(const puncturing& pattern, unsigned rank, unsigned poly, int output)
{
    return poly + pattern.symbol_after(rank + output) - pattern.symbol_after(rank);
}

piece_size piece_size_of(const convolutional_code& code, const puncturing& pattern)
{
    for (int outputs = chunk_bytes;; --outputs) {
        unsigned last = 0;
        for (unsigned rank = 0; rank < pattern.kept().value(); ++rank) {
            last = std::max(last, offset_of(pattern, rank, code.rate() - 1, outputs - 1));
        }
        const auto bits = static_cast<int>(code.memory + last / code.rate() + 1);
        if (bits <= window_bits) {
            return { outputs, bits };
        }
    }
}

//! The low \p count of \p bits, in reverse order.
uint32_t reversed(uint32_t bits, unsigned count)
{
    uint32_t result = 0;
    for (unsigned bit = 0; bit < count; ++bit) {
        result = result << 1 | (bits >> bit & 1);
    }
    return result;
}

std::vector<uint16_t> tables_of(const convolutional_code& code,
                                const puncturing& pattern,
                                const piece_size& size)
{
    const unsigned rate = code.rate();
    const unsigned phases = pattern.kept().value() * rate;
    std::vector<uint16_t> tables(phases * phase_entries);
    for (unsigned phase = 0; phase < phases; ++phase) {
        const auto piece_for = [&](uint32_t window) {
            uint16_t piece = 0;
            for (int output = 0; output < size.outputs; ++output) {
                const unsigned offset =
                    offset_of(pattern, phase / rate, phase % rate, output);
                const uint32_t state = reversed(window >> offset / rate, code.memory + 1);
                piece |= polynomial(code.polys[offset % rate]).symbol_of(state) << output;
            }
            return piece;
        };
        const uint16_t inverted = piece_for(0);
        tables[phase * phase_entries] = inverted;
        for (int bit = 0; bit < window_bits; ++bit) {
            uint16_t* table = &tables[phase * phase_entries + bit / 8 * byte_values];
            const uint16_t term = piece_for(1U << bit) ^ inverted;
            const unsigned filled = 1U << bit % 8;
            for (unsigned value = 0; value < filled; ++value) {
                table[filled + value] = table[value] ^ term;
            }
        }
    }
    return tables;
}

__host__ __device__ uint32_t lowest(uint32_t bits, unsigned count)
{
    return bits & first_flags(count);
}

//! The bits that enter the register. A frame is known by the index of its first.
struct register_feed {
    byte_source in;
    frame_mode mode;
    int frame_bits;
    int memory;
    int turn;            //!< from the start of an encoder's frame to that of its next
    uint32_t start_bits; //!< the start state, as a window
    bool is_wide;        //!< if windows have over 16 bits

    __host__ __device__ uint32_t chunk_from(int first) const
    {
        uint32_t bits = 0;
        if (first < chunk_words || first > in.count - chunk_bytes - chunk_words) {
            // Near the ends in.at() loads 16 single bytes at once, which costs registers.
            GR_CUDA_NO_UNROLL
            for (int bit = first < 0 ? -first : 0;
                 bit < chunk_bytes && bit < in.count - first;
                 ++bit) {
                bits |= (in.bytes[first + bit] & 1U) << bit;
            }
            return bits;
        }
        const byte_chunk bytes = in.at(first);
        GR_CUDA_UNROLL
        for (int word = 0; word < chunk_words; ++word) {
            bits |= squeezed<1>(bytes.words[word]) << 4 * word;
        }
        return bits;
    }

    __host__ __device__ uint32_t inputs_from(int first) const
    {
        return chunk_from(first) |
               (is_wide ? chunk_from(first + chunk_bytes) << chunk_bytes : 0);
    }

    //! Mends the \p inputs that begin at \p oldest of \p frame, where they lie outside
    //! it.
    __host__ __device__ uint32_t framed(uint32_t inputs, int frame, int oldest) const
    {
        if (oldest < 0) {
            inputs =
                inputs >> -oldest << -oldest | bits_before(frame) >> (memory + oldest);
        }
        const int left = frame_bits - oldest;
        return left >= 0 && left < window_bits ? lowest(inputs, left) | start_bits << left
                                               : inputs;
    }

    //! The register as \p frame begins.
    __host__ __device__ uint32_t bits_before(int frame) const
    {
        if (mode == frame_mode::terminated || mode == frame_mode::truncated) {
            return start_bits;
        }
        // They end the same frame, or else this encoder's last, or its last few.
        const int back = mode == frame_mode::streaming ? turn : 0;
        uint32_t bits = 0;
        int missing = memory;
        for (frame -= back; missing > 0 && frame >= 0; frame -= back) {
            const int taken = missing < frame_bits ? missing : frame_bits;
            missing -= taken;
            bits |= lowest(inputs_from(frame + frame_bits - taken), taken) << missing;
        }
        return bits | start_bits >> (memory - missing);
    }
};

struct encode_chunk {
    register_feed feed;
    byte_sink out;
    puncturing pattern;
    divider frame_symbols;
    unsigned unpadded_symbols;
    divider rate;
    piece_size size;
    bool has_seamless_frames;
    const uint16_t* tables;
    // Of the call's first output: its rank, where its period begins in a frame, and where
    // that frame begins in the input.
    unsigned first_rank;
    unsigned first_symbol;
    int first_frame;
    uint8_t places[puncturing::longest]; //!< by rank

    struct piece {
        uint32_t symbols;
        int count;
    };

    __host__ __device__ void operator()(size_t chunk) const
    {
        const int first = out.start_of(chunk);
        int made = first < 0 ? -first : 0;
        const piece head = piece_from(first + made);
        uint32_t symbols[2] = { head.symbols << made, 0 };
        GR_CUDA_NO_UNROLL
        for (made += head.count; made < chunk_bytes && made < out.count - first;) {
            const piece next = piece_from(first + made);
            symbols[0] |= next.symbols << made;
            made += next.count;
        }
        out.put(chunk, unpack_chunk<1>(symbols, 0, false));
    }

    __host__ __device__ piece piece_from(unsigned output) const
    {
        const auto [period, rank] = pattern.kept().divide(first_rank + output);
        const unsigned place = places[rank];
        const auto [frames, symbol] = frame_symbols.divide(
            first_symbol + period * pattern.period().value() + place);
        const auto [step, poly] = rate.divide(symbol);
        const int frame = first_frame + static_cast<int>(frames) * feed.frame_bits;
        const int oldest = static_cast<int>(step) - feed.memory;
        const uint16_t* table = tables + (rank * rate.value() + poly) * phase_entries;
        const uint32_t inputs = feed.inputs_from(frame + oldest);
        if (has_seamless_frames ? frame + oldest >= 0
                                : oldest >= 0 && oldest + size.bits <= feed.frame_bits) {
            return { looked_up(table, inputs), size.outputs };
        }
        return { lowest(looked_up(table, feed.framed(inputs, frame, oldest)),
                        outputs_between(place, symbol, unpadded_symbols)),
                 outputs_between(place, symbol, frame_symbols.value()) };
    }

    //! How many of a piece that begins at \p place and \p symbol lie before \p end.
    __host__ __device__ int
    outputs_between(unsigned place, unsigned symbol, unsigned end) const
    {
        const auto [periods, last] =
            pattern.period().divide(place + (end > symbol ? end - symbol : 0));
        const auto count =
            static_cast<int>(periods * pattern.kept().value() + pattern.rank_of(last) -
                             pattern.rank_of(place));
        return count < size.outputs ? count : size.outputs;
    }

    __host__ __device__ uint32_t looked_up(const uint16_t* table, uint32_t window) const
    {
        const auto term = [&](unsigned byte) {
            return read_only(table + byte * byte_values + byte_of(window, byte));
        };
        return term(0) ^ term(1) ^ (feed.is_wide ? term(2) ^ term(3) : 0);
    }
};

} // namespace

convolutional_encoder::convolutional_encoder(const convolutional_code& code,
                                             const puncturing& pattern,
                                             unsigned lanes)
    : d_code(code),
      d_pattern(pattern),
      d_lanes(lanes),
      d_piece(piece_size_of(code, pattern)),
      d_tables(device_table(tables_of(code, pattern, d_piece)))
{
}

int64_t convolutional_encoder::input_for(int64_t outputs) const
{
    const int64_t symbols = divide_up<int64_t>(outputs, d_pattern.kept().value()) *
                            d_pattern.period().value();
    const auto frames = divide_up<int64_t>(symbols, d_code.frame_symbols());
    return rounded_up<int64_t>(frames, d_lanes) * d_code.frame_bits;
}

int64_t convolutional_encoder::oldest_input_for(int64_t output) const
{
    int64_t frame = d_pattern.symbol_after(output) / d_code.frame_symbols();
    if (d_code.mode == frame_mode::streaming) {
        frame -= d_lanes * divide_up(d_code.memory, d_code.frame_bits);
    }
    return std::max<int64_t>(frame, 0) * d_code.frame_bits;
}

void convolutional_encoder::run(const coder_call& call, cudaStream_t stream) const
{
    const unsigned kept = d_pattern.kept().value();
    const int64_t symbol = call.first_output / kept * d_pattern.period().value();
    const int64_t frame = symbol / d_code.frame_symbols();
    encode_chunk body{ { { static_cast<const uint8_t*>(call.in),
                           static_cast<int>(call.inputs) },
                         d_code.mode,
                         static_cast<int>(d_code.frame_bits),
                         static_cast<int>(d_code.memory),
                         static_cast<int>(d_lanes * d_code.frame_bits),
                         reversed(d_code.start_state, d_code.memory),
                         d_piece.bits > chunk_bytes },
                       { call.out, static_cast<int>(call.outputs) },
                       d_pattern,
                       divider(d_code.frame_symbols()),
                       d_code.rate() * d_code.frame_steps(),
                       divider(d_code.rate()),
                       d_piece,
                       d_code.mode == frame_mode::streaming && d_lanes == 1,
                       d_tables.data(),
                       static_cast<unsigned>(call.first_output % kept),
                       static_cast<unsigned>(symbol % d_code.frame_symbols()),
                       static_cast<int>(frame * d_code.frame_bits - call.first_input),
                       {} };
    for (unsigned rank = 0; rank < kept; ++rank) {
        body.places[rank] = d_pattern.symbol_after(rank);
    }
    for_each_index(body, body.out.chunks(), stream);
}

} // namespace gr::cuda::dsp
