// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/mmse_resampler.h>

#include "blocks/common/general_block.h"
#include "blocks/common/guarded.h"
#include "blocks/common/whole_calls.h"
#include "blocks/filters/fractional_cursor.h"
#include "blocks/filters/mmse_taps.h"
#include "buffer/messages.h"
#include "runtime/event.h"

#include <optional>

namespace gr::cuda {
namespace {

bool is_mmse_ratio(float ratio)
{
    return ratio >= least_fractional_step && ratio <= most_fractional_step;
}

float checked_mmse_ratio(float ratio)
{
    require(is_mmse_ratio(ratio), "resamp_ratio must be from 2^-16 to 2^28");
    return ratio;
}

uint64_t mmse_phase(const std::string& argument, float mu)
{
    require(mu >= 0 && mu <= 1, argument + " must be from 0 to 1");
    return place_of_filters(mu);
}

//! As in the stock block, an output waits for a window beyond its step.
int64_t mmse_reach(uint64_t step)
{
    return static_cast<int64_t>(dsp::divide_up(step, dsp::one_filter)) +
           dsp::mmse_bank::length;
}

/*!
 * Follows an input of ratios. Each step is read where the last one ended, and work() must
 * return their count, so the host walks them. The device still filters.
 */
class ratio_walk
{
public:
    //! What the walk that last fell short of a multiple needed.
    int least_input() const { return d_needed; }
    void restart() { d_needed = 0; }

    //! Waits for the ratios that \p call is likely to use, and for the call before it.
    void fetch(const work_call& call, const fractional_cursor& cursor)
    {
        const double likely =
            2.0 * call.room * static_cast<double>(cursor.places().step) / dsp::one_filter;
        const auto wanted = std::max(d_needed, cursor.least_input()) +
                            static_cast<int64_t>(std::min<double>(likely, piece));
        d_ratios.resize(std::min<int64_t>(wanted, cursor.countable(call.available)));
        active_backend().copy(d_ratios.data(),
                              call.inputs[1],
                              d_ratios.size() * sizeof(float),
                              cudaMemcpyDeviceToHost,
                              call.stream);
        d_fetched.finish(call.stream);
    }

    //! Returns a count of outputs, and leaves their last step in \p ratio. A value that
    //! is no ratio leaves the one before it in force.
    int walk(const fractional_cursor& cursor, int room, int multiple, float& ratio)
    {
        uint64_t place = cursor.places().first;
        const size_t most = std::min(room, std::max(multiple, piece));
        const auto items = static_cast<int64_t>(d_ratios.size());
        int64_t needed = 0;
        d_places.assign(1, place);
        for (float now = ratio; d_places.size() <= most; d_places.push_back(place)) {
            const auto item = static_cast<int64_t>(place / dsp::one_filter);
            if (item < items && is_mmse_ratio(d_ratios[item])) {
                now = d_ratios[item];
            }
            const uint64_t step = place_of_filters(now);
            needed = item + mmse_reach(item < items ? step : 1);
            if (needed > items) {
                break;
            }
            place += step;
        }
        const int count = static_cast<int>(d_places.size() - 1) / multiple * multiple;
        d_places.resize(count + 1);
        if (count == 0) {
            cursor.require_room_for(needed);
            d_needed = static_cast<int>(needed);
        } else {
            d_needed = 0;
            ratio = static_cast<float>(d_places[count] - d_places[count - 1]) /
                    dsp::one_filter;
        }
        return count;
    }

    //! Those of the walk's outputs, and of the next.
    const std::vector<uint64_t>& places() const { return d_places; }

    const uint64_t* upload(cudaStream_t stream)
    {
        if (d_places.size() > d_capacity) {
            d_capacity = 2 * d_places.size();
            d_uploaded = device_array<uint64_t>(d_capacity);
        }
        active_backend().copy(d_uploaded.data(),
                              d_places.data(),
                              d_places.size() * sizeof(uint64_t),
                              cudaMemcpyHostToDevice,
                              stream);
        return d_uploaded.data();
    }

private:
    static constexpr int piece = 1 << 17; //!< which stays in the host's cache

