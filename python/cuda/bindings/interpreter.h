// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

#include <functional>

// Python for the scheduler's threads, which may outlive it. One that asks for the GIL of
// a dying interpreter is killed, or hangs.
namespace gr::cuda::bindings {

/*!
 * Runs \p step with the GIL, unless Python is closed, and says whether it did.
 * \throws gr::cuda::error with the traceback of what Python raised
 */
bool in_python(const std::function<void(pybind11::gil_scoped_acquire&)>& step);

//! Holds a reference until let_go() or close_python(). This needs the GIL; let_go() not.
void keep_alive(pybind11::handle object);
void let_go(pybind11::handle object);

//! For atexit. Waits for the steps under way, and drops the references that are held, so
//! that the script's objects are finalised and its files flushed.
void close_python();
bool python_is_closed();

} // namespace gr::cuda::bindings
