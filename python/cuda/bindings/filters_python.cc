// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include "blocks/filters/channelizer_limits.h"

#include <gnuradio/cuda/channelizer_ccf.h>

namespace gr::cuda::bindings {
namespace {

// The stock design exists only in Python. It crashes for one channel.
py::object channelizer_taps(int numchans, double atten)
{
    within("numchans", numchans, 2, most_channels);
    const py::object stock =
        py::module_::import("gnuradio.filter.pfb").attr("channelizer_ccf");
    return stock.attr("create_taps")(numchans, atten);
}

channelizer_ccf::sptr make_channelizer(int numchans,
                                       std::optional<std::vector<float>> taps,
                                       float oversample_rate,
                                       double atten)
{
    channelizer_hop(numchans, oversample_rate);
    if (!taps || taps->empty()) {
        require(numchans > 1, "taps must be given for one channel");
        taps = channelizer_taps(numchans, atten).cast<std::vector<float>>();
    }
    return channelizer_ccf::make(numchans, *taps, oversample_rate);
}

} // namespace

void bind_channelizer_ccf(py::module_& m)
{
    bind_class<channelizer_ccf>(m, "channelizer_ccf", docs::channelizer_ccf)
        .def(py::init(&make_channelizer),
             "numchans"_a,
             "taps"_a = py::none(),
             "oversample_rate"_a = 1.0F,
             "atten"_a = 100)
        .def_static("create_taps", &channelizer_taps, "numchans"_a, "atten"_a = 100)
        .def("taps", &channelizer_ccf::taps)
        .def("set_taps", &channelizer_ccf::set_taps, "taps"_a, without_gil())
        .def("set_channel_map",
             &channelizer_ccf::set_channel_map,
             "newmap"_a,
             without_gil());
}

} // namespace gr::cuda::bindings
