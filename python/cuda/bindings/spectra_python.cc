// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_binding.h"
#include "docs.h"

#include "blocks/common/values.h"

#include <gnuradio/cuda/fft_v.h>

namespace gr::cuda::bindings {
namespace {

template <class T, bool Forward>
py::object bind_fft_class(py::module_& m, const std::string& name)
{
    using fft = fft_v<T, Forward>;
    return bind_block<fft>(
               m,
               name + (Forward ? "_fwd" : "_rev"),
               "One direction of an unnormalised FFT. See fft_vcc and fft_vfc.",
               "fft_size"_a,
               "window"_a,
               "shift"_a = false,
               "nthreads"_a = 1)
        .def("set_window", &fft::set_window, "window"_a, without_gil())
        .def("nthreads", &fft::nthreads)
        .def("set_nthreads", &fft::set_nthreads, "n"_a);
}

template <class T>
void bind_fft(py::module_& m)
{
    const std::string name = typed_name<T, gr_complex>("fft_v");
    const py::handle forward_class = bind_fft_class<T, true>(m, name); // m owns them
    const py::handle inverse_class = bind_fft_class<T, false>(m, name);
    m.def(
        name.c_str(),
        [=](int fft_size,
            bool forward,
            const std::vector<float>& window,
            bool shift,
            int nthreads) {
            return (forward ? forward_class
                            : inverse_class)(fft_size, window, shift, nthreads);
        },
        docs::fft_v,
        "fft_size"_a,
        "forward"_a,
        "window"_a,
        "shift"_a = false,
        "nthreads"_a = 1);
}

} // namespace

void bind_fft_v(py::module_& m)
{
    bind_fft<gr_complex>(m);
    bind_fft<float>(m);
}

} // namespace gr::cuda::bindings
