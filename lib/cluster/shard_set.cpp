#include "cluster/shard_set.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/interrupt.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

using Faults = std::vector<std::string>;

constexpr std::size_t kMostFaultsShown = 40;

void refuse_if_any(Faults faults) {
  if (faults.empty()) return;
  if (const std::size_t count = faults.size(); count > kMostFaultsShown) {
    faults.resize(kMostFaultsShown);
    faults.push_back(fmt::format("and {} more", count - kMostFaultsShown));
  }
  throw Refusal("cannot merge:\n  {}", fmt::join(faults, "\n  "));
}

std::vector<ShardFile> read_each(const std::vector<fs::path>& paths, Faults& faults) {
  std::vector<ShardFile> files;
  for (const fs::path& path : paths) {
    stop_if_interrupted();
    const std::optional<ResultInfo> info = fs::is_regular_file(path) ? read_info(path) : std::nullopt;
    const std::optional<Shard> shard = info ? Shard::named(info->identity.part) : std::nullopt;
    if (info && shard) {
      files.push_back({path, *info, *shard});
      continue;
    }
    faults.push_back(path.string() + (info               ? " is foreign: it was not made with --shard"
                                      : fs::exists(path) ? " is damaged, or is not a result of gpusolve"
                                                         : " is missing"));
  }
  return files;
}

auto family_of(const ShardFile& file) {
  return std::tie(file.info.identity.job, file.info.identity.inputs, file.info.version, file.shard.count);
}

// The odd ones out are blamed, whichever file is named first.
ShardFile most_usual(const std::vector<ShardFile>& files) {
  std::map<decltype(family_of(files[0])), int> counts;
  for (const ShardFile& file : files) ++counts[family_of(file)];
  return *std::ranges::max_element(files, {}, [&](const ShardFile& file) { return counts[family_of(file)]; });
}

std::string foreign_to(const ShardFile& usual, const ShardFile& file) {
  if (file.info.identity.job != usual.info.identity.job)
    return "it holds another job than " + usual.path.string();
  if (file.info.identity.inputs != usual.info.identity.inputs)
    return "an input file changed between it and " + usual.path.string();
  if (file.shard.count != usual.shard.count)
    return fmt::format("it is one of {} shards, and {} one of {}", file.shard.count, usual.path.string(),
                       usual.shard.count);
  if (file.info.version != usual.info.version)
    return fmt::format("it is from gpusolve {}, and {} from {}", file.info.version, usual.path.string(),
                       usual.info.version);
  return "";
}

std::vector<ShardFile> one_of_each(std::vector<ShardFile> files, Faults& faults) {
  const ShardFile usual = most_usual(files);
  std::map<long long, ShardFile> by_number;
  for (ShardFile& file : files) {
    const std::string name = file.path.string();
    if (const std::string cause = foreign_to(usual, file); !cause.empty()) {
      faults.push_back(fmt::format("{} is foreign: {}", name, cause));
    } else if (const auto earlier = by_number.find(file.shard.number); earlier != by_number.end()) {
      faults.push_back(fmt::format("{} is repeated, in {} and {}", file.info.identity.part,
                                   earlier->second.path.string(), name));
    } else {
      if (!file.info.finished)
        faults.push_back(fmt::format("{}, {}, is unfinished; its own command continues it", name,
                                     file.info.identity.part));
      by_number.emplace(file.shard.number, std::move(file));
    }
  }
  std::vector<long long> missing;
  for (long long number = 1; number <= usual.shard.count; ++number) {
    if (!by_number.contains(number)) missing.push_back(number);
  }
  if (!missing.empty()) {
    faults.insert(faults.begin(),
                  fmt::format("shard{} {} of {} {} missing", missing.size() == 1 ? "" : "s",
                              number_list(missing), usual.shard.count, missing.size() == 1 ? "is" : "are"));
  }
  files.clear();
  for (auto& [number, file] : by_number) files.push_back(std::move(file));
  return files;
}

std::vector<Variable> with_runs(std::vector<Variable> variables, long long runs) {
  for (Variable& variable : variables) {
    if (variable.run_axis >= 0) variable.shape[variable.run_axis] = runs;
  }
  return variables;
}

}  // namespace

// The file is opened anew, since there may be more shards than a process may hold open.
void ShardFile::read(const std::string& variable, std::size_t offset, std::span<std::byte> bytes) const {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() || !read_at(file.number(), offsets.at(variable) + offset, bytes))
    throw MachineFailure("cannot read {}: {}", path.string(), system_error_text());
}

ShardSet read_shard_set(const std::vector<fs::path>& paths) {
  Faults faults;
  ShardSet set = {read_each(paths, faults), {}, {}, 0};
  if (!set.shards.empty()) set.shards = one_of_each(std::move(set.shards), faults);
  refuse_if_any(faults);
  for (const ShardFile& file : set.shards) set.runs += file.info.timing.runs;
  for (ShardFile& file : set.shards) {
    stop_if_interrupted();
    auto [variables, offsets] = read_layout(file.path);
    file.offsets = std::move(offsets);
    if (const auto shape = std::ranges::find(variables, kSweepShape, &Variable::path);
        shape != variables.end()) {
      set.sweep_shape.resize(shape->shape[0]);
      file.read(kSweepShape, 0, std::as_writable_bytes(std::span(set.sweep_shape)));
    }
    std::erase_if(variables, [](const Variable& variable) { return variable.path.starts_with("info/"); });
    if (set.variables.empty()) set.variables = with_runs(variables, set.runs);
    if (variables != with_runs(set.variables, file.shard.places_before(set.runs)))
      faults.push_back(file.path.string() + " is foreign: its variables do not fit the others'");
  }
  refuse_if_any(faults);
  return set;
}

}  // namespace gpusolve
