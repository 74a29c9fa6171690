#include <matio.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "io/arrays/contents.hpp"
#include "io/arrays/formats.hpp"
#include "io/arrays/mat_elements.hpp"
#include "support/shared_library.hpp"

namespace gpusolve {
namespace {

struct Matio {
  SharedLibrary library{GPUSOLVE_MATIO,
                        "MAT v5 and v7 need matio. Install it (libmatio-dev), or save with -v7.3: it"};
  GPUSOLVE_LOADED(set_log, Mat_LogInitFunc);
  GPUSOLVE_LOADED(open, Mat_Open);
  GPUSOLVE_LOADED(close, Mat_Close);
  GPUSOLVE_LOADED(next_description, Mat_VarReadNextInfo);
  GPUSOLVE_LOADED(read, Mat_VarRead);
  GPUSOLVE_LOADED(release, Mat_VarFree);
  GPUSOLVE_LOADED(field_count, Mat_VarGetNumberOfFields);
  GPUSOLVE_LOADED(field_names, Mat_VarGetStructFieldnames);
  GPUSOLVE_LOADED(field, Mat_VarGetStructFieldByIndex);
};

const Matio& matio() {
  static const Matio loaded;
  return loaded;
}

using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

// matio returns some damaged variables as if they were whole, and only logs the fault.
thread_local std::string logged_fault;

void log_fault(int level, char* message) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL) && logged_fault.empty()) logged_fault = message;
}

void refuse_if_damaged(bool failed) {
  if (failed || !logged_fault.empty())
    throw Refusal("it is damaged{}{}", logged_fault.empty() ? "" : ": ", logged_fault);
}

std::vector<long long> shape_of(const matvar_t& variable) {
  if (variable.dims == nullptr || variable.rank < 1) return {0, 0};
  return {variable.dims, variable.dims + variable.rank};
}

std::optional<NumberType> number_type(matio_types type) {
  constexpr std::array kTypes = {MAT_T_INT8,   MAT_T_UINT8, MAT_T_INT16,  MAT_T_UINT16, MAT_T_INT32,
                                 MAT_T_UINT32, MAT_T_INT64, MAT_T_UINT64, MAT_T_SINGLE, MAT_T_DOUBLE};
  const auto* found = std::ranges::find(kTypes, type);
  return found == kTypes.end() ? std::nullopt
                               : std::optional(static_cast<NumberType>(found - kTypes.begin()));
}

std::string fault_of(const matvar_t& variable) {
  const matio_classes kind = variable.class_type;
  if (kind == MAT_C_CHAR) return "text";
  if (kind == MAT_C_CELL) return "a cell";
  if (kind == MAT_C_STRUCT) return "an array of structs";
  if (kind != MAT_C_EMPTY && (kind < MAT_C_SPARSE || kind > MAT_C_UINT64)) return "an object";
  return kind == MAT_C_EMPTY || std::ranges::min(shape_of(variable)) == 0 ? "empty" : "";
}

// Calls visit(path, variable) for the variable, or for all that is in it if it is one struct.
template <class Visit>
void each_leaf(matvar_t& variable, const std::string& path, const Visit& visit) {
  if (variable.class_type != MAT_C_STRUCT || shape_of(variable) != std::vector{1LL, 1LL})
    return visit(path, variable);
  for (unsigned n = 0; n < matio().field_count(&variable); ++n) {
    if (matvar_t* field = matio().field(&variable, n, 0))
      each_leaf(*field, path + "." + matio().field_names(&variable)[n], visit);
  }
}

// matio has by now turned what was stored in a smaller type into the variable's class.
DenseArray values_of(const matvar_t& variable, const void* data, std::vector<long long> shape) {
  const std::optional<NumberType> type = number_type(variable.data_type);
  if (!type || data == nullptr) throw Refusal("it is damaged: its values are missing");
  DenseArray array = new_dense(std::move(shape), *type, variable.isComplex != 0);
  if (!array.complex) {
    std::memcpy(array.bytes.data(), data, array.bytes.size());
    return array;
  }
  const auto& parts = *static_cast<const mat_complex_split_t*>(data);
  with_type(*type, [&]<class Number>(Number /*zero*/) {
    for (long long n = 0, count = array.count(); n < count; ++n) {
      array.numbers<Number>()[2 * n] = static_cast<const Number*>(parts.Re)[n];
      array.numbers<Number>()[2 * n + 1] = static_cast<const Number*>(parts.Im)[n];
    }
  });
  return array;
}

Array array_of(const matvar_t& variable) {
  if (variable.class_type != MAT_C_SPARSE) return values_of(variable, variable.data, shape_of(variable));
  const auto* sparse = static_cast<const mat_sparse_t*>(variable.data);
  if (sparse == nullptr || variable.rank != 2 || sparse->njc != variable.dims[1] + 1)
    throw Refusal("it is damaged: its columns are missing");
  return from_compressed_columns(
      shape_of(variable)[0], Buffer<double>(sparse->jc, sparse->jc + sparse->njc),
      Buffer<double>(sparse->ir, sparse->ir + sparse->nir),
      sparse->ndata == 0 ? Buffer<double>() : values_of(variable, sparse->data, {sparse->ndata}).doubles(),
      variable.isComplex != 0);
}

// Also lists the outermost names, in the order of the file.
std::vector<Content> contents_of(mat_t* file, std::size_t file_bytes, std::vector<std::string>& variables) {
  std::vector<Content> contents;
  while (const MatVariable variable{matio().next_description(file), matio().release}) {
    // The data of Matlab's objects have no name.
    if (variables.emplace_back(variable->name == nullptr ? "" : variable->name).empty()) continue;
    each_leaf(*variable, variable->name, [&](const std::string& path, const matvar_t& leaf) {
      contents.push_back({path, fault_of(leaf)});
      if (leaf.class_type != MAT_C_SPARSE && contents.back().fault.empty())
        at_place(path, [&] { check_claimed_shape(shape_of(leaf), static_cast<double>(file_bytes)); });
    });
  }
  return contents;
}

}  // namespace

Array read_mat_file(const ArrayRequest& request, std::string_view bytes) {
  const std::vector<MatElement> elements = mat_variables(bytes);
  matio().set_log("gpusolve", log_fault);
  logged_fault.clear();
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(matio().open(request.file.c_str(), MAT_ACC_RDONLY),
                                                          matio().close);
  refuse_if_damaged(file == nullptr);
  std::vector<std::string> variables;
  const std::vector<Content> contents = contents_of(file.get(), bytes.size(), variables);
  refuse_if_damaged(variables.size() > elements.size());
  const std::string& name = choose_content(contents, request.name).name;
  return at_place(name, [&] {
    const std::string outermost = name.substr(0, name.find('.'));
    for (std::size_t n = 0; n < variables.size(); ++n) {
      if (variables[n] == outermost) check_mat_variable(elements[n]);
    }
    const MatVariable variable(matio().read(file.get(), outermost.c_str()), matio().release);
    refuse_if_damaged(variable == nullptr);
    const matvar_t* chosen = nullptr;
    each_leaf(*variable, outermost, [&](const std::string& path, const matvar_t& leaf) {
      if (path == name) chosen = &leaf;
    });
    if (chosen == nullptr) throw Refusal("it is damaged: its values are missing");
    return array_of(*chosen);
  });
}

}  // namespace gpusolve
