find_program(OCTAVE octave-cli)

add_library(test_harness OBJECT harness/child.cpp harness/linear.cpp harness/main.cpp harness/result.cpp harness/solve.cpp)
target_include_directories(test_harness PUBLIC .)
target_link_libraries(test_harness PUBLIC gpusolve_lib doctest::doctest)
# The tests spend their time in kernels, so they are built quickly rather than optimised.
target_compile_options(test_harness PUBLIC -O0)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
list(FILTER tests EXCLUDE REGEX "/matio_test\\.cpp$")
add_executable(gpusolve_tests ${tests})
target_link_libraries(gpusolve_tests PRIVATE test_harness)
add_library(file_faults MODULE harness/file_faults.cpp)
target_link_libraries(file_faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(file_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(gpusolve_tests gpusolve file_faults)

add_library(lint_kernels OBJECT lint_kernels.cpp lint_linsolve_kernels.cpp)
target_include_directories(lint_kernels PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
target_compile_options(lint_kernels PRIVATE -Wno-psabi)

# A test that lacks its device or tool exits with 77, which is reported as skipped.
function(add_suite name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
                       "GPUSOLVE_CACHE=${PROJECT_BINARY_DIR}/kernel-cache;GPUSOLVE=$<TARGET_FILE:gpusolve>")
endfunction()

add_suite(host gpusolve_tests --test-suite=host)
add_suite(nvrtc gpusolve_tests --test-suite=nvrtc --needs=nvrtc)
add_suite(cpu.lanes gpusolve_tests --test-suite=lanes)
foreach(device cpu gpu)
  foreach(suite spectral differences sweeps examples command campaigns linsolve)
    add_suite(${device}.${suite} gpusolve_tests --test-suite=${suite} --needs=${device})
  endforeach()
endforeach()

add_suite(slurm tests/cluster/slurm_test.sh)
# On a busy machine its jobs' short-lived credentials would expire.
set_tests_properties(slurm PROPERTIES RUN_SERIAL ON)

if(OCTAVE)
  add_suite(octave gpusolve_tests --test-suite=octave)
else()
  add_suite(octave sh -c "exit 77")
endif()

if(MATIO_LIBRARY)
  add_executable(matio_test io/matio_test.cpp)
  target_link_libraries(matio_test PRIVATE test_harness "${MATIO_LIBRARY}")
  add_suite(matio matio_test)
else()
  add_suite(matio sh -c "exit 77")
endif()
