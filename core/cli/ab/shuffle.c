// Chooses the order in which the variants take their turns on a module.
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/host/support/random.h"

void ab_shuffle(uint32_t order[AB_MAX_VARIANTS], uint32_t count, shuffler* s) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t other = random_below(&s->state, i + 1);
    if (s->is_mirrored) other = i - other;
    memmove(order + other + 1, order + other, (i - other) * sizeof *order);
    order[other] = i;
  }
}
