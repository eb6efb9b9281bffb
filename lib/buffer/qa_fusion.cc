// SPDX-License-Identifier: GPL-3.0-or-later
#include "dsp/fusion/pointwise_run.h"
#include "dsp/pointwise/conversion.h"
#include "runtime/kernel_order.h"
#include "runtime/log.h"
#include "testing/ramp.h"

#include <gnuradio/cuda/add_const.h>
#include <gnuradio/cuda/report.h>

#include <spdlog/sinks/ostream_sink.h>

namespace gr::cuda::testing {
namespace {

// The CPU backend has stand-ins for these jobs, so no flowgraph compiles them there.
TEST(fused_jobs, compile_with_a_run_in_each_port)
{
    const dsp::pair_to_complex<int16_t> convert;
    const dsp::polar magnitude;
    dsp::pointwise_run load;
    load.add_input(dsp::value_type::of<dsp::iq_pair<int16_t>>(), nullptr);
    load.add_step(*dsp::kind_of<dsp::pair_to_complex<int16_t>>(), &convert, {}, 1);
    dsp::pointwise_run store;
    store.add_job_result();
    store.add_step(*dsp::kind_of<dsp::polar>(), &magnitude, {}, 1);
    for (const char* job : { "direct_fir_job<float2, float>",
                             "overlap_save_job<4096, false, float2>",
                             "row_reduction<32, dot_product<float2, float>>",
                             "frame_transform<256>",
                             "short_channelizer<32>" }) {
        EXPECT_EQ(
            message_of([&] { compiled_kernel{ dsp::fused_source(job, load, store) }; }),
            "");
    }
}

class failed_compiling : public graph_test
{
protected:
    failed_compiling() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

    void fail_twice_and_run()
    {
        std::ostringstream logged;
        gr::logging::singleton().add_default_sink(
            std::make_shared<spdlog::sinks::ostream_sink_mt>(logged));
        const auto first = kernel_order::place("nonsense");
        const auto second = kernel_order::place("more nonsense");
        const auto good = kernel_order::place(R"(extern "C" __global__ void fused() {})");
        ASSERT_TRUE(eventually([&] { return good->kernel() != nullptr; }));
        EXPECT_EQ(first->kernel(), nullptr);
        const std::string text = logged.str();
        EXPECT_TRUE(mentions(text, { "Blocks run unfused", "nonsense" }));
        EXPECT_EQ(text.find("Blocks run unfused"), text.rfind("Blocks run unfused"));

        const ramp_sink sink;
        line({ ramp_source(1000),
               add_const_ii::make(5),
               add_const_ii::make(-5),
               sink.block });
        graph->run();
        EXPECT_TRUE(sink.got(1000));
        EXPECT_TRUE(mentions(report(), { "No kernel is fused" }));
    }
};

// In a process of its own, as the failure lasts.
TEST_F(failed_compiling, is_logged_once_and_leaves_flowgraphs_unfused)
{
    EXPECT_EXIT((fail_twice_and_run(), std::exit(HasFailure() ? 1 : 0)),
                ::testing::ExitedWithCode(0),
                "");
}

} // namespace
} // namespace gr::cuda::testing
