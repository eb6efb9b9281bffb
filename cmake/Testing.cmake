# Every test also installs, as the component `tests`, and runs from any folder.
find_package(GTest REQUIRED)
set(TESTS_INSTALL_DIR ${CMAKE_INSTALL_LIBEXECDIR}/gr-cuda)
set(RECORDINGS_DIR ${PROJECT_SOURCE_DIR}/../shared/recordings CACHE PATH
    "Public IQ recordings; the tests that read them skip where they are absent")

# A word from the Vulkan validation layer fails the test that caused it.
function(add_suite name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 600
        PROCESSORS 3 # of the 8 that tools/dev gives ctest, so two run at once
        ENVIRONMENT "GR_CONF_LOG_LOG_LEVEL=info;TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/cmake/tsan.supp"
        FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-")
endfunction()

function(add_gtest name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE test-support ${arg_LIBRARIES})
    target_precompile_headers(${name} REUSE_FROM test-support)
    compile_in_batches(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    install_relocatable(${name} ${TESTS_INSTALL_DIR} COMPONENT tests EXCLUDE_FROM_ALL)
    add_suite(${name} ${name})
endfunction()
