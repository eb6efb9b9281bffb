# SPDX-License-Identifier: GPL-3.0-or-later
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES ON RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dsp/* blocks/*)
list(APPEND folders formats)
set(families "")
if(NOT ENABLE_ALL_BLOCKS)
    list(FILTER folders INCLUDE REGEX "/(common|fusion|pointwise|sources|streams)$")
    set(families dsp/arrays/beam_weights.cu dsp/displays/circle_count.cu dsp/filters/parallel_iir.cu
                 dsp/filters/state_space.cc dsp/statistics/reductions.cu)
endif()
foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
    list(APPEND families ${sources})
endforeach()
list(FILTER families EXCLUDE REGEX "/qa_[^/]*$")
add_library(gnuradio-cuda SHARED
    ${families}
    runtime/allocation.cc
    runtime/backend.cc
    runtime/check.cc
    runtime/code_probe.cu
    runtime/compiled_kernel.cc
    runtime/cpu_backend.cc
    runtime/cpu_queue.cc
    runtime/cuda_backend.cc
    runtime/driver_api.cc
    runtime/failures.cc
    runtime/fork.cc
    runtime/gpu_probe.cc
    runtime/kernel_cache.cc
    runtime/kernel_order.cc
    runtime/nvrtc.cc
    runtime/quota.cc
    runtime/settings.cc
    runtime/stray_settings.cc
    memory/device_vmm_ring.cc
    memory/free_memory.cc
    memory/host_mmap_ring.cc
    memory/ring.cc
    buffer/block.cc
    buffer/block_thread.cc
    buffer/buffer_state.cc
    buffer/call_cost.cc
    buffer/call_meter.cc
    buffer/call_sizer.cc
    buffer/cuda_block.cc
    buffer/cuda_buffer.cc
    buffer/deadlock.cc
    buffer/delivery_counter.cc
    buffer/edge.cc
    buffer/edge_run.cc
    buffer/edge_tuner.cc
    buffer/event_log.cc
    buffer/fused_block.cc
    buffer/fusion_plan.cc
    buffer/gpu_timer.cc
    buffer/graph_run.cc
    buffer/graph_shape.cc
    buffer/graph_watch.cc
    buffer/input_waiter.cc
    buffer/mutex_owner.cc
    buffer/report.cc
    buffer/ring_budget.cc
    buffer/ring_growth.cc
    buffer/ring_pair.cc
    buffer/ring_plan.cc
    buffer/side_streams.cc
    buffer/signatures.cc
    buffer/stock_sizing.cc
    buffer/timeline.cc
    buffer/wiring.cc
    buffer/wiring_batch.cc
    buffer/work_call.cc)
foreach(folder IN LISTS folders)
    add_kernels(gnuradio-cuda ${folder})
endforeach()
target_include_directories(gnuradio-cuda PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gnuradio-cuda
    PUBLIC gnuradio::gnuradio-runtime CUDA::cudart
    PRIVATE gnuradio::gnuradio-digital gnuradio::gnuradio-fec gnuradio::gnuradio-fft
            gnuradio::gnuradio-filter Volk::volk CUDA::cufft
            Threads::Threads ${CMAKE_DL_LIBS})
if(ENABLE_ALL_BLOCKS)
    find_package(LibArchive 3 REQUIRED)
    find_package(nlohmann_json 3 REQUIRED)
    target_link_libraries(gnuradio-cuda PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json)
endif()
# We open NVRTC by name, and it its builtins. It inherits an RPATH to the toolkit, but no RUNPATH.
target_link_options(gnuradio-cuda PRIVATE LINKER:--disable-new-dtags)
target_compile_features(gnuradio-cuda PUBLIC cxx_std_17)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
set_source_files_properties(runtime/gpu_probe.cc PROPERTIES
    COMPILE_DEFINITIONS GR_CUDA_ARCHITECTURES="${architectures}")
# What NVRTC compiles with each fused kernel: the functors, the jobs, and all that they include.
file(GLOB functors CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dsp/pointwise/*.h)
list(REMOVE_ITEM functors dsp/pointwise/matrix_product.h)
embed_device_headers(gnuradio-cuda
    runtime/nvrtc_library.cuh # first, as it stands in for the standard headers
    ${functors}
    dsp/common/compensated.h
    dsp/common/indexing.h
    dsp/common/numbers.h
    dsp/common/phase.h
    dsp/common/ports.cuh
    dsp/common/prefetch.cuh
    dsp/common/quick_math.h
    dsp/common/reduce_jobs.cuh
    dsp/common/threads.cuh
    dsp/common/tile_loops.cuh
    dsp/common/unroll.h
    dsp/common/word_bits.h
    dsp/filters/channelizer_jobs.cuh
    dsp/filters/direct_fir_job.cuh
    dsp/filters/dot_product.cuh
    dsp/filters/filter_column.cuh
    dsp/filters/fir_call.h
    dsp/filters/fir_input.h
    dsp/filters/overlap_save_job.cuh
    dsp/filters/silence.h
    dsp/filters/sliding_window.cuh
    dsp/formula/formula_functions.h
    dsp/fusion/run.cuh
    dsp/fusion/run_arguments.h
    dsp/spectra/block_fft.cuh
    dsp/spectra/butterfly.cuh
    dsp/spectra/frame_source.cuh
    dsp/spectra/short_fft.cuh
    dsp/spectra/tile_fft.cuh
    dsp/spectra/tile_fft_layout.h
    dsp/statistics/group_sum.cuh)
target_precompile_headers(gnuradio-cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:<gnuradio/block.h$<ANGLE-R>>")
compile_in_batches(gnuradio-cuda)
set_target_properties(gnuradio-cuda PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
install_relocatable(gnuradio-cuda ${CMAKE_INSTALL_LIBDIR} EXPORT gnuradio-cuda)

if(ENABLE_DISPLAY)
    include(../cmake/Display.cmake)
    add_library(gnuradio-cuda-display SHARED
        vulkan/bounded_wait.cc
        vulkan/canvas.cc
        vulkan/context.cc
        vulkan/cuda_timeline.cc
        vulkan/description.cc
        vulkan/pipeline.cc
        vulkan/presenter.cc
        vulkan/ring_feed.cc
        vulkan/window.cc
        vulkan/window_thread.cc
        plot/axes.cc
        plot/chart_scene.cc
        plot/constellation_scene.cc
        plot/glyph_atlas.cc
        plot/image_scene.cc
        plot/navigator.cc
        plot/overlay.cc
        plot/pi_scene.cc
        plot/png.cc
        plot/scene_display.cc
        plot/spectrum_scene.cc
        plot/spectrum_view.cc
        plot/time_scene.cc
        plot/trace_scene.cc
        plot/value_range.cc
        plot/viewport.cc
        sinks/constellation_sink.cc
        sinks/image_sink.cc
        sinks/pi_sink.cc
        sinks/run_ender.cc
        sinks/spectrum_sink.cc
        sinks/time_sink.cc
        sinks/vector_plot_sink.cc)
    add_kernels(gnuradio-cuda-display plot)
    embed_shaders(gnuradio-cuda-display
        plot/shaders/circle.frag
        plot/shaders/circle.vert
        plot/shaders/overlay.frag
        plot/shaders/overlay.vert
        plot/shaders/points.frag
        plot/shaders/points.vert)
    target_link_libraries(gnuradio-cuda-display
        PUBLIC gnuradio-cuda gnuradio::gnuradio-fft
        PRIVATE Vulkan::Vulkan glfw PNG::PNG Freetype::Freetype ${CMAKE_DL_LIBS})
    target_compile_definitions(gnuradio-cuda-display PRIVATE
        GLFW_INCLUDE_NONE GR_CUDA_FONT_FILE="${DISPLAY_FONT}")
    compile_in_batches(gnuradio-cuda-display)
    set_target_properties(gnuradio-cuda-display PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION 0 VISIBILITY_INLINES_HIDDEN ON
        UNITY_BUILD_BATCH_SIZE 0) # each batch would spend 10 s on Vulkan's header
    install_relocatable(gnuradio-cuda-display ${CMAKE_INSTALL_LIBDIR} EXPORT gnuradio-cuda)
endif()

if(ENABLE_TESTS)
    add_subdirectory(testing)
endif()
