// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/common/device_answer.h"
#include "blocks/common/fixed_rate_block.h"
#include "blocks/common/recurrent_block.h"
#include "buffer/ring_plan.h"
#include "dsp/loops/loop_engine.h"
#include "runtime/fetched_value.h"
#include "runtime/tag_order.h"

#include <mutex>

namespace gr::cuda {

//! Calls act(state&) for each of \p count on the device, behind the work on \p stream.
template <class State, class Act>
void edit_on_device(State* states, size_t count, cudaStream_t stream, const Act& act)
{
    std::vector<State> copies = fetched_values(states, count, stream);
    std::for_each(copies.begin(), copies.end(), act);
    event copied;
    active_backend().copy(
        states, copies.data(), count * sizeof(State), cudaMemcpyHostToDevice, stream);
    copied.finish(stream);
}

//! One output of \p size bytes for each channel, and up to \p sides of floats.
inline io_signature::sptr loop_outputs(size_t size, int sides, unsigned channels)
{
    std::vector<int> sizes(sides + 1, static_cast<int>(channels * sizeof(float)));
    sizes[0] = static_cast<int>(channels * size);
    return io_signature::makev(1, sides + 1, sizes);
}

//! Of a second-order loop, as GNU Radio's carrier loops have them.
inline dsp::loop_gains gains_for(double bandwidth, double damping)
{
    const double scale =
        4 * bandwidth / (1 + 2 * damping * bandwidth + bandwidth * bandwidth);
    return { static_cast<float>(scale * damping), static_cast<float>(scale * bandwidth) };
}

//! Gives \p Base a feedback \p Loop: its settings, its states and the engine's calls.
template <class Base, class Loop>
class loop_block : public Base, public gains_from_long_calls
{
protected:
    using state = typename Loop::state;

    loop_block(const std::string& name,
               size_t input_size,
               const io_signature::sptr& outputs,
               unsigned channels,
               const state& initial)
        : Base(
              "cuda_" + name, one_port(static_cast<int>(channels * input_size)), outputs),
          d_channels(channels),
          d_engine(initial, channels)
    {
    }

    //! Guards d_loop, and what a block derives it from. No call is queued meanwhile.
    std::unique_lock<std::recursive_mutex> between_calls() const
    {
        return std::unique_lock(d_mutex);
    }

    float setting(const float& member) const
    {
        const auto lock = between_calls();
        return member;
    }

    template <class Value>
    void change(Value& member, Value value)
    {
        const auto lock = between_calls();
        member = value;
    }

    state first_state() const
    {
        const auto lock = between_calls();
        return fetched_value(d_engine.states(), this->d_stream);
    }

    //! This waits for the stream, so a table that d_loop has let go of may then be freed.
    template <class Act>
    void edit_states(const Act& act)
    {
        const auto lock = between_calls();
        edit_on_device(d_engine.states(), d_channels * Loop::team, this->d_stream, act);
    }

    //! All but where it ends, and what only a clock needs.
    dsp::loop_call loop_call_for(const work_call& call, int room) const
    {
        dsp::loop_call made{};
        made.in = call.inputs[0];
        made.out = call.outputs[0];
        for (size_t port = 1; port < call.outputs.size(); ++port) {
            made.side_outputs[port - 1] = call.out<float>(port);
        }
        made.channels = d_channels;
        made.room = room;
        made.multiple = multiple_of(*this);
        return made;
    }

    //! The outputs, of \p stride items each, that a call with \p room should make.
    int outputs_for(int room, double stride, size_t size) const
    {
        const auto lock = between_calls();
        const double most =
            std::max<double>(dsp::chunk_planner::longest_call(d_loop.memory()) / stride,
                             multiple_of(*this));
        return whole_call(*this, static_cast<int>(std::min<double>(room, most)), size);
    }

    //! \p least_items are the most that one output multiple may take.
    dsp::chunk_plan plan_for(const dsp::loop_call& call, int64_t least_items)
    {
        return d_planner.plan(call, { d_loop.memory(), Loop::most_chunks, least_items });
    }

