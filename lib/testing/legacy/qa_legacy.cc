// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/api.h>
#include <gnuradio/cuda/copy.h>
#include <gnuradio/cuda/cuda_block.h>
#include <gnuradio/cuda/cuda_buffer.h>
#include <gnuradio/cuda/cuda_error.h>
#include <gnuradio/cuda/load.h>
#include <gnuradio/cuda/multiply_const.h>

#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/cuda/backend.h>
#include <gnuradio/top_block.h>

#include <gtest/gtest.h>

#include <numeric>

void choose_sizes(int* grid, int* block);
void queue_add_one(
    const void* in, void* out, int count, int grid, int block, cudaStream_t stream);

namespace gr::legacy {
namespace {

enum class stream_use { given, replaced, default_stream, given_and_default };

io_signature::sptr device_port()
{
    return io_signature::make(1, 1, 4, cuda_buffer::type);
}

class increment : virtual public gr::sync_block
{
};

class increment_impl : public increment, public cuda_block
{
public:
    increment_impl(stream_use use, bool host_output)
        : gr::sync_block("increment",
                         device_port(),
                         host_output ? io_signature::make(1, 1, 4) : device_port()),
          d_use(use)
    {
        choose_sizes(&d_min_grid_size, &d_block_size);
        if (use == stream_use::replaced) {
            check_cuda_errors(
                cudaStreamCreateWithFlags(&d_stream, cudaStreamNonBlocking));
        } else if (use == stream_use::default_stream) {
            d_stream = nullptr;
        }
        check_cuda_errors(cudaMalloc(&d_scratch, 4 * most_items));
        set_max_noutput_items(most_items);
    }

    ~increment_impl() override
    {
        check_cuda_errors(cudaFree(d_scratch));
        if (d_use == stream_use::replaced && cuda::backend() == "cuda") {
            check_cuda_errors(cudaStreamDestroy(d_stream));
        }
    }

    int work(int count, gr_vector_const_void_star& in, gr_vector_void_star& out) override
    {
        if (d_use == stream_use::given_and_default) {
            queue_add_one(
                in[0], d_scratch, count, d_min_grid_size, d_block_size, d_stream);
            check_cuda_errors(
                cudaMemcpy(out[0], d_scratch, size_t{ 4 } * count, cudaMemcpyDefault));
        } else {
            queue_add_one(in[0], out[0], count, d_min_grid_size, d_block_size, d_stream);
        }
        return count;
    }

private:
    static constexpr size_t most_items = 100'000;
    stream_use d_use;
    void* d_scratch = nullptr;
};

basic_block_sptr make_increment(stream_use use, bool host_output = false)
{
    return gnuradio::make_block_sptr<increment_impl>(use, host_output);
}

std::string failure()
{
    try {
        cuda::check_errors();
        return "";
    } catch (const cuda::error& cause) {
        return cause.what();
    }
}

// Runs a ramp through \p chain, which must give gain * ramp + offset.
void expect_ramp(std::vector<basic_block_sptr> chain, int gain, int offset)
{
    const bool has_gpu = cuda::backend() == "cuda";
    EXPECT_EQ(failure().empty(), has_gpu) << "the constructors call CUDA";
    ASSERT_EQ(setenv("GR_CONF_CUDA_BUFFER_MIN_BUFFER_BYTES", "0", 1), 0);
    std::vector<int> ramp(5'000'003);
    std::iota(ramp.begin(), ramp.end(), 0);
    const auto sink = blocks::vector_sink_i::make();
    chain.insert(chain.begin(), blocks::vector_source_i::make(ramp));
    chain.push_back(sink);
    auto graph = make_top_block("legacy");
    for (size_t index = 1; index < chain.size(); ++index) {
        graph->connect(chain[index - 1], 0, chain[index], 0);
    }
    graph->run();
    graph.reset();
    chain.clear();
    if (!has_gpu) {
        EXPECT_NE(failure().find("needs the CUDA backend"), std::string::npos);
        EXPECT_TRUE(sink->data().empty());
        return;
    }
    EXPECT_EQ(failure(), "");
    for (int& value : ramp) {
        value = gain * value + offset;
    }
    EXPECT_TRUE(sink->data() == ramp);
}

TEST(legacy, each_use_of_streams_between_our_blocks)
{
    for (const auto use : { stream_use::given,
                            stream_use::replaced,
                            stream_use::default_stream,
                            stream_use::given_and_default }) {
        expect_ramp({ cuda::load::make(30, 4, true),
                      make_increment(use),
                      cuda::multiply_const_ii::make(3, 1),
                      make_increment(use),
                      make_increment(use),
                      cuda::copy::make(4) },
                    3,
                    5);
    }
}

TEST(legacy, alone_between_cpu_blocks)
{
    expect_ramp({ make_increment(stream_use::given) }, 1, 1);
}

TEST(legacy, a_host_output_behind_a_cpu_block)
{
    expect_ramp(
        { make_increment(stream_use::given_and_default, true), cuda::copy::make(4) },
        1,
        1);
}

} // namespace
} // namespace gr::legacy