    std::vector<float> d_ratios;
    std::vector<uint64_t> d_places;
    size_t d_capacity = 1;
    device_array<uint64_t> d_uploaded{ 1 };
    event d_fetched;
    int d_needed = 0;
};

template <class T>
class mmse_resampler_impl final : public general_block<mmse_resampler<T>>
{
public:
    mmse_resampler_impl(uint64_t phase, float ratio, unsigned channels)
        : general_block<mmse_resampler<T>>(
              typed_name<T, T>("cuda_mmse_resampler_"),
              io_signature::makev(
                  1, 2, { static_cast<int>(channels * sizeof(T)), sizeof(float) }),
              one_port(static_cast<int>(channels * sizeof(T)))),
          d_channels(channels),
          d_bank(mmse_taps()),
          d_state({ ratio, { *this, 1, phase } })
    {
        d_state.with(follow_ratio);
        on_message(*this, "msg_in", [this](const pmt::pmt_t& message) {
            if (const auto ratio = value_in(message, "resamp_ratio")) {
                set_resamp_ratio(*ratio);
            }
            if (const auto mu = value_in(message, "mu")) {
                set_mu(*mu);
            }
        });
    }

    float mu() const override
    {
        const uint64_t phase =
            d_state.with([](state& now) { return now.cursor.phase(); });
        return static_cast<float>(phase) / dsp::one_filter;
    }

    void set_mu(float mu) override
    {
        d_state.with([&](state& now) { now.cursor.set_phase(mmse_phase("mu", mu)); });
    }

    float resamp_ratio() const override { return d_state.get(&state::ratio); }

    void set_resamp_ratio(float resamp_ratio) override
    {
        d_state.set(&state::ratio, checked_mmse_ratio(resamp_ratio));
        this->if_idle([&] { d_state.with(follow_ratio); });
    }

private:
    using sample = on_device_t<T>;

    struct state {
        float ratio;
        fractional_cursor cursor;
    };

    static std::optional<float> value_in(const pmt::pmt_t& dict, const char* key)
    {
        const pmt::pmt_t value = pmt::dict_ref(dict, pmt::mp(key), pmt::PMT_NIL);
        return pmt::is_null(value) ? std::nullopt : std::optional(pmt::to_float(value));
    }

    static void follow_ratio(state& now)
    {
        const uint64_t step = place_of_filters(now.ratio);
        now.cursor.set_step(step, mmse_reach(step));
    }

    void begin_run(int /*leading_zeros*/) override
    {
        d_walk.restart();
        d_state.with([](state& now) {
            follow_ratio(now);
            now.cursor.begin_run(0, 0);
        });
    }

    int least_input() const override
    {
        if (this->detail()->ninputs() > 1) {
            return std::max<int>(d_walk.least_input(), mmse_reach(1));
        }
        return d_state.with([](state& now) { return now.cursor.least_input(); });
    }

    int process(const work_call& call) override
    {
        return d_state.with([&](state& now) {
            follow_ratio(now);
            return call.inputs.size() > 1 ? follow_input(call, now)
                                          : keep_ratio(call, now);
        });
    }

    int keep_ratio(const work_call& call, state& now)
    {
        const int count = now.cursor.outputs(call.room, call.available, 0);
        if (count > 0) {
            const auto items = static_cast<size_t>(count + count * double{ now.ratio });
            d_bank.run(job(call, now.cursor, count),
                       call.overlapping_stream(items * d_channels * sizeof(T)));
            now.cursor.advance(count, call.available, 0);
        }
        return count;
    }

    int follow_input(const work_call& call, state& now)
    {
        d_walk.fetch(call, now.cursor);
        const int room = whole_call(*this, call.room, d_channels * sizeof(T));
        const int count = d_walk.walk(now.cursor, room, multiple_of(*this), now.ratio);
        if (count > 0) {
            dsp::fractional_call<sample> listed = job(call, now.cursor, count);
            listed.places.listed = d_walk.upload(call.stream);
            d_bank.run(listed, call.stream);
            now.cursor.advance(d_walk.places(), call.available);
        }
        return count;
    }

    dsp::fractional_call<sample>
    job(const work_call& call, const fractional_cursor& cursor, unsigned count) const
    {
        return { cursor.input<sample>(call.inputs[0], call.available, 0),
                 cursor.places(),
                 call.out<sample>(),
                 count,
                 d_channels };
    }

    const unsigned d_channels;
    const dsp::mmse_bank d_bank;
    mutable guarded<state> d_state;
    ratio_walk d_walk;
};

} // namespace

template <class T>
auto mmse_resampler<T>::make(float phase_shift, float resamp_ratio, int channels) -> sptr
{
    return gnuradio::make_block_sptr<mmse_resampler_impl<T>>(
        mmse_phase("phase_shift", phase_shift),
        checked_mmse_ratio(resamp_ratio),
        count_of("channels", channels, 16 * sizeof(T) * dsp::mmse_bank::length));
}

template class mmse_resampler<float>;
template class mmse_resampler<gr_complex>;

} // namespace gr::cuda
