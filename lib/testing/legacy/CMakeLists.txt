# SPDX-License-Identifier: GPL-3.0-or-later
# A module in the manner of those written for gnuradio/gr-cuda. tools/build-modules builds it.
cmake_minimum_required(VERSION 3.24)
project(gr-legacy LANGUAGES C CXX CUDA)

set(ENABLE_TESTING OFF) # or GNU Radio's package asks for Boost.Test
find_package(Gnuradio REQUIRED COMPONENTS blocks)
find_package(gnuradio-cuda REQUIRED)
find_package(GTest REQUIRED)

add_executable(qa_legacy kernel.cu qa_legacy.cc)
target_link_libraries(qa_legacy gnuradio-cuda gnuradio::gnuradio-blocks GTest::gtest_main)
set_target_properties(qa_legacy PROPERTIES
    INSTALL_RPATH $ORIGIN/../../../lib INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS qa_legacy DESTINATION libexec/gr-cuda/modules)
