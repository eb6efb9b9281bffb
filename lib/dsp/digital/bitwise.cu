// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/digital/bitwise.h"

#include "dsp/digital/byte_chunks.cuh"

namespace gr::cuda::dsp {
namespace {

struct combine_chunk {
    static constexpr unsigned most_inputs = 8;
    logic operation;
    const uint8_t*
        in[most_inputs]; //!< the first may be the output: a chunk is one thread's
    unsigned inputs;
    byte_sink out;

    __host__ __device__ void operator()(unsigned number) const
    {
        const auto load = [&](unsigned port) {
            return byte_source{ in[port], out.count }.at(out.start_of(number));
        };
        byte_chunk result = load(0);
        for (unsigned port = 1; port < inputs; ++port) {
            const byte_chunk next = load(port);
            GR_CUDA_UNROLL
            for (int word = 0; word < chunk_words; ++word) {
                const uint32_t a = result.words[word];
                const uint32_t b = next.words[word];
                result.words[word] = operation == logic::conjunction   ? a & b
                                     : operation == logic::disjunction ? a | b
                                                                       : a ^ b;
            }
        }
        GR_CUDA_UNROLL
        for (uint32_t& word : result.words) {
            word = operation == logic::complement ? ~word : word;
        }
        out.put(number, result);
    }
};

struct look_up_chunk {
    const uint8_t* table;
    byte_source in;
    byte_sink out;

    __host__ __device__ void operator()(unsigned number) const
    {
        byte_chunk bytes = in.at(out.start_of(number));
        GR_CUDA_UNROLL
        for (uint32_t& word : bytes.words) {
            uint32_t found = 0;
            GR_CUDA_UNROLL
            for (unsigned byte = 0; byte < 4; ++byte) {
                found |= uint32_t{ read_only(table + byte_of(word, byte)) } << 8 * byte;
            }
            word = found;
        }
        out.put(number, bytes);
    }
};

} // namespace

void combine_bits(
    logic operation, input_list inputs, uint8_t* out, unsigned count, cudaStream_t stream)
{
    combine_chunk body{ operation, {}, 0, { out, static_cast<int>(count) } };
    for (size_t port = 0; port < inputs.count; ++port) {
        body.in[body.inputs++] = static_cast<const uint8_t*>(inputs.pointers[port]);
        if (body.inputs == combine_chunk::most_inputs || port + 1 == inputs.count) {
            for_each_index<2>(body, body.out.chunks(), stream);
            body.in[0] = out;
            body.inputs = 1;
        }
    }
}

void look_up_bytes(const uint8_t* table,
                   const uint8_t* in,
                   uint8_t* out,
                   unsigned count,
                   cudaStream_t stream)
{
    const byte_sink sink{ out, static_cast<int>(count) };
    for_each_index<2>(
        look_up_chunk{ table, { in, sink.count }, sink }, sink.chunks(), stream);
}

} // namespace gr::cuda::dsp
