// Burgers' equation between walls by Crank-Nicolson: one kernel and one cuSPARSE solve for each Newton
// iteration. newton_system in ../schemes.py derives the system.
#include <stdexcept>
#include <utility>
#include <vector>

#include "case.hpp"
#include "device.cuh"
#include "tridiagonal.cuh"

namespace bench {
namespace {

struct System {
  double* lower;
  double* diagonal;
  double* upper;
  double* known;  // u + step f(u) / 2, from the start of the step
  const double* diffusion;
  double advection;
  int points;
  int size;
};

__global__ void assemble(System system, bool starts_step, const double* __restrict__ iterate,
                         double* __restrict__ right_side) {
  const int index = item_index();
  if (index >= system.size) return;
  const int point = index % system.points;
  // Without coefficients, a wall's row is one of the identity.
  const bool inside = point > 0 && point < system.points - 1;
  const double advection = inside ? system.advection : 0;
  const double diffusion = inside ? system.diffusion[index / system.points] : 0;
  const double middle = iterate[index];
  const double left = inside ? iterate[index - 1] : 0;
  const double right = inside ? iterate[index + 1] : 0;
  const double steepening = advection * (left - right);
  const double known = starts_step ? middle + steepening * middle + diffusion * (left + right - 2 * middle)
                                   : system.known[index];
  if (starts_step) system.known[index] = known;
  system.lower[index] = -advection * middle - diffusion;
  system.diagonal[index] = 1 - steepening + 2 * diffusion;
  system.upper[index] = advection * middle - diffusion;
  right_side[index] = known - steepening * middle;
}

class NewtonCusparse {
 public:
  explicit NewtonCusparse(const Case& input)
      : u_(input.in_every_run("initial")),
        spare_(u_.size()),
        known_(u_.size()),
        diffusion_(input.array("diffusion")),
        systems_(input, graph_.stream(), u_.get()) {
    const System system{.lower = systems_.lower.get(),
                        .diagonal = systems_.diagonal.get(),
                        .upper = systems_.upper.get(),
                        .known = known_.get(),
                        .diffusion = diffusion_.get(),
                        .advection = input.number("advection"),
                        .points = input.count("points"),
                        .size = u_.size()};
    const int iterations = input.count("iterations");
    double* iterate = u_.get();
    double* next = spare_.get();
    graph_.record(input.count("chunk_steps"), [&] {
      for (int iteration = 0; iteration < iterations; ++iteration) {
        launch(assemble, thread_per_item(system.size), graph_.stream(), system, iteration == 0, iterate,
               next);
        systems_.queue_solve(next);
        std::swap(iterate, next);
      }
    });
    if (iterate != u_.get()) throw std::runtime_error("a chunk must hold an even number of solves");
  }

  void advance(int chunks) { graph_.replay(chunks); }
  std::vector<double> fields() const { return u_.download(); }

 private:
  DeviceArray<double> u_;
  DeviceArray<double> spare_;
  DeviceArray<double> known_;
  DeviceArray<double> diffusion_;
  StepGraph graph_;
  TridiagonalSystems systems_;
};

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer<bench::NewtonCusparse>); }
