# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.24)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
endif()
include(cmake/Architectures.cmake)
ask_for_architectures()
project(gr-cuda VERSION 0.2.0 LANGUAGES C CXX CUDA)
choose_architectures()

option(ENABLE_DISPLAY "Build the Vulkan displays" ON)
option(ENABLE_PYTHON "Build the Python module" ON)
option(ENABLE_TESTS "Build the tests" ON)
option(ENABLE_ALL_BLOCKS "OFF builds only what qa_core needs, for no displays or Python" ON)
option(ENABLE_WERROR "Treat warnings as errors" OFF)
set(SANITIZE "" CACHE STRING "Sanitizers for host code: address;undefined or thread")

include(GNUInstallDirs)
if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version AND NOT DEFINED GR_PYTHON_DIR)
    set(GR_PYTHON_DIR lib/python3/dist-packages) # GNU Radio's guess is not on the path there
endif()
set(ENABLE_TESTING OFF) # or GNU Radio's package asks for Boost.Test
find_package(Gnuradio 3.10.5 REQUIRED COMPONENTS blocks filter fft analog digital fec network)
find_package(CUDAToolkit 12 REQUIRED)
find_package(Threads REQUIRED)
include(cmake/BuildSettings.cmake)
include(cmake/Catalog.cmake)

if(ENABLE_TESTS)
    enable_testing()
    include(cmake/Testing.cmake)
endif()

add_subdirectory(lib)
if(ENABLE_PYTHON)
    add_subdirectory(python/cuda)
    if(ENABLE_TESTS)
        add_subdirectory(python/tests)
    endif()
endif()
if(ENABLE_ALL_BLOCKS)
    add_subdirectory(apps) # last, so that short jobs end the build
endif()
include(cmake/Package.cmake)
include(cmake/Debian.cmake)
