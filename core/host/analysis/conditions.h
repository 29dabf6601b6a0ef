// Decides branches whose conditions are computed from constants, such as `4 < 3` or `false && x`.
#ifndef CORE_HOST_ANALYSIS_CONDITIONS_H
#define CORE_HOST_ANALYSIS_CONDITIONS_H

#include "core/host/ir/module.h"

typedef struct known_values {
  const spvp_module* code;
  // The module that holds the constants, and their handles there by those in `code`. The table is
  // NULL if the two are one module.
  const spvp_module* declarations;
  const spvp_inst* declared;
  // By handle: the specialisation constants that keep their defaults. If this is NULL, which it
  // must be for two modules, no OpSpecConstantOp is computed either.
  const bool* is_fixed;
  // Whether to compute with floats, where all devices get the same result.
  bool has_floats;
  // A phi ignores an edge for which this is false. It is not asked about the back edge of a loop.
  bool (*may_follow)(const void* data, spvp_block from, spvp_block to);
  const void* data;
} known_values;

// The only successor to which the block can go, or 0 if a short search does not show one.
spvp_block known_successor(const known_values* known, spvp_block block);

#endif
