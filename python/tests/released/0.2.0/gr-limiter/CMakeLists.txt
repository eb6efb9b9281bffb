# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.24)
project(gr-limiter LANGUAGES C CXX CUDA)

include(GNUInstallDirs)
find_package(gnuradio-cuda REQUIRED)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_INSTALL_RPATH ${CMAKE_INSTALL_FULL_LIBDIR})

add_library(gnuradio-limiter SHARED kernel.cu on_base.cc with_helpers.cc)
target_link_libraries(gnuradio-limiter PUBLIC gnuradio::gnuradio-cuda)
install(TARGETS gnuradio-limiter)
install(FILES limiter.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnuradio/limiter)
install(FILES limiter_cc.block.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks)

set(PYBIND11_NOPYTHON ON) # GNU Radio's package has found its own
find_package(pybind11 CONFIG REQUIRED)
add_library(limiter MODULE binding.cc)
target_link_libraries(limiter PRIVATE gnuradio-limiter pybind11::headers Python::Module)
target_compile_definitions(limiter PRIVATE ${GR_CUDA_PYBIND11_DEFINITIONS})
set_target_properties(limiter PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
install(TARGETS limiter DESTINATION ${GR_PYTHON_DIR})
