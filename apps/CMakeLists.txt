# SPDX-License-Identifier: GPL-3.0-or-later
find_package(Boost REQUIRED COMPONENTS program_options CONFIG)
find_package(nlohmann_json 3 REQUIRED)

function(add_app name library)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${library} Boost::program_options Threads::Threads)
    install_relocatable(${name} ${CMAKE_INSTALL_BINDIR})
endfunction()

add_app(gr_cuda_bench gnuradio-cuda
    bench/cub_peers.cu bench/dsp.cc bench/fm_band.cc bench/harness.cc bench/main.cc
    bench/own_blocks.cc bench/responsiveness.cc bench/shapes.cc bench/throughput.cc
    bench/files.cc bench/fusion.cc bench/library.cc bench/network.cc python.cc)
target_include_directories(gr_cuda_bench PRIVATE ${GENERATED_DIR}/bench)
target_link_libraries(gr_cuda_bench PRIVATE
    gnuradio::gnuradio-analog gnuradio::gnuradio-blocks gnuradio::gnuradio-fft
    gnuradio::gnuradio-filter gnuradio::gnuradio-network nlohmann_json::nlohmann_json)
embed_text(gr_cuda_bench bench/arrays.py)
embed_text(gr_cuda_bench bench/cupy_peers.py)
embed_text(gr_cuda_bench bench/library.py)
embed_text(gr_cuda_bench bench/packets.py)
embed_text(gr_cuda_bench bench/python_blocks.py)
embed_text(gr_cuda_bench bench/receivers.py)
embed_text(gr_cuda_bench bench/shapes.py)
embed_text(gr_cuda_bench bench/stock_scripts.py)
embed_text(gr_cuda_bench bench/timing.py)

add_app(gr_cuda_info gnuradio-cuda gr_cuda_info.cc python.cc)
target_link_libraries(gr_cuda_info PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(gr_cuda_info PRIVATE
    GR_CUDA_VERSION="${PROJECT_VERSION}"
    $<$<VERSION_GREATER_EQUAL:${Gnuradio_VERSION},3.10.10>:GR_CUDA_HAS_PATHS>)

if(ENABLE_DISPLAY)
    add_dependencies(gr_cuda_info gnuradio-cuda-display)
    target_compile_definitions(gr_cuda_info PRIVATE
        GR_CUDA_DISPLAY_LIBRARY="$<TARGET_SONAME_FILE_NAME:gnuradio-cuda-display>")
    target_sources(gr_cuda_bench PRIVATE bench/display.cc)
    target_link_libraries(gr_cuda_bench PRIVATE gnuradio-cuda-display)
    target_compile_definitions(gr_cuda_bench PRIVATE GR_CUDA_HAS_DISPLAY)
    add_app(gr_cuda_pi gnuradio-cuda-display gr_cuda_pi.cc)
    add_app(gr_cuda_spectrum gnuradio-cuda-display gr_cuda_spectrum.cc)
endif()
compile_in_batches(gr_cuda_bench)
compile_in_batches(gr_cuda_info)
