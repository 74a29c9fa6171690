// The fields of a job. Kernels know only real components: a complex field has two, and a field of second
// order in time has twice as many, for its time derivative.
#pragma once

#include <set>

#include "job/entry.hpp"

namespace gpusolve {

constexpr int kMostComponents = 32;

// A field, or the time derivative of a field of second order.
struct Unknown {
  std::string name;
  int first;  // component
  bool complex;
  bool has_velocity = false;  // which is the next unknown
  bool is_velocity = false;

  int parts() const { return complex ? 2 : 1; }
  bool holds(int component) const { return component >= first && component < first + parts(); }
};

using Unknowns = std::vector<Unknown>;

// Thrown when a field that was taken for real meets a complex value. The job is then read again.
struct TurnsComplex {
  std::string field;
};

// The names that have a time derivative in "equations" and are not in the scope, which this adds them to.
Unknowns declare_fields(const Entry& job, const std::set<std::string>& complex, Scope& scope);

// The place of the unknown that holds a component.
int unknown_of(const Unknowns& unknowns, int component);
// The place of the field that an unknown belongs to.
inline int field_of(const Unknowns& unknowns, int unknown) {
  return unknown - (unknowns[unknown].is_velocity ? 1 : 0);
}

// Throws TurnsComplex unless the unknown can take the value.
void require_room_for(const Quantity& value, const Unknowns& unknowns, int unknown);

// The places of the unknowns that stand in an expression as the leaf `op`.
std::set<int> unknowns_in(const Quantity& value, Op op, const Unknowns& unknowns);

}  // namespace gpusolve
