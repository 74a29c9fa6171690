// What the host and the kernel of a linear solve share. A row here is a row of blocks, and residuals are
// squared.
#pragma once

#include "core/mailbox.hpp"

namespace gs::linear {

// Those of Matlab's pcg.
enum Flag { kRunning = -1, kConverged = 0, kOutOfIterations = 1, kStagnated = 3, kBrokeDown = 4 };

// A solve goes in cycles. Each iterates on a correction, from the true residual of the solution so far.
enum Stage { kNew, kIterating, kAtGoal, kAtBreakdown, kAtLimit };

// The vectors of a system. kGathered is the one that the matrix multiplies, and the only one of which a block
// reads other blocks' rows. Those from kCorrection on are the busiest, and are on the chip if they fit; the
// inverse of the diagonal follows a method's last.
enum Vector { kBest, kGathered, kCorrection, kResidual, kDirection, kImage, kShadow, kSecondImage };
constexpr int kCgVectors = kShadow, kBicgstabVectors = kSecondImage + 1;

struct Pair {
  double re, im;
};

// All that is known of a system between launches, besides its vectors.
struct Record {
  Pair shift;
  double tolerated;  // residual
  double initial, verified;
  double goal, best;  // of this cycle, by its recurrence
  Pair rho;
  double alpha, beta, curvature;  // of CG; the last is p'Ap
  double shadow_size;             // of BiCGSTAB
  long long iterations;
  long long best_iteration, verified_iteration;
  int flag, stage;
  int cycles, futile_cycles;
  unsigned meetings;
  bool has_solution;       // or else it starts as 0
  bool is_best, was_best;  // the latest iterate, and the one before
};

// Slices of rows, each stored step by step: [step][number of the entry][row of the slice].
struct Slices {
  const int* starts;  // [slice], in steps
  const void* columns;
  const void* values;
};

struct Arguments {
  Slices near;              // all but the diagonal and the long rows; columns count from the row
  Slices pieces;            // of long rows: a slice here is part of one row, and columns count from 0
  const int* first_pieces;  // [row]
  const void* diagonal;     // [row]
  const int* first_slices;  // [block]
  Record* records;
  const void* rhs;  // [system][row]
  void* solutions;
  void* vectors;  // [system][vector][row], and then a cell for each piece
  crew::Letter* letters;
  double* history;         // [iteration of this launch][system]
  long long system_cells;  // in `vectors`
  long long max_iterations;
  int rows;  // whole slices
  int piece_count;
  int systems, blocks;
  int chip_rows, chip_steps;  // that a block has room for
  int budget;                 // iterations in this launch
  bool needs_definite;        // whether CG breaks down on a matrix that shows itself indefinite
};

}  // namespace gs::linear
