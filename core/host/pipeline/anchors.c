// Finds the steps that a name under `after`, `before` or `after-each` means.
#include <string.h>

#include "core/host/pipeline/loading.h"

// A step that is left out is an anchor only if there is no other, so one can take its place.
step_vec find_anchors(loading* l, uint32_t first, const step* own, const char* side,
                      const node* name) {
  const reader* r = &l->r;
  const step_vec* steps = &l->p->steps;
  uint32_t own_end = last_position_with_followers(l->p, own);
  name = resolve_reference(l, name, first, own);
  suggestion nearest = {.typed = expect_text(r, name, "an anchor"), .length = strlen(name->text)};
  step_vec found = {0};
  for (int left_out = 0; left_out < 2 && !found.count; left_out++) {
    for (uint32_t at = first; at < steps->count; at++) {
      step* s = steps->items[at];
      if (s->kind != STEP_PASS && s->kind != STEP_INCLUDE) continue;
      if (at >= own->position && at <= own_end) continue;
      if (left_out) suggestion_offer(&nearest, s->name);
      if (!!s->left_out != left_out || strcmp(s->name, name->text) != 0) continue;
      s->draft->is_placed = true;
      vec_push(&l->p->heap, &found, s);
    }
  }
  if (found.count) return found;
  if (!strcmp(own->name, name->text)) {
    reader_fail(r, name->place, "Ordering cycle: '%s' is to run %s itself.", own->name, side);
  }
  reader_fail(r, name->place, "'%s' is to run %s '%s', which is not in the %s.%s", own->name, side,
              name->text, first ? "floating include or repeat around it" : "pipeline",
              suggestion_hint(&nearest, r->arena));
}
