# SPDX-License-Identifier: GPL-3.0-or-later
file(GLOB suites CONFIGURE_DEPENDS */qa_*.py)
file(GLOB support CONFIGURE_DEPENDS conftest.py support/*.py)
install(FILES ${suites} ${support} DESTINATION ${TESTS_INSTALL_DIR} COMPONENT tests EXCLUDE_FROM_ALL)
set(packages ${PROJECT_SOURCE_DIR}/grc/catalog ${PROJECT_SOURCE_DIR}/grc/generate)
install(DIRECTORY released ${packages} DESTINATION ${TESTS_INSTALL_DIR}
        COMPONENT tests EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
set(environment
    PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
    PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin
    GRC_BLOCKS_PATH=path_list_prepend:${GENERATED_DIR}/grc
    GR_CUDA_EXAMPLES=set:${PROJECT_SOURCE_DIR}/examples
    GR_CUDA_TEST_HOME=set:${CMAKE_CURRENT_BINARY_DIR}/home
    GR_CUDA_MANUAL=set:${PROJECT_SOURCE_DIR}
    GR_CUDA_SAMPLE_CONFIG=set:${PROJECT_SOURCE_DIR}/packaging/config.conf
    GR_CUDA_HEADERS=set:${PROJECT_SOURCE_DIR}/include
    GR_CUDA_RELEASED=set:${CMAKE_CURRENT_SOURCE_DIR}/released
    GR_CUDA_RECORDINGS=set:${RECORDINGS_DIR})
# They run from one flat folder, as they do when they are installed.
foreach(module IN LISTS support)
    cmake_path(GET module FILENAME name)
    configure_file(${module} ${PROJECT_BINARY_DIR}/tests/${name} COPYONLY)
endforeach()
foreach(package IN LISTS packages)
    cmake_path(GET package FILENAME name)
    file(CREATE_LINK ${package} ${PROJECT_BINARY_DIR}/tests/${name} SYMBOLIC)
endforeach()
foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    configure_file(${suite} ${PROJECT_BINARY_DIR}/tests/${name}.py COPYONLY)
    add_suite(${name}.py ${PYTHON_EXECUTABLE} -m pytest -p no:cacheprovider -q -rfEs -s
              ${PROJECT_BINARY_DIR}/tests/${name}.py)
    set_tests_properties(${name}.py PROPERTIES ENVIRONMENT_MODIFICATION "${environment}"
                         SKIP_RETURN_CODE 5) # pytest's, where the whole file skips
endforeach()
# Beside another test, that would be the report's bottleneck. The longest ones start first.
set_tests_properties(qa_report.py PROPERTIES RUN_SERIAL ON)
set_tests_properties(qa_apps.py qa_blocks.py qa_companion.py PROPERTIES COST 100)
# These mostly sleep, so they fit beside two others.
set_tests_properties(qa_dead_device.py qa_fused_graphs.py qa_real_graphs.py PROPERTIES PROCESSORS 1 COST 50)
