// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/deinterleave.h>
#include <gnuradio/cuda/interleave.h>
#include <gnuradio/cuda/matrix_interleaver.h>
#include <gnuradio/cuda/stream_to_streams.h>
#include <gnuradio/cuda/stream_to_vector.h>
#include <gnuradio/cuda/streams_to_stream.h>
#include <gnuradio/cuda/streams_to_vector.h>
#include <gnuradio/cuda/vector_to_stream.h>
#include <gnuradio/cuda/vector_to_streams.h>

#include "blocks/common/copy_ports.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/values.h"
#include "blocks/common/whole_calls.h"
#include "buffer/fusable.h"
#include "buffer/ports.h"
#include "dsp/streams/rearrange.h"

namespace gr::cuda {
namespace {

struct vector_sizes {
    int item;
    int vector;
    int length;

    vector_sizes(size_t itemsize, const char* argument, size_t items)
        : item(item_size("itemsize", itemsize)),
          vector(item_size(argument, items, itemsize)),
          length(static_cast<int>(items))
    {
    }
};

template <class Interface>
class regrouping_impl final : public fixed_rate_block<Interface>, public fusable
{
public:
    regrouping_impl(const std::string& name, int in_size, int out_size, unsigned ratio)
        : fixed_rate_block<Interface>(name, one_port(in_size), one_port(out_size), ratio),
          d_size(out_size)
    {
    }

    fusion_traits traits_for_fusion() const override { return {}; }

    int process(const work_call& call) override
    {
        pass_on(call, call.room * d_size);
        return call.room;
    }

private:
    const size_t d_size;
};

//! Merges the inputs or splits the one input.
void deal(bool merging,
          const gr_vector_const_void_star& inputs,
          const gr_vector_void_star& outputs,
          int rounds,
          size_t piece_size,
          cudaStream_t stream)
{
    if (merging) {
        dsp::merge_ports(list_of(inputs), outputs[0], rounds, piece_size, stream);
    } else {
        dsp::split_ports(inputs[0], list_of(outputs), rounds, piece_size, stream);
    }
}

//! The merged side has a vector for each round or, with a \p rate, its single items.
template <class Interface>
class streams_impl final : public fixed_rate_block<Interface>
{
    static constexpr bool merging = std::is_same_v<Interface, streams_to_vector> ||
                                    std::is_same_v<Interface, streams_to_stream>;

public:
    template <class... Rate>
    streams_impl(const std::string& name, const vector_sizes& sizes, Rate... rate)
        : fixed_rate_block<Interface>(name,
                                      side(merging, sizes, rate...),
                                      side(!merging, sizes, rate...),
                                      rate...),
          d_sizes(sizes),
          d_round_outputs((1 * ... * (merging ? rate : 1)))
    {
    }

    int process(const work_call& call) override
    {
        const int count = whole_call(*this, call.room, d_sizes.vector / d_round_outputs);
        deal(merging,
             call.inputs,
             call.outputs,
             count / d_round_outputs,
             d_sizes.item,
             call.stream);
        return count;
    }

private:
    static io_signature::sptr
    side(bool has_streams, const vector_sizes& sizes, int rate = 1)
    {
        return has_streams ? ports(sizes.length, sizes.length, sizes.item)
                           : one_port(sizes.vector / rate);
    }

    const vector_sizes d_sizes;
    const int d_round_outputs;
};

template <class Interface>
class interleaving_impl final : public general_block<Interface>
{
    static constexpr bool merging = std::is_same_v<Interface, interleave>;

public:
    interleaving_impl(const std::string& name, const vector_sizes& piece)
        : general_block<Interface>(name,
                                   ports(1, merging ? any_number : 1, piece.item),
                                   ports(1, merging ? 1 : any_number, piece.item)),
          d_piece(piece)
    {
        this->set_fixed_rate(true); // so that a call limit cannot be less than a round
    }

    int fixed_rate_ninput_to_noutput(int ninput) override
    {
        return std::min(ninput / d_taken, INT_MAX / d_given) * d_given;
    }

    int fixed_rate_noutput_to_ninput(int noutput) override { return input_for(noutput); }

    bool check_topology(int ninputs, int noutputs) override
    {
        count_of("the ports of this blocksize", ninputs * noutputs, d_piece.vector);
        d_taken = d_piece.length * noutputs;
        d_given = d_piece.length * ninputs;
        d_multiple.suit(d_given);
        this->set_relative_rate(ninputs, noutputs);
        return true;
    }

private:
    int least_input() const override
    {
        return input_for(std::max(multiple_of(*this), d_given));
    }

    int input_for(int noutput) const
    {
        return std::min(noutput / d_given, INT_MAX / d_taken) * d_taken;
    }

