# SPDX-License-Identifier: GPL-3.0-or-later
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>) # builds twice as fast
add_library(test-support STATIC graph.cc graph_designer.cc kernels.cu mixer.cc process.cc ramp.cc)
target_link_libraries(test-support
    PUBLIC gnuradio-cuda gnuradio::gnuradio-blocks GTest::gtest GTest::gtest_main Threads::Threads)
target_precompile_headers(test-support PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:<gnuradio/top_block.h$<ANGLE-R>>"
    "$<$<COMPILE_LANGUAGE:CXX>:<gnuradio/block.h$<ANGLE-R>>"
    "$<$<COMPILE_LANGUAGE:CXX>:<gtest/gtest.h$<ANGLE-R>>")
compile_in_batches(test-support)

add_gtest(qa_core
    ../runtime/qa_kernel_cache.cc
    ../runtime/qa_runtime.cc
    ../memory/qa_rings.cc
    ../memory/qa_short_memory.cc
    ../dsp/common/qa_compensated.cc
    ../dsp/common/qa_kernels.cc
    ../blocks/common/qa_filter_cursor.cc
    ../buffer/qa_call_sizer.cc
    ../buffer/qa_callers.cc
    ../buffer/qa_deadlocks.cc
    ../buffer/qa_faults.cc
    ../buffer/qa_flow.cc
    ../buffer/qa_fusion.cc
    ../buffer/qa_gpu_time.cc
    ../buffer/qa_memory.cc
    ../buffer/qa_ordering.cc
    ../buffer/qa_random_graphs.cc
    ../buffer/qa_reconfigure.cc
    ../buffer/qa_scheduler.cc
    ../buffer/qa_side_streams.cc
    ../buffer/qa_sizes.cc
    ../buffer/qa_topology.cc
    LIBRARIES gnuradio::gnuradio-filter)
add_gtest(qa_allocations ../buffer/qa_allocations.cc)
if(ENABLE_ALL_BLOCKS)
    target_sources(qa_core PRIVATE ../dsp/loops/qa_pace.cc)
endif()
if(ENABLE_DISPLAY)
    add_gtest(qa_display ../plot/qa_charts.cc ../plot/qa_scene_display.cc ../sinks/qa_pi_sink.cc
              ../vulkan/qa_ring_feed.cc
              LIBRARIES gnuradio-cuda-display Vulkan::Vulkan)
    add_library(fake-device MODULE ../vulkan/qa_fake_device.cc)
    target_include_directories(fake-device SYSTEM PRIVATE ${Vulkan_INCLUDE_DIRS})
    set_target_properties(fake-device PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    install_relocatable(fake-device ${TESTS_INSTALL_DIR} COMPONENT tests EXCLUDE_FROM_ALL)
endif()
if(ENABLE_PYTHON)
    add_suite(qa_layers.py ${PYTHON_EXECUTABLE} -m pytest -p no:cacheprovider -q
              ${PROJECT_SOURCE_DIR}/lib/qa_layers.py)
    add_suite(qa_setup.py ${PYTHON_EXECUTABLE} -m pytest -p no:cacheprovider -q
              ${PROJECT_SOURCE_DIR}/tools/qa_setup.py)
endif()
