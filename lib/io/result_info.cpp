#include "io/result_info.hpp"

#include "io/hdf5.hpp"

namespace gpusolve {

const char* const kVersion = GPUSOLVE_VERSION;

namespace {

constexpr double kFormat = 1;
constexpr const char* kShape = "info/shape";
// Only some results have these.
constexpr const char* kPart = "info/part";
constexpr const char* kInputs = "info/inputs";
constexpr const char* kFinished = "info/finished";
constexpr hssize_t kLongestText = 256 << 20;

// Calls visit(path, member) for all that is stored, whether to write or to read it.
template <class Info, class Visit>
void each_member(Info& info, Visit visit) {
  visit("info/job", info.identity.job);
  visit("info/version", info.version);
  visit("info/device", info.timing.device);
  visit("info/exit_code", info.exit_code);
  visit("info/timing/device", info.timing.device);
  visit("info/timing/runs", info.timing.runs);
  visit("info/timing/steps", info.timing.steps);
  for (const auto& [name, phase] : kPhases)
    visit(std::string("info/timing/seconds/") + name, info.timing.*phase);
}

template <class Member>
constexpr bool kIsText = std::is_same_v<std::remove_cvref_t<Member>, std::string>;

template <class Value>
std::vector<Value> read_array(hid_t file, const std::string& path, hid_t type) {
  const hdf5::Id array(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
  const hssize_t count = H5Sget_simple_extent_npoints(hdf5::Id(H5Dget_space(array)));
  if (count < 1 || count > kLongestText) throw MachineFailure("{} has an impossible size", path);
  std::vector<Value> values(count);
  hdf5::checked(H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

}  // namespace

ResultInfo new_info(const Identity& identity, const std::string& device, long long runs) {
  ResultInfo info;
  info.identity = identity;
  info.timing.device = device;
  info.timing.runs = runs;
  return info;
}

std::vector<Variable> info_variables(const ResultInfo& info) {
  std::vector<Variable> variables = {{"info/format", {1, 1}}, {kFinished, {1, 1}}};
  if (!info.identity.part.empty()) variables.push_back(text_variable(kPart, info.identity.part));
  if (!info.identity.inputs.empty()) variables.push_back(text_variable(kInputs, info.identity.inputs));
  each_member(info, [&](const std::string& path, const auto& member) {
    if constexpr (kIsText<decltype(member)>) {
      variables.push_back(text_variable(path, member));
    } else {
      variables.push_back({path, {1, 1}});
    }
  });
  return variables;
}

void write_info(const ResultFile& file, const ResultInfo& info) {
  file.write("info/format", kFormat);
  if (!info.identity.part.empty()) file.write_text(kPart, info.identity.part);
  if (!info.identity.inputs.empty()) file.write_text(kInputs, info.identity.inputs);
  each_member(info, [&](const std::string& path, const auto& member) {
    if constexpr (kIsText<decltype(member)>) {
      file.write_text(path, member);
    } else {
      file.write(path, static_cast<double>(member));
    }
  });
  file.confirm();
  file.write(kFinished, info.finished ? 1 : 0);
  file.confirm();
}

std::vector<Variable> shape_variables(const std::vector<double>& shape, bool is_part) {
  if (is_part) return {{kShape, {2, 1}}, {kSweepShape, {std::ssize(shape), 1}}};
  return {{kShape, {std::ssize(shape), 1}}};
}

void write_shape(const ResultFile& file, const std::vector<double>& shape,
                 std::optional<long long> runs_of_part) {
  file.write(runs_of_part ? kSweepShape : kShape, shape);
  if (runs_of_part) file.write(kShape, std::vector{static_cast<double>(*runs_of_part), 1.0});
}

std::optional<ResultInfo> read_info(const std::filesystem::path& path) {
  try {
    const hdf5::FileAccess access;
    const hdf5::Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
    ResultInfo info;
    const auto read = [&](const std::string& name, auto& member) {
      if constexpr (kIsText<decltype(member)>) {
        const std::vector<char> text = read_array<char>(file, name, H5T_NATIVE_CHAR);
        member.assign(text.begin(), text.end());
      } else {
        member = read_array<double>(file, name, H5T_NATIVE_DOUBLE)[0];
      }
    };
    each_member(info, read);
    info.finished = true;
    if (H5Lexists(file, kFinished, H5P_DEFAULT) > 0) read(kFinished, info.finished);
    if (H5Lexists(file, kPart, H5P_DEFAULT) > 0) read(kPart, info.identity.part);
    if (H5Lexists(file, kInputs, H5P_DEFAULT) > 0) read(kInputs, info.identity.inputs);
    return info;
  } catch (const MachineFailure&) {
    return std::nullopt;
  }
}

}  // namespace gpusolve
