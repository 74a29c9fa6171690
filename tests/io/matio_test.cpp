#include <matio.h>

#include "harness/command.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

void check_variable(matvar_t* variable, const std::string& path, const Result& result) {
  INFO(path);
  if (variable->class_type == MAT_C_STRUCT) {
    for (unsigned n = 0; n < Mat_VarGetNumberOfFields(variable); ++n) {
      check_variable(Mat_VarGetStructFieldByIndex(variable, n, 0),
                     path + "/" + Mat_VarGetStructFieldnames(variable)[n], result);
    }
    return;
  }
  const testing::Array& array = result[path];
  CHECK(std::vector<long long>(variable->dims, variable->dims + variable->rank) == array.shape);
  const auto values = [&](auto* first) { return Values(first, first + array.values.size()); };
  CHECK((variable->class_type == MAT_C_DOUBLE ? values(static_cast<double*>(variable->data))
         : variable->class_type == MAT_C_SINGLE
             ? values(static_cast<float*>(variable->data))
             : values(static_cast<char16_t*>(variable->data))) == array.values);
}

}  // namespace

TEST_CASE("matio reads every variable as HDF5 does") {
  const Workspace space(heat_job().with(
      {"parameters.a=[1, 2, 3]", "time.frames=2", "measure.energy=mean(u^2)", "precision=single"}));
  REQUIRE(space.shell("$G job.json").code == 0);
  const Result result(space.path("job.h5"));
  mat_t* file = Mat_Open(space.path("job.h5").c_str(), MAT_ACC_RDONLY);
  REQUIRE(file != nullptr);
  CHECK(Mat_GetVersion(file) == MAT_FT_MAT73);
  Names names;
  while (matvar_t* variable = Mat_VarReadNext(file)) {
    check_variable(variable, names.emplace_back(variable->name), result);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  CHECK(names == Names{"a", "energy", "info", "runs", "t", "t_samples", "u", "x"});
}
