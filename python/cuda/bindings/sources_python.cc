// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"

#include <gnuradio/cuda/noise_source.h>
#include <gnuradio/cuda/null_source.h>
#include <gnuradio/cuda/probe_rate.h>
#include <gnuradio/cuda/probe_signal.h>
#include <gnuradio/cuda/probe_signal_v.h>
#include <gnuradio/cuda/sig_source.h>
#include <gnuradio/cuda/throttle.h>
#include <gnuradio/cuda/vector_source.h>

namespace gr::cuda::bindings {

void bind_sources(py::module_& m)
{
    bind_block<null_source>(m, "null_source", "Endless zeros.", "sizeof_stream_item"_a);
    for_signed_types([&](auto value) {
        using source = noise_source<decltype(value)>;
        bind_block<source>(
            m,
            typed_name<decltype(value)>("noise_source_"),
            "Noise of a type such as analog.GR_GAUSSIAN or analog.GR_UNIFORM.\n\n"
            "A seed other than 0 fixes the stream, whatever the calls' sizes.",
            "type"_a,
            "ampl"_a,
            "seed"_a = 0)
            .def("type", &source::type)
            .def("set_type", &source::set_type, "type"_a)
            .def("amplitude", &source::amplitude)
            .def("set_amplitude", &source::set_amplitude, "ampl"_a);
    });
    for_types<int8_t, int16_t, int32_t, float, gr_complex>([&](auto zero) {
        using source = sig_source<decltype(zero)>;
        bind_block<source>(
            m,
            typed_name<decltype(zero)>("sig_source_"),
            "offset + ampl * a waveform such as analog.GR_COS_WAVE.\n\n"
            "The frequencies are in Hz and the phase in radians. It does not drift.",
            "sampling_freq"_a,
            "waveform"_a,
            "wave_freq"_a,
            "ampl"_a,
            "offset"_a = zero,
            "phase"_a = 0)
            .def("sampling_freq", &source::sampling_freq)
            .def("set_sampling_freq", &source::set_sampling_freq, "sampling_freq"_a)
            .def("waveform", &source::waveform)
            .def("set_waveform", &source::set_waveform, "waveform"_a)
            .def("frequency", &source::frequency)
            .def("set_frequency", &source::set_frequency, "frequency"_a)
            .def("amplitude", &source::amplitude)
            .def("set_amplitude", &source::set_amplitude, "amplitude"_a)
            .def("offset", &source::offset)
            .def("set_offset", &source::set_offset, "offset"_a)
            .def("phase", &source::phase)
            .def("set_phase", &source::set_phase, "phase"_a);
    });
    for_all_types([&](auto value) {
        using source = vector_source<decltype(value)>;
        const auto no_tags = "tags"_a = std::vector<tag_t>();
        bind_block<source>(m,
                           typed_name<decltype(value)>("vector_source_"),
                           "Plays data from device memory, once or for ever.",
                           "data"_a,
                           "repeat"_a = false,
                           "vlen"_a = 1,
                           no_tags)
            .def("rewind", &source::rewind)
            .def("set_data", &source::set_data, "data"_a, no_tags, without_gil())
            .def("set_repeat", &source::set_repeat, "repeat"_a);
    });
}

void bind_probes(py::module_& m)
{
    bind_block<probe_rate>(
        m,
        "probe_rate",
        "Measures the finished items a second, for rate() and the port 'rate'.\n\n"
        "alpha is the weight of each new reading in the average.",
        "itemsize"_a,
        "update_rate_ms"_a = 500.0,
        "alpha"_a = 0.0001,
        "name"_a = "")
        .def("rate", &probe_rate::rate)
        .def("set_alpha", &probe_rate::set_alpha, "alpha"_a)
        .def("set_name", &probe_rate::set_name, "name"_a);
    for_all_types([&](auto value) {
        using T = decltype(value);
        bind_block<probe_signal<T>>(
            m, typed_name<T>("probe_signal_"), "Keeps the newest value, for level().")
            .def("level", &probe_signal<T>::level, without_gil());
        bind_block<probe_signal_v<T>>(
            m,
            typed_name<T>("probe_signal_v"),
            "Keeps the newest vector of `size` values, for level().",
            "size"_a)
            .def("level", &probe_signal_v<T>::level, without_gil());
    });
    bind_block<throttle>(m,
                         "throttle",
                         "Limits the rate, in steps of 5 ms at most.\n\n"
                         "Unless ignore_tags is set, an rx_rate tag changes it.",
                         "itemsize"_a,
                         "samples_per_sec"_a,
                         "ignore_tags"_a = true,
                         "maximum_items_per_chunk"_a = 0)
        .def("sample_rate", &throttle::sample_rate)
        .def("set_sample_rate", &throttle::set_sample_rate, "rate"_a)
        .def("maximum_items_per_chunk", &throttle::maximum_items_per_chunk)
        .def("set_maximum_items_per_chunk",
             &throttle::set_maximum_items_per_chunk,
             "maximum_items_per_chunk"_a);
}

} // namespace gr::cuda::bindings
