// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "row.h"

#include "buffer/position.h"

#include <gnuradio/top_block.h>

#include <chrono>
#include <functional>

namespace gr::cuda::bench {

using clock = std::chrono::steady_clock;
using blocks_in_line = std::vector<basic_block_sptr>;

inline double seconds_since(clock::time_point start)
{
    return std::chrono::duration<double>(clock::now() - start).count();
}

top_block_sptr connect_in_line(const blocks_in_line& blocks,
                               top_block_sptr graph = make_top_block("bench"));

//! Runs the graph until it ends, and throws what its blocks reported.
void run_in_line(const blocks_in_line& blocks);

//! Starts the graph, calls \p measure after \p warm_up seconds, and stops it.
void while_running(const blocks_in_line& blocks,
                   double warm_up,
                   const std::function<void()>& measure);

//! Of the processor, by the process or the thread whose clock is \p user.
double seconds_used(clockid_t user);

//! That the process has used.
double processor_seconds();

//! By how much a second \p reading grows over the next \p seconds.
double growth_of(const std::function<double()>& reading, double seconds);

//! A CPU source and a CPU sink of complex samples, whose work() is \p work.
basic_block_sptr cpu_source(std::function<int(gr_complex*, int)> work);
basic_block_sptr cpu_sink(std::function<int(const gr_complex*, int)> work);

//! A source that fills each of its rings with noise once, and from then on costs nothing.
basic_block_sptr resident_noise(side where = side::device,
                                int item_size = sizeof(gr_complex));

/*!
 * The items a second that \p blocks deliver, after a warm-up, to a sink that does not
 * touch them. Only items whose work is finished count, and fused kernels are compiled
 * first.
 */
double finished_rate(const blocks_in_line& blocks, side where, double seconds);

//! Likewise for each of the \p ends of a \p graph.
double finished_rate(const top_block_sptr& graph,
                     const blocks_in_line& ends,
                     side where,
                     double seconds);

//! Sets a flag of `[cuda_buffer]`, named in capitals, for what is made during its life.
class flag_setting
{
public:
    flag_setting(const std::string& key, bool value);
    ~flag_setting();
    flag_setting(const flag_setting&) = delete;
    flag_setting& operator=(const flag_setting&) = delete;

private:
    std::string d_variable;
    std::optional<std::string> d_before;
};

} // namespace gr::cuda::bench