    //! Queues a call with d_hints and d_times. Wait for its outcome() without the lock.
    void queue(dsp::loop_call call, const dsp::chunk_plan& plan, cudaStream_t stream)
    {
        call.hints = uploaded(d_hints, d_hints_on_device, stream);
        call.hint_count = static_cast<unsigned>(d_hints.size());
        const dsp::output_lookup lookup{ uploaded(d_times, d_times_on_device, stream),
                                         d_outputs_before.on_device(stream,
                                                                    d_times.size()),
                                         static_cast<unsigned>(d_times.size()) };
        dsp::loop_outcome* outcome = d_outcome.on_device(stream);
        d_engine.decide(d_loop, call, plan, outcome, lookup, stream);
        if (!d_times.empty()) {
            d_outputs_before.post(stream, d_times.size());
        }
        d_outcome.post(stream);
        d_engine.write(d_loop, call, plan, outcome, stream);
    }

    dsp::loop_outcome outcome(const work_call& call)
    {
        const dsp::loop_outcome found = *d_outcome.wait();
        d_planner.learn(found);
        call.count_joins(found.joins / Loop::team, found.unchecked / Loop::team);
        return found;
    }

    const unsigned d_channels;
    Loop d_loop{};
    dsp::loop_engine<Loop> d_engine;

    // Only the block's own thread uses these.
    std::vector<dsp::loop_hint> d_hints;
    std::vector<dsp::input_time> d_times;
    device_answer<unsigned> d_outputs_before; //!< each of d_times

private:
    //! \p values must stay as they are until the outcome() has come.
    template <class T>
    static const T* uploaded(const std::vector<T>& values,
                             dsp::growing_array<T>& on_device,
                             cudaStream_t stream)
    {
        if (!values.empty()) {
            active_backend().copy(on_device.at_least(values.size(), stream),
                                  values.data(),
                                  values.size() * sizeof(T),
                                  cudaMemcpyHostToDevice,
                                  stream);
        }
        return on_device.data();
    }

    mutable std::recursive_mutex d_mutex;
    dsp::chunk_planner d_planner;
    device_answer<dsp::loop_outcome> d_outcome;
    dsp::growing_array<dsp::loop_hint> d_hints_on_device;
    dsp::growing_array<dsp::input_time> d_times_on_device;
};

//! Implements \p Interface by a \p Loop that makes an output for each input.
template <class Interface, class Loop>
class sample_loop_block : public loop_block<fixed_rate_block<Interface>, Loop>
{
protected:
    sample_loop_block(const std::string& name,
                      int side_outputs,
                      unsigned channels,
                      const typename Loop::state& initial)
        : loop_block<fixed_rate_block<Interface>, Loop>(
              name,
              sizeof(typename Loop::input),
              loop_outputs(sizeof(typename Loop::output), side_outputs, channels),
              channels,
              initial)
    {
    }

    //! Fills d_hints from the tags of the next \p items.
    virtual void find_hints(int /*items*/) {}

private:
    int process(const work_call& call) final
    {
        const int count = this->outputs_for(
            call.room, 1, this->d_channels * sizeof(typename Loop::input));
        find_hints(count);
        dsp::loop_call items = this->loop_call_for(call, count);
        items.end = count;
        {
            const auto lock = this->between_calls();
            const dsp::chunk_plan plan = this->plan_for(items, items.multiple);
            // The calls grow by the time that they take, which shows only if they wait.
            constexpr int most_unawaited_items = 1 << 14;
            if (plan.chunks == 1 && this->d_hints.empty() &&
                count <= most_unawaited_items) {
                this->d_engine.run_whole(this->d_loop, items, call.stream);
                return count;
            }
            this->queue(items, plan, call.stream);
        }
        return static_cast<int>(this->outcome(call).made(items.multiple));
    }
};

} // namespace gr::cuda