    int process(const work_call& call) override
    {
        const int64_t most =
            std::min(call.room / d_given, call.available / d_taken) * int64_t{ d_given };
        const int rounds =
            whole_call(*this, most, d_piece.item * call.outputs.size()) / d_given;
        deal(merging, call.inputs, call.outputs, rounds, d_piece.vector, call.stream);
        this->consume_each(rounds * d_taken);
        return rounds * d_given;
    }

    const vector_sizes d_piece;
    int d_taken = 1; //!< from each input in a round
    int d_given = 1; //!< to each output
    shared_multiple d_multiple{ *this };
};

class matrix_interleaver_impl final
    : public run_aware<fixed_rate_block<matrix_interleaver>>
{
public:
    matrix_interleaver_impl(int size, int rows, int cols, bool deint)
        : run_aware("cuda_matrix_interleaver", one_port(size), one_port(size)),
          d_size(size)
    {
        set_rowsandcols(rows, cols, deint);
    }

    void set_rowsandcols(int rows, int cols, bool deint) override
    {
        count_of("cols", cols, count_of("rows", rows, d_size) * d_size);
        if (rows == 1 || cols == 1) { // a plain copy, which need not wait for a whole row
            rows = cols = 1;
        }
        if (deint) {
            std::swap(rows, cols);
        }
        d_map.with([&](dsp::item_map& transposed) {
            transposed.columns = dsp::divider(rows);
            transposed.column_step = cols;
            transposed.rows = dsp::divider(cols);
            transposed.row_step = 1;
            transposed.page_step = rows * cols;
        });
        if_idle([&] { d_multiple.suit(int64_t{ rows } * cols); });
    }

    bool check_topology(int /*ninputs*/, int /*noutputs*/) override
    {
        d_multiple.suit(static_cast<int64_t>(d_map.get().page_step));
        return true;
    }

    int process(const work_call& call) override
    {
        const dsp::item_map map = d_map.get();
        d_multiple.suit(static_cast<int64_t>(map.page_step));
        const int count = whole_call(*this, call.room, d_size);
        dsp::gather(map, call.inputs[0], call.outputs[0], count, d_size, call.stream);
        return count;
    }

private:
    const size_t d_size;
    guarded<dsp::item_map> d_map{ dsp::item_map{} };
    shared_multiple d_multiple{ *this };
};

} // namespace

stream_to_vector::sptr stream_to_vector::make(size_t itemsize, size_t nitems_per_block)
{
    const vector_sizes sizes(itemsize, "nitems_per_block", nitems_per_block);
    return gnuradio::make_block_sptr<regrouping_impl<stream_to_vector>>(
        "cuda_stream_to_vector", sizes.item, sizes.vector, sizes.length);
}

vector_to_stream::sptr vector_to_stream::make(size_t itemsize, size_t nitems_per_block)
{
    const vector_sizes sizes(itemsize, "nitems_per_block", nitems_per_block);
    return gnuradio::make_block_sptr<regrouping_impl<vector_to_stream>>(
        "cuda_vector_to_stream", sizes.vector, sizes.item, sizes.length);
}

streams_to_vector::sptr streams_to_vector::make(size_t itemsize, size_t nstreams)
{
    return gnuradio::make_block_sptr<streams_impl<streams_to_vector>>(
        "cuda_streams_to_vector", vector_sizes(itemsize, "nstreams", nstreams));
}

vector_to_streams::sptr vector_to_streams::make(size_t itemsize, size_t nstreams)
{
    return gnuradio::make_block_sptr<streams_impl<vector_to_streams>>(
        "cuda_vector_to_streams", vector_sizes(itemsize, "nstreams", nstreams));
}

streams_to_stream::sptr streams_to_stream::make(size_t itemsize, size_t nstreams)
{
    const vector_sizes sizes(itemsize, "nstreams", nstreams);
    return gnuradio::make_block_sptr<streams_impl<streams_to_stream>>(
        "cuda_streams_to_stream", sizes, sizes.length);
}

stream_to_streams::sptr stream_to_streams::make(size_t itemsize, size_t nstreams)
{
    const vector_sizes sizes(itemsize, "nstreams", nstreams);
    return gnuradio::make_block_sptr<streams_impl<stream_to_streams>>(
        "cuda_stream_to_streams", sizes, sizes.length);
}

interleave::sptr interleave::make(size_t itemsize, unsigned blocksize)
{
    return gnuradio::make_block_sptr<interleaving_impl<interleave>>(
        "cuda_interleave", vector_sizes(itemsize, "blocksize", blocksize));
}

deinterleave::sptr deinterleave::make(size_t itemsize, unsigned blocksize)
{
    return gnuradio::make_block_sptr<interleaving_impl<deinterleave>>(
        "cuda_deinterleave", vector_sizes(itemsize, "blocksize", blocksize));
}

matrix_interleaver::sptr
matrix_interleaver::make(size_t itemsize, int rows, int cols, bool deint)
{
    return gnuradio::make_block_sptr<matrix_interleaver_impl>(
        item_size("itemsize", itemsize), rows, cols, deint);
}

} // namespace gr::cuda
