#include "linsolve/solver.hpp"

#include <algorithm>

#include "support/console.hpp"
#include "support/errors.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

namespace linear = gs::linear;

constexpr long long kMostHistory = 1 << 21;
constexpr double kMostBudget = 1 << 14, kFastestGrowth = 8;
constexpr long long kMostBatch = 1 << 16;
// An entry of the matrix costs about this much of a step at one point of a PDE.
constexpr double kPointStepsAnEntry = 0.2;

bool is_running(const linear::Record& record) { return record.flag == linear::kRunning; }

}  // namespace

template <class T>
T* Solver::allocate(std::size_t count) {
  return reinterpret_cast<T*>(memory_.emplace_back(device_->allocate(count * sizeof(T))).get());
}

template <class Values>
auto* Solver::upload_new(const Values& values) {
  auto* memory = allocate<typename Values::value_type>(values.size());
  upload(memory, std::as_bytes(std::span(values)));
  return memory;
}

void Solver::upload(void* to, std::span<const std::byte> bytes) {
  if (!bytes.empty())
    timing_.transfer += seconds_taken([&] { device_->upload(to, bytes.data(), bytes.size()); });
}

void Solver::download(std::span<std::byte> bytes, const void* from) {
  if (!bytes.empty())
    timing_.transfer += seconds_taken([&] { device_->download(bytes.data(), from, bytes.size()); });
}

Solver::Solver(const Systems& systems, std::shared_ptr<Device> device, const SolverPace& pace, Timing& timing)
    : systems_(systems),
      device_(std::move(device)),
      pace_(pace),
      timing_(timing),
      slicing_(slicing_for(systems.matrix, device_->target())),
      scaling_(systems, slicing_) {
  const CrewPlan plan(systems, slicing_, device_->target(), systems.method, pace.blocks);
  Preparation preparation(device_, {plan.source});
  const SlicedValues sliced =
      slice_values(systems, slicing_, scaling_.of_matrix(), plan.shape.blocks == 1 && plan.chip_rows > 0);
  load(systems.method, plan, preparation);
  allocate_batch(plan, sliced.columns.size() + sliced.values.size() + sliced.piece_columns.size() +
                           sliced.piece_values.size() + sliced.diagonal.size());
  arguments_.near = {upload_new(slicing_.starts), upload_new(sliced.columns), upload_new(sliced.values)};
  arguments_.pieces = {upload_new(slicing_.piece_starts), upload_new(sliced.piece_columns),
                       upload_new(sliced.piece_values)};
  arguments_.first_pieces = upload_new(slicing_.first_pieces);
  arguments_.diagonal = upload_new(sliced.diagonal);
  arguments_.max_iterations = systems.max_iterations;
  arguments_.rows = slicing_.rows();
  arguments_.piece_count = slicing_.pieces();
  arguments_.blocks = plan.shape.blocks;
  arguments_.needs_definite = !systems.may_switch;
}

void Solver::load(Krylov method, CrewPlan plan, Preparation& preparation) {
  std::unique_ptr<Kernel> kernel = device_->load(preparation.finish(timing_.compile)[0], plan.shape);
  const int* first_slices = upload_new(plan.first_slices);
  methods_.emplace(method, Method{std::move(plan), std::move(kernel), first_slices});
}

void Solver::allocate_batch(const CrewPlan& plan, std::size_t matrix_bytes) {
  arguments_.system_cells = system_cells(systems_, slicing_);
  const std::size_t vector_bytes = slicing_.rows() * systems_.cell_bytes();
  const std::size_t system_bytes = arguments_.system_cells * systems_.cell_bytes() + 2 * vector_bytes;
  const Capacity capacity = device_->capacity();
  if (capacity.all_memory_bytes < matrix_bytes + system_bytes) {
    throw MachineFailure(
        "the matrix and its vectors need {}, and {} has {} free. Use single precision, or --device cpu",
        readable_bytes(matrix_bytes + system_bytes), device_->name(),
        readable_bytes(capacity.all_memory_bytes));
  }
  const auto fitting = static_cast<long long>(
      std::min(capacity.memory_bytes, (capacity.all_memory_bytes - matrix_bytes) / 2) / system_bytes);
  const long long wanted =
      std::max<long long>(pace_.most_batch_bytes / vector_bytes, plan.shape.groups_at_once);
  batch_ = divide_up(systems_.count(),
                     divide_up(systems_.count(), std::clamp(std::min(wanted, fitting), 1LL, kMostBatch)));
  most_budget_ = std::min<double>(kMostBudget, 1.0 * kMostHistory / batch_);
  const double entries =
      1.0 * systems_.matrix.entry_numbers() * (systems_.matrix.starts.back() + 10LL * slicing_.rows());
  first_budget_ =
      pace_.slice_seconds * capacity.point_steps_per_second / (kPointStepsAnEntry * entries * batch_);
  arguments_.records = allocate<linear::Record>(batch_);
  arguments_.rhs = rhs_ = allocate<std::byte>(batch_ * vector_bytes);
  arguments_.solutions = allocate<std::byte>(batch_ * vector_bytes);
  arguments_.vectors = allocate<std::byte>(batch_ * arguments_.system_cells * systems_.cell_bytes());
  arguments_.letters = allocate<gs::crew::Letter>(batch_ * gs::crew::letters_for(plan.shape.blocks));
  arguments_.history = allocate<double>(batch_ * static_cast<long long>(most_budget_));
}

