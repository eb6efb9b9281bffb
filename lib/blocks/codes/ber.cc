// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/ber_bf.h>

#include "blocks/common/general_block.h"
#include "blocks/common/values.h"
#include "dsp/codes/bit_errors.h"
#include "runtime/device_table.h"
#include "runtime/fetched_value.h"

namespace gr::cuda {
namespace {

class ber_bf_impl final : public general_block<ber_bf>
{
public:
    ber_bf_impl(bool is_test, int enough_errors, float limit)
        : general_block("cuda_ber_bf", ports(2, 2, 1), one_port(sizeof(float))),
          d_is_test(is_test),
          d_enough_errors(enough_errors),
          d_limit(limit),
          d_has_ended(is_test && enough_errors <= 0)
    {
    }

    long total_errors() override
    {
        return static_cast<long>(fetched_value(d_errors.data(), d_stream));
    }

private:
    int process(const work_call& call) override
    {
        if (d_has_ended) {
            return WORK_DONE;
        }
        const int count = dsp::limit_to_32_bit_indices(call.available, 1);
        dsp::count_bit_errors(call.in<uint8_t>(0),
                              call.in<uint8_t>(1),
                              count,
                              d_errors.data(),
                              call.stream);
        d_bits += uint64_t{ 8 } * count;
        consume_each(count);

        float least = -INFINITY;
        if (d_is_test) {
            const long errors = total_errors();
            const double rate = static_cast<double>(errors) / static_cast<double>(d_bits);
            if (errors < d_enough_errors) {
                if (errors == 0 || std::log10(rate) >= d_limit) {
                    return 0;
                }
                least = d_limit;
            }
            d_has_ended = true;
        }
        dsp::write_error_rate(
            d_errors.data(), d_bits, least, call.out<float>(), call.stream);
        return 1;
    }

    const bool d_is_test;
    const int d_enough_errors;
    const float d_limit;
    bool d_has_ended;
    uint64_t d_bits = 0;
    const device_array<unsigned long long> d_errors =
        device_table(std::vector<unsigned long long>(1));
};

} // namespace

ber_bf::sptr ber_bf::make(bool test_mode, int berminerrors, float ber_limit)
{
    return gnuradio::make_block_sptr<ber_bf_impl>(
        test_mode, berminerrors, not_nan("ber_limit", ber_limit));
}

} // namespace gr::cuda
