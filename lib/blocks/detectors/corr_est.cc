// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/corr_est_cc.h>

#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "blocks/detectors/look_ahead.h"
#include "blocks/detectors/mark_list.h"
#include "dsp/detectors/peak_finder.h"
#include "dsp/filters/fir.h"
#include "runtime/fetched_value.h"

namespace gr::cuda {
namespace {

//! The symbols that are sought, and the filter that is matched to them.
struct sync_word {
    static constexpr int most_symbols = 1 << 22;

    explicit sync_word(const std::vector<gr_complex>& given)
        : symbols(given),
          length(within("the number of symbols", given.size(), 1, most_symbols))
    {
        std::vector<gr_complex> taps(given.rbegin(), given.rend());
        for (gr_complex& tap : taps) {
            tap = std::conj(tap);
            energy += std::norm(tap);
        }
        filter = dsp::fir<float2>::make({}, to_device(taps));
    }

    std::vector<gr_complex> symbols;
    unsigned length;
    float energy = 0;
    std::unique_ptr<dsp::fir<float2>> filter;
};

float checked_correlation_threshold(float threshold, bool is_dynamic)
{
    require(threshold >= 0, "threshold must be 0 or more");
    require(threshold <= 1 || !is_dynamic,
            "threshold must be at most 1 if it is dynamic");
    return threshold;
}

class corr_est_impl final : public general_block<corr_est_cc>
{
public:
    corr_est_impl(const std::vector<gr_complex>& symbols,
                  unsigned spacing,
                  unsigned mark_delay,
                  float threshold,
                  bool is_dynamic)
        : general_block("cuda_corr_est_cc",
                        one_port(sizeof(gr_complex)),
                        io_signature::make(1, 2, sizeof(gr_complex))),
          d_search({ sync_word(symbols),
                     dsp::peak_finder({ 0, is_dynamic, spacing, 0 }),
                     mark_delay,
                     checked_correlation_threshold(threshold, is_dynamic) }),
          d_cursor(*this, 1, 1, symbols.size()),
          d_source(pmt::mp(alias()))
    {
        declare_sample_delay(symbols.size());
    }

    std::vector<gr_complex> symbols() const override
    {
        return d_search.with([](const search& now) { return now.word.symbols; });
    }

    void set_symbols(const std::vector<gr_complex>& symbols) override
    {
        sync_word next(symbols);
        if_idle([&] {
            d_cursor.reserve(next.length);
            declare_sample_delay(next.length);
        });
        d_search.with([&](search& now) {
            synchronize_stream();
            std::swap(now.word, next);
        });
    }

    unsigned mark_delay() const override
    {
        return d_search.with([](const search& now) { return now.mark_delay(); });
    }

    void set_mark_delay(unsigned mark_delay) override
    {
        d_search.set(&search::wanted_delay, mark_delay);
    }

    float threshold() const override
    {
        return d_search.with([&](const search& now) {
            if (!now.finder.settings.is_relative) {
                return now.level();
            }
            const dsp::mean_power mean = fetched_value(now.finder.mean(), d_stream);
            return mean.weight > 0 ? now.level() * mean.sum / mean.weight : 0;
        });
    }

    void set_threshold(float threshold) override
    {
        d_search.with([&](search& now) {
            now.threshold =
                checked_correlation_threshold(threshold, now.finder.settings.is_relative);
        });
    }

private:
    struct search {
        sync_word word;
        dsp::peak_finder finder;
        unsigned wanted_delay;
        float threshold; //!< as the user gives it

        unsigned mark_delay() const { return std::min(wanted_delay, word.length - 1); }

        //! The threshold as the finder takes it.
        float level() const
        {
            return finder.settings.is_relative ? -2 * std::log(1 - threshold)
                                               : threshold * word.energy * word.energy;
        }
    };

    void begin_run(int leading_zeros) override
    {
        d_leading_zeros = leading_zeros;
        d_search.with([&](const search& now) {
            d_cursor.begin_run(leading_zeros, now.word.length);
        });
    }

    int least_input() const override
    {
        return d_cursor.least_input() + items_to_look_ahead(*this);
    }

    int process(const work_call& call) override
    {
        unsigned length = 0;
        unsigned delay = 0;
        const auto search_up_to = [&](int items) {
            return d_search.with([&](search& now) {
                length = now.word.length;
                delay = now.mark_delay();
                return queue(now, call, items);
            });
        };
        constexpr int most_items = 1 << 23; // which bounds the working memory
        int count = search_up_to(std::max(most_items, multiple_of(*this)));
        if (count == 0) {
            return 0;
        }
        if (const auto enough = d_peaks.wait_for_enough(multiple_of(*this))) {
            d_search.with([](search& now) { now.finder.take_back(); });
            count = search_up_to(*enough);
            if (count == 0) { // the symbols have grown meanwhile
                return 0;
            }
            d_peaks.wait();
        }
        for (const dsp::correlation_peak& peak : d_peaks.marks()) {
            tag_peak(peak, delay, call.outputs.size());
        }
        if (sample_delay(0) != length) {
            declare_sample_delay(length);
        }
        d_cursor.advance(count, length);
        return count;
    }