std::vector<Solved> Solver::solve(long long first, Buffer<std::byte>& solutions,
                                  const std::function<void(double)>& watch) {
  const long long count = arguments_.systems = static_cast<int>(std::min(batch_, systems_.count() - first));
  records_.resize(count);
  for (long long n = 0; n < count; ++n) records_[n] = scaling_.new_record(first + n);
  packed_.resize(count * slicing_.rows() * systems_.cell_bytes());
  scaling_.pack_rhs(first, packed_);
  upload(rhs_, packed_);
  if (systems_.guess.columns > 0) {
    scaling_.pack_guesses(first, packed_);
    upload(arguments_.solutions, packed_);
  }
  const std::vector<gs::crew::Letter> blank(count * gs::crew::letters_for(arguments_.blocks));
  upload(arguments_.letters, std::as_bytes(std::span(blank)));

  std::vector<Solved> solved(count, {0, systems_.method, 0, 0, {0}});
  iterate(systems_.method, solved, watch);
  if (systems_.may_switch && reopens_failures()) iterate(Krylov::kBicgstab, solved, watch);

  for (long long n = 0; n < count; ++n) {
    solved[n].flag = records_[n].flag;
    solved[n].relres = scaling_.relative(first + n, records_[n].verified);
    solved[n].iter = records_[n].verified_iteration;
    solved[n].resvec[0] = records_[n].initial;
    for (double& residual : solved[n].resvec) residual = scaling_.norm(first + n, residual);
  }
  download(packed_, arguments_.solutions);
  for (const long long system : scaling_.unpack(first, packed_, solutions)) {
    solved[system - first].flag = linear::kBrokeDown;
    solved[system - first].relres = std::numeric_limits<double>::quiet_NaN();
  }
  return solved;
}

// BiCGSTAB goes on from the best that CG has found.
bool Solver::reopens_failures() {
  for (linear::Record& record : records_) {
    if (record.flag != linear::kBrokeDown) continue;
    record.flag = linear::kRunning;
    record.stage = linear::kNew;
    record.has_solution = true;
  }
  return std::ranges::any_of(records_, is_running);
}

void Solver::iterate(Krylov method, std::vector<Solved>& solved, const std::function<void(double)>& watch) {
  if (!methods_.contains(method)) {
    const CrewPlan plan(systems_, slicing_, device_->target(), method, pace_.blocks);
    Preparation preparation(device_, {plan.source});
    load(method, plan, preparation);
  }
  const Method& loaded = methods_.at(method);
  arguments_.first_slices = loaded.first_slices;
  arguments_.chip_rows = loaded.plan.chip_rows;
  arguments_.chip_steps = loaded.plan.chip_steps;
  for (std::size_t n = 0; n < records_.size(); ++n) {
    if (is_running(records_[n])) solved[n].method = method;
  }
  upload(arguments_.records, std::as_bytes(std::span(records_)));
  const auto untaken = [&](std::size_t n) {
    return records_[n].iterations + 1 - std::ssize(solved[n].resvec);
  };
  std::vector<double> history;
  for (double budget = first_budget_; std::ranges::any_of(records_, is_running);) {
    stop_if_interrupted();
    arguments_.budget = static_cast<int>(std::clamp(budget, 1.0, most_budget_));
    const double seconds = seconds_taken([&] { loaded.kernel->run(&arguments_, arguments_.systems); });
    timing_.compute += seconds;
    budget = arguments_.budget * std::min(pace_.slice_seconds / seconds, kFastestGrowth);
    download(std::as_writable_bytes(std::span(records_)), arguments_.records);
    long long longest = 0;
    for (std::size_t n = 0; n < records_.size(); ++n) longest = std::max(longest, untaken(n));
    history.resize(longest * records_.size());
    download(std::as_writable_bytes(std::span(history)), arguments_.history);
    for (std::size_t n = 0; n < records_.size(); ++n) {
      for (std::size_t at = n; untaken(n) > 0; at += records_.size()) solved[n].resvec.push_back(history[at]);
    }
    watch(share_done());
  }
}

// By the digits gained, or by the iterations spent.
double Solver::share_done() const {
  double share = 0;
  for (const linear::Record& record : records_) {
    share +=
        !is_running(record)
            ? 1
            : std::fmax(1.0 * record.iterations / systems_.max_iterations,
                        std::log(record.best / record.initial) / std::log(record.tolerated / record.initial));
  }
  return std::min(share / records_.size(), 1.0);
}

}  // namespace gpusolve
