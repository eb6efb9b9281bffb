// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/cuda/pwr_squelch.h>
#include <gnuradio/cuda/simple_squelch_cc.h>

#include "blocks/common/general_block.h"
#include "blocks/common/recurrent_block.h"
#include "blocks/detectors/look_ahead.h"
#include "blocks/detectors/mark_list.h"
#include "dsp/detectors/squelch.h"
#include "runtime/fetched_value.h"

namespace gr::cuda {
namespace {

double checked_squelch_alpha(double alpha)
{
    require(alpha >= 0 && alpha <= 1, "alpha must be from 0 to 1");
    return alpha;
}

bool checked_gate(bool gate, unsigned channels)
{
    require(!gate || channels == 1,
            "gate must be off with several channels, which would not stay in step");
    return gate;
}

//! What the two squelches share. \p Base implements their interface.
template <class Base, class T>
class squelch_block : public Base
{
public:
    double threshold() const override { return settings().decibels; }

    void set_threshold(double decibels) override
    {
        set(&dsp::squelch_settings::decibels, not_nan("the threshold", decibels));
    }

    void set_alpha(double alpha) override
    {
        set(&dsp::squelch_settings::alpha, checked_squelch_alpha(alpha));
    }

    std::vector<float> squelch_range() const override { return { -50, 50, 1 }; }

    bool unmuted() const override
    {
        return d_engine.with([&](const engine& now) {
            return fetched_value(now.states(), this->d_stream).is_high;
        });
    }

protected:
    using sample = on_device_t<T>;
    using engine = dsp::squelch<sample>;

    squelch_block(const std::string& name,
                  const dsp::squelch_settings& settings,
                  unsigned channels,
                  bool makes_tags)
        : Base(typed_name<T, T>("cuda_" + name),
               one_port(static_cast<int>(channels * sizeof(T))),
               one_port(static_cast<int>(channels * sizeof(T)))),
          d_channels(channels),
          d_engine(engine(settings, channels, makes_tags))
    {
    }

    dsp::squelch_settings settings() const { return d_engine.get(&engine::settings); }

    template <class Field>
    void set(Field dsp::squelch_settings::*field, Field value)
    {
        d_engine.with([&](engine& now) { now.settings.*field = value; });
    }

    //! A call that gives an item for an item, and no tags, so it need not wait for the
    //! GPU.
    int mute_quietly(const work_call& call, int items)
    {
        const int count = whole_call(*this, items, d_channels * sizeof(T));
        if (count > 0) {
            d_engine.with([&](engine& now) {
                now.decide(call.in<sample>(), count, call.stream);
                now.write(
                    call.in<sample>(), call.out<sample>(), count, false, call.stream);
            });
        }
        return count;
    }

    const unsigned d_channels;
    mutable guarded<engine> d_engine;
};

class simple_squelch_impl final
    : public squelch_block<fixed_rate_block<simple_squelch_cc>, gr_complex>
{
public:
    simple_squelch_impl(const dsp::squelch_settings& settings, unsigned channels)
        : squelch_block("simple_squelch_", settings, channels, false)
    {
    }

private:
    int process(const work_call& call) override { return mute_quietly(call, call.room); }
};

//! Where a call's items go when only its bursts are given out.
class burst_places
{
public:
    //! The items of \p edges count from \p origin.
    void
    assign(const std::vector<dsp::burst_edge>& edges, unsigned origin, bool is_in_burst)
    {
        d_runs.assign(1, { 0, 0, is_in_burst });
        for (const dsp::burst_edge& edge : edges) {
            const int64_t item = origin + edge.item;
            d_runs.push_back(
                { item, d_runs.back().place_of(item), !d_runs.back().passes });
        }
    }

    //! For an item that is dropped, the place of the next that is not.
    int64_t operator()(int64_t item) const
    {
        const auto has_begun = [&](const run& each) { return each.first <= item; };
        return std::prev(std::partition_point(d_runs.begin(), d_runs.end(), has_begun))
            ->place_of(item);
    }

private:
    struct run {
        int64_t first;
        int64_t place;
        bool passes;

        int64_t place_of(int64_t item) const
        {
            return place + (passes ? item - first : 0);
        }
    };

    std::vector<run> d_runs;
};

template <class T>
class pwr_squelch_impl final : public squelch_block<general_block<pwr_squelch<T>>, T>
{
    using base = squelch_block<general_block<pwr_squelch<T>>, T>;
    using typename base::engine;
    using typename base::sample;

public:
    pwr_squelch_impl(const dsp::squelch_settings& settings, unsigned channels)
        : base("pwr_squelch_", settings, channels, channels == 1), d_tags(*this)
    {
    }

