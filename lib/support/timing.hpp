// Where a command's time went.
#pragma once

#include <string>
#include <utility>

namespace gpusolve {

// The phases overlap, so they need not add up to the total.
struct Timing {
  std::string device;
  long long runs = 0;
  long long steps = 0;
  double setup = 0, compile = 0, compute = 0, transfer = 0, write = 0, total = 0;
};

constexpr std::pair<const char*, double Timing::*> kPhases[] = {
    {"setup", &Timing::setup},       {"compile", &Timing::compile}, {"compute", &Timing::compute},
    {"transfer", &Timing::transfer}, {"write", &Timing::write},     {"total", &Timing::total}};

// Of work that several commands have shared.
void add_seconds(Timing& sum, const Timing& more);

std::string timing_table(const Timing& timing);
std::string timing_json(const Timing& timing);

}  // namespace gpusolve
