# Provides gnuradio::gnuradio-cuda and, where it was built, gnuradio::gnuradio-cuda-display.
include(CMakeFindDependencyMacro)
if(NOT TARGET gnuradio::gnuradio-fft)
    find_dependency(Gnuradio COMPONENTS fft)
endif()
find_dependency(CUDAToolkit)
include("${CMAKE_CURRENT_LIST_DIR}/gnuradio-cudaTargets.cmake")
