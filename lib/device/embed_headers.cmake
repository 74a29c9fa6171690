# Writes OUTPUT, a source file that holds the text of every header under KERNELS.
file(GLOB_RECURSE headers RELATIVE "${KERNELS}" "${KERNELS}/*.hpp")
set(entries "")
foreach(header IN LISTS headers)
  file(READ "${KERNELS}/${header}" text)
  string(APPEND entries "{\"${header}\", R\"header(${text})header\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"device/headers.hpp\"
const std::map<std::string_view, std::string_view>& gpusolve::embedded_headers() {
static const std::map<std::string_view, std::string_view> headers = {
${entries}};
return headers;
}
")
