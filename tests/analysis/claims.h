// What the analyses claim of a module, and a check of each claim against runs in the interpreter.
#ifndef TESTS_ANALYSIS_CLAIMS_H
#define TESTS_ANALYSIS_CLAIMS_H

#include <map>

#include "tests/analysis/shader.h"

// In the order of their size.
enum Scope { kNoScope, kQuad, kSubgroup, kWorkgroup, kDraw };

struct ValueClaims {
  spvp_inst value;
  spvp_int_range ints;
  spvp_float_range floats;
  Scope uniform;
};

struct InstClaims {
  std::vector<ValueClaims> values;  // its result and its operands, as they are when it runs
  Scope flow = kNoScope;
  spvp_induction induction = {};
  // For a terminator: the loops that it may enter, and those whose back edge it is.
  std::vector<spvp_block> enters, repeats;
  spvp_inst followed_by = 0;  // a branch that post-dominates it
};

struct Claims {
  std::vector<InstClaims> of;  // by handle
  std::map<spvp_block, uint64_t> max_trips;
  std::vector<spvp_live_range> live;
};

Claims GatherClaims(TestModule& module);

struct Verdicts {
  // By analysis, how often a claim that says something was checked, and how often one was false.
  std::map<std::string, uint64_t> checked, refuted;
  uint32_t runs = 0;
  std::string first_failure;
};

void CheckClaims(TestModule& module, const Claims& claims, uint32_t runs, Verdicts& verdicts);

// Checks a module as it is, in SSA form, and after `performance`.
void CheckInEachForm(const Words& module, uint32_t runs, Verdicts& verdicts,
                     const corpus::Target& target = kVulkan);

#endif