    int ramp() const override { return static_cast<int>(this->settings().ramp); }
    void set_ramp(int ramp) override
    {
        this->set(&dsp::squelch_settings::ramp, within("ramp", ramp, 0));
    }

    bool gate() const override { return this->settings().gates; }
    void set_gate(bool gate) override
    {
        this->set(&dsp::squelch_settings::gates, checked_gate(gate, this->d_channels));
    }

private:
    void begin_run(int /*leading_zeros*/) override { d_decided = 0; }

    int least_input() const override
    {
        return (gate() ? 1 : multiple_of(*this)) +
               (this->d_channels == 1 ? items_to_look_ahead(*this) : 0);
    }

    int process(const work_call& call) override
    {
        if (this->d_channels == 1) {
            return cut_bursts(call);
        }
        const int count = this->mute_quietly(call, std::min(call.room, call.available));
        d_tags.move(0, count, [](int64_t item) { return item; });
        this->consume_each(count);
        return count;
    }

    //! Queues a call, and returns how many items it takes.
    int queue(engine& now, const work_call& call, int offered)
    {
        const int count = now.settings.gates
                              ? dsp::limit_to_32_bit_indices(offered, sizeof(T))
                              : whole_call(*this, offered, sizeof(T));
        if (count > 0) {
            const int seen = std::min(count + 1, call.available);
            now.decide(call.in<sample>() + d_decided, seen - d_decided, call.stream);
            d_edges.post(now, call.stream);
            now.write(
                call.in<sample>(), call.out<sample>(), count, d_decided > 0, call.stream);
        }
        return count;
    }

    int cut_bursts(const work_call& call)
    {
        // With the item that it looks ahead to, a call of more could not be taken back.
        const int most = std::max(dsp::most_steps_in_a_pass - 1024, multiple_of(*this));
        const int offered = std::min(
            { call.room, call.available - items_to_leave(*this, call.available), most });
        bool gates = false;
        const auto decide_up_to = [&](int items) {
            return this->d_engine.with([&](engine& now) {
                gates = now.settings.gates;
                return queue(now, call, items);
            });
        };
        int count = decide_up_to(offered);
        if (count <= 0) {
            return 0;
        }
        if (const auto enough = d_edges.wait_for_enough(multiple_of(*this) + 1)) {
            this->d_engine.with([](engine& now) { now.take_back(); });
            count = decide_up_to(std::min(*enough, count));
            if (count <= 0) { // the gate has been turned off meanwhile
                return 0;
            }
            d_edges.wait();
        }
        const auto& edges = d_edges.marks();
        d_places.assign(edges, d_decided, d_is_in_burst);
        const auto place = [&](int64_t item) { return gates ? d_places(item) : item; };
        d_tags.move(0, count, place);
        for (const dsp::burst_edge& edge : edges) {
            tag_edge(place(d_decided + edge.item));
        }
        d_decided = count < call.available ? 1 : 0;
        this->consume_each(count);
        return static_cast<int>(place(count));
    }

    //! For an edge before the call's output \p place.
    void tag_edge(int64_t place)
    {
        const uint64_t offset = this->nitems_written(0) + place;
        d_is_in_burst = !d_is_in_burst;
        if (d_is_in_burst) {
            this->add_item_tag(0, offset, d_start_key, pmt::PMT_NIL);
        } else if (offset > 0) { // else the burst was the end of an earlier run
            this->add_item_tag(0, offset - 1, d_end_key, pmt::PMT_NIL);
        }
    }

    const pmt::pmt_t d_start_key = pmt::mp("squelch_sob");
    const pmt::pmt_t d_end_key = pmt::mp("squelch_eob");
    tag_mover d_tags;
    mark_list<dsp::burst_edge> d_edges;
    burst_places d_places;
    int d_decided = 0;          //!< of the items in the input: none, or the one looked at
    bool d_is_in_burst = false; //!< at the last item that was decided
};

} // namespace

simple_squelch_cc::sptr
simple_squelch_cc::make(double threshold_db, double alpha, int channels)
{
    return gnuradio::make_block_sptr<simple_squelch_impl>(
        dsp::squelch_settings{ not_nan("threshold_db", threshold_db),
                               checked_squelch_alpha(alpha) },
        checked_channels<gr_complex>(channels));
}

template <class T>
typename pwr_squelch<T>::sptr
pwr_squelch<T>::make(double db, double alpha, int ramp, bool gate, int channels)
{
    const unsigned width = checked_channels<T>(channels);
    return gnuradio::make_block_sptr<pwr_squelch_impl<T>>(
        dsp::squelch_settings{ not_nan("db", db),
                               checked_squelch_alpha(alpha),
                               within("ramp", ramp, 0),
                               checked_gate(gate, width) },
        width);
}

template class pwr_squelch<float>;
template class pwr_squelch<gr_complex>;

} // namespace gr::cuda
