// The orders that the passes of a pipeline prefer, and whether its steps are in them.
#ifndef CORE_HOST_PIPELINE_PREFERENCES_H
#define CORE_HOST_PIPELINE_PREFERENCES_H

#include "core/host/pipeline/plan.h"

// A preference for one of the names that it lists, which the pipeline has a pass for.
typedef struct preference {
  const plugin_export* owner;
  const spvp_preference* declared;
  const bool* is_other;  // by binding: whether the name means that pass
} preference;

typedef VEC(preference) preference_vec;

// Two steps that should change places: `wanted_first` comes after `wanted_second`.
typedef struct missed_preference {
  const step *wanted_first, *wanted_second;  // both NULL if the preference is met
} missed_preference;

// These need a heap_guard.
preference_vec preferences_of(const pipeline* p, arena* a);
missed_preference preference_judge(const pipeline* p, const preference* wanted);
// "'loop-unroll' does better after 'ssa-rewrite'"
const char* preference_text(arena* a, const preference* wanted, missed_preference miss);

#endif
