// SPDX-License-Identifier: GPL-3.0-or-later
#include "../python.h"
#include "harness.h"
#include "row.h"

#include "runtime/backend_api.h"

#include <gnuradio/cuda/add_const.h>
#include <gnuradio/cuda/complex_to_mag_squared.h>
#include <gnuradio/cuda/conjugate_cc.h>
#include <gnuradio/cuda/expression.h>
#include <gnuradio/cuda/multiply.h>
#include <gnuradio/cuda/multiply_const.h>
#include <gnuradio/cuda/nlog10_ff.h>

#include <iostream>

namespace gr::cuda::bench {
namespace {

using type = expression::type;

// \p chain feeds the last input of its block at \p joint, whose others have sources too.
double chain_rate(blocks_in_line chain, size_t joint, int inputs, double seconds)
{
    const auto graph = make_top_block("bench");
    for (int port = 1; port < inputs; ++port) {
        graph->connect(resident_noise(), 0, chain[joint], port);
    }
    chain.insert(chain.begin(), resident_noise());
    return finished_rate(
        connect_in_line(chain, graph), { chain.back() }, side::device, seconds);
}

} // namespace

rows expression_rows(double seconds)
{
    if (!active_backend().is_gpu()) {
        std::cerr << "There are no figures for expressions: they take a GPU.\n";
        return {};
    }
    const double bandwidth = bare_memory_bytes(seconds);
    const flag_setting unfused("FUSE", false);
    rows figures;
    const auto compare = [&](const std::string& name,
                             double fused,
                             double bytes,
                             double apart) {
        figures.push_back(
            { name, fused / giga, "Gsps", bandwidth / bytes / giga, "memory bandwidth" });
        figures.push_back(
            { name, fused / giga, "Gsps", apart / giga, "five blocks, unfused" });
    };

    const auto* cross_power = "10 * log10(norm(in0 * conj(in1)) + floor)";
    compare(cross_power,
            chain_rate({ expression::make(cross_power,
                                          { type::complex64, type::complex64 },
                                          type::float32,
                                          { { "floor", 1e-12 } }) },
                       0,
                       2,
                       seconds),
            20,
            chain_rate({ conjugate_cc::make(),
                         multiply_cc::make(),
                         complex_to_mag_squared::make(),
                         add_const_ff::make(1e-12),
                         nlog10_ff::make(10) },
                       1,
                       2,
                       seconds));

    const auto* correction = "conj((in0 + a) * b) * c + d";
    const gr_complex k{ 0.6F, 0.8F };
    compare(correction,
            chain_rate(
                { expression::make(correction,
                                   { type::complex64 },
                                   type::complex64,
                                   { { "a", k }, { "b", k }, { "c", k }, { "d", k } }) },
                0,
                1,
                seconds),
            16,
            chain_rate({ add_const_cc::make(k),
                         multiply_const_cc::make(k),
                         conjugate_cc::make(),
                         multiply_const_cc::make(k),
                         add_const_cc::make(k) },
                       0,
                       1,
                       seconds));
    return figures;
}

rows python_rows(double seconds)
{
    const char* script =
#include "python_blocks.inc"
        ;
    const auto rates = active_backend().is_gpu()
                           ? apps::run_python(script, std::to_string(seconds))
                           : nlohmann::json();
    if (rates.empty()) {
        std::cerr << "There are no figures for Python blocks: they take a GPU, and a "
                     "python3 with CuPy and this module.\n";
    }
    return rows_from(rates, giga, "Gsps");
}

} // namespace gr::cuda::bench
