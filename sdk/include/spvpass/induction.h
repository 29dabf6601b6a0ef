// Induction variables, which are the integers that change by the same amount on every trip of a
// loop, and the number of trips.
#ifndef SPVPASS_INDUCTION_H
#define SPVPASS_INDUCTION_H

#include <spvpass/host.h>

// The value is `phi * scale + offset`, and wraps around like all integer arithmetic. In
// `for (i = n; i < 64; i += 2) a[i * 4 + 1]`, the index has the start n, the scale 4, the offset 1
// and the stride 8.
typedef struct spvp_induction {
  spvp_inst phi;    // in the loop's header; 0 if the value is no induction variable
  spvp_inst start;  // what the phi is on the first trip
  // What each trip adds to the phi, if that is no constant; else 0. The loop does not change it.
  spvp_inst step;
  int64_t scale, offset;
  int64_t stride;  // what each trip adds to the value, if `step` is 0
} spvp_induction;

// This finds them in SSA form. It reads only a few instructions, so a pass may ask between edits
// that keep the control flow.
SPVP_INLINE spvp_induction spvp_induction_of(spvp_module* m, spvp_inst value) {
  spvp_induction induction;
  m->host->induction(m, value, &induction);
  return induction;
}

// The most times that a loop reaches a back edge once it has been entered, which is 10 for
// `for (i = 0; i < 10; i++)` and 15 for `for (i = 0; i < (n & 15); i++)`; UINT64_MAX if no bound is
// known. The header is one of spvp_get_loops. This takes the lesser of what the ranges of the
// induction variables allow and of what spvp_count_trips finds within 256 trips.
SPVP_INLINE uint64_t spvp_max_trips(spvp_module* m, spvp_block header) {
  return m->host->max_trips(m, header);
}

#endif
