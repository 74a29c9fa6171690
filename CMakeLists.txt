cmake_minimum_required(VERSION 3.22)
# C is for FindHDF5.
project(gpusolve VERSION 0.1.0 LANGUAGES C CXX)

option(GPUSOLVE_CUDA "Use NVIDIA GPUs, if the CUDA toolkit is found" ON)
option(GPUSOLVE_TESTS "Build the tests, if doctest is found" ON)
option(GPUSOLVE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${GPUSOLVE_WERROR}>:-Werror>)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)
if(GPUSOLVE_CUDA)
  find_package(CUDAToolkit 12)
endif()

add_subdirectory(lib)

add_executable(gpusolve app/main.cpp app/run_job.cpp)
target_link_libraries(gpusolve PRIVATE gpusolve_lib CLI11::CLI11)

if(GPUSOLVE_TESTS)
  find_package(doctest QUIET)
endif()
if(GPUSOLVE_TESTS AND doctest_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
