# Provides gnuradio::gnuradio-cuda and, where it was built, gnuradio::gnuradio-cuda-display.
# A Python binding is compiled with GR_CUDA_PYBIND11_DEFINITIONS.
include(CMakeFindDependencyMacro)
if(NOT DEFINED ENABLE_TESTING)
    set(ENABLE_TESTING OFF) # or GNU Radio's package asks for Boost.Test
endif()
if(NOT TARGET gnuradio::gnuradio-fft)
    find_dependency(Gnuradio COMPONENTS fft)
endif()
find_dependency(CUDAToolkit)
include("${CMAKE_CURRENT_LIST_DIR}/PybindTags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gnuradio-cudaTargets.cmake")
if(NOT TARGET gnuradio-cuda) # the name that modules written for gnuradio/gr-cuda link
    add_library(gnuradio-cuda ALIAS gnuradio::gnuradio-cuda)
endif()