    //! Queues a call, and returns how many items it makes.
    int queue(search& now, const work_call& call, int most_items)
    {
        const unsigned length = now.word.length;
        const int count = d_cursor.outputs(
            std::min(call.room, most_items),
            call.available - items_to_leave(*this, call.available - d_leading_zeros),
            length);
        if (count == 0) {
            return 0;
        }
        // The cursor keeps one item more than the filter needs, so the correlation begins
        // an item early. It ends an item late.
        auto input = d_cursor.input<float2>(call.inputs[0], count, length);
        input.count = std::min<unsigned>(input.count + 1, call.available);
        float2* correlation = d_correlation.at_least(count + 2, call.stream);
        now.word.filter->run({ input, correlation, count + 2U, 0 }, call.stream);
        now.finder.settings.threshold = now.level();
        now.finder.settings.length = length;
        now.finder.search(correlation, input, count, call.stream);
        d_peaks.post(now.finder, call.stream);

        copy_items(input, call.out<float2>(), count, call.stream);
        if (call.outputs.size() > 1) {
            copy_items(
                { correlation, count + 2U, 1 }, call.out<float2>(1), count, call.stream);
        }
        return count;
    }

    //! After the symbols have grown, \p from may begin before its items, with zeros.
    static void copy_items(const dsp::filter_input<float2>& from,
                           float2* to,
                           int count,
                           cudaStream_t stream)
    {
        const int zeros = std::clamp(-from.start, 0, count);
        if (zeros > 0) {
            active_backend().zero(to, zeros * sizeof(float2), stream);
        }
        if (count > zeros) {
            active_backend().copy(to + zeros,
                                  from.items + (from.start + zeros),
                                  (count - zeros) * sizeof(float2),
                                  cudaMemcpyDeviceToDevice,
                                  stream);
        }
    }

    void tag_peak(const dsp::correlation_peak& peak, unsigned mark_delay, size_t outputs)
    {
        const double before = peak.power_before;
        const double after = peak.power_after;
        const pmt::pmt_t power = pmt::from_double(peak.power);
        const std::pair<pmt::pmt_t, pmt::pmt_t> estimates[] = {
            { d_phase_key, pmt::from_double(dsp::angle_of(peak.correlation)) },
            { d_time_key,
              pmt::from_double((after - before) / (before + peak.power + after)) },
            { d_power_key, power },
            { d_gain_key, pmt::from_double(1 / std::sqrt(double{ peak.input_power })) }
        };
        const uint64_t offset = nitems_written(0) + peak.item;
        add_item_tag(0, offset, d_start_key, power, d_source);
        for (unsigned port = 0; port < outputs; ++port) {
            for (const auto& [key, value] : estimates) {
                add_item_tag(
                    port, offset + (port == 0 ? mark_delay : 0), key, value, d_source);
            }
        }
    }

    mutable guarded<search> d_search;
    filter_cursor d_cursor;
    int d_leading_zeros = 0;
    dsp::growing_array<float2> d_correlation;
    mark_list<dsp::correlation_peak> d_peaks;
    const pmt::pmt_t d_source;
    const pmt::pmt_t d_start_key = pmt::mp("corr_start");
    const pmt::pmt_t d_phase_key = pmt::mp("phase_est");
    const pmt::pmt_t d_time_key = pmt::mp("time_est");
    const pmt::pmt_t d_power_key = pmt::mp("corr_est");
    const pmt::pmt_t d_gain_key = pmt::mp("amp_est");
};

} // namespace

corr_est_cc::sptr corr_est_cc::make(const std::vector<gr_complex>& symbols,
                                    float sps,
                                    unsigned mark_delay,
                                    float threshold,
                                    digital::tm_type threshold_method)
{
    const double spacing =
        std::clamp(std::round(positive("sps", sps)), 1.0, double{ INT_MAX });
    return gnuradio::make_block_sptr<corr_est_impl>(symbols,
                                                    static_cast<unsigned>(spacing),
                                                    mark_delay,
                                                    threshold,
                                                    threshold_method ==
                                                        digital::THRESHOLD_DYNAMIC);
}

} // namespace gr::cuda
