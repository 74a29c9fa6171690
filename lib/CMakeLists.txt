file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.hpp")

if(GPUSOLVE_CUDA AND CUDAToolkit_FOUND)
  list(FILTER sources EXCLUDE REGEX "/device/no_gpu\\.cpp$")
else()
  message(STATUS "Building without CUDA: gpusolve will use the CPU only")
  list(FILTER sources EXCLUDE REGEX "/device/(gpu|nvrtc)\\.cpp$")
endif()

if(MATIO_INCLUDE_DIR AND MATIO_LIBRARY)
  list(FILTER sources EXCLUDE REGEX "/arrays/no_matio\\.cpp$")
  # matio is loaded on first use, by the name of the version that these headers belong to.
  file(REAL_PATH "${MATIO_LIBRARY}" matio_file)
  string(REGEX MATCH "libmatio\\.so(\\.[0-9]+)?" matio_soname "${matio_file}")
  set_source_files_properties(io/arrays/mat_file.cpp PROPERTIES COMPILE_DEFINITIONS "GPUSOLVE_MATIO=\"${matio_soname}\"")
else()
  message(STATUS "Building without matio: of MAT files, gpusolve will read only v7.3")
  list(FILTER sources EXCLUDE REGEX "/arrays/mat_file\\.cpp$")
endif()

set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DKERNELS=${PROJECT_SOURCE_DIR}/kernels" "-DOUTPUT=${embedded}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/device/embed_headers.cmake"
  DEPENDS ${kernel_headers} device/embed_headers.cmake
  VERBATIM)

add_library(gpusolve_lib STATIC ${sources} "${embedded}")
target_include_directories(gpusolve_lib PUBLIC . "${PROJECT_SOURCE_DIR}/kernels")
target_link_libraries(gpusolve_lib PUBLIC fmt::fmt HDF5::HDF5 nlohmann_json::nlohmann_json Threads::Threads
                                          ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(gpusolve_lib SYSTEM PRIVATE "${FFTW_INCLUDE_DIR}")
target_link_libraries(gpusolve_lib PRIVATE "${FFTW_LIBRARY}")
if(matio_soname)
  target_include_directories(gpusolve_lib SYSTEM PRIVATE "${MATIO_INCLUDE_DIR}")
endif()
set_source_files_properties(io/result_info.cpp PROPERTIES COMPILE_DEFINITIONS "GPUSOLVE_VERSION=\"${PROJECT_VERSION}\"")

if(GPUSOLVE_CUDA AND CUDAToolkit_FOUND)
  # No CUDA library is linked. They are loaded on first use, and the run path lets the loader find NVRTC.
  target_include_directories(gpusolve_lib SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_options(gpusolve_lib PUBLIC "LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}")
endif()
