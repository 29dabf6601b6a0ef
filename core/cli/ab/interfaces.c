// Finds what an application would see differently in two outputs, by the rules of `preserve`.
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/host/pipeline/preserve.h"

enum { LISTED_MODULES = 8, LISTED_CHANGES = 3 };

const char* interface_kind_name(uint32_t kind) { return settings_preserve_name(1U << kind); }

void interfaces_compare(trial* first, trial* t) {
  t->changes.length = 0;
  if (!measurement_ir(&first->output) || !measurement_ir(&t->output)) return;
  reflected_change_vec changes = preserve_compare(first->output.ir, t->output.ir);
  for (uint32_t i = 0; i < changes.count; i++) {
    const reflected_change* change = &changes.items[i];
    text_add_char(&t->changes, (char)__builtin_ctz(change->kind));
    text_add_char(&t->changes, (char)change->how);
    text_append(&t->changes, change->subject, strlen(change->subject) + 1);
  }
}

bool interfaces_next(const trial* t, size_t* at, interface_change* change) {
  static const char* const hows[] = {[REFLECTED_REMOVED] = "removed",
                                     [REFLECTED_CHANGED] = "changed",
                                     [REFLECTED_ADDED] = "added"};
  if (*at == t->changes.length) return false;
  const char* bytes = t->changes.bytes + *at;
  unsigned char kind = (unsigned char)bytes[0], how = (unsigned char)bytes[1];
  *change = (interface_change){kind, how == REFLECTED_REMOVED, hows[how], bytes + 2};
  *at += 2 + strlen(change->subject) + 1;
  return true;
}

// Removals come last, as an application that provides more than a shader needs still works.
static const char* summarise(arena* a, const trial* t) {
  const char* summary = "";
  uint32_t count = 0;
  for (int removals = 0; removals < 2; removals++) {
    interface_change change;
    for (size_t at = 0; interfaces_next(t, &at, &change);) {
      if (change.is_removal != removals || count++ >= LISTED_CHANGES) continue;
      summary =
          arena_format(a, "%s%s%s %s", summary, *summary ? "; " : "", change.how, change.subject);
    }
  }
  if (count <= LISTED_CHANGES) return summary;
  return arena_format(a, "%s; and %u more", summary, count - LISTED_CHANGES);
}

void interfaces_add(interface_tally* tally, arena* a, uint32_t module, const trial* t) {
  if (!t->changes.length) return;
  bool has_kind[AB_REFLECTED_KINDS] = {0}, only_removes = true;
  interface_change change;
  for (size_t at = 0; interfaces_next(t, &at, &change);) {
    has_kind[change.kind] = true;
    only_removes &= change.is_removal;
  }
  tally->modules++;
  for (uint32_t kind = 0; kind < AB_REFLECTED_KINDS; kind++) tally->by_kind[kind] += has_kind[kind];
  ab_notes* notes = only_removes ? &tally->reduced : &tally->changed;
  if (notes->count < LISTED_MODULES) vec_push(a->heap, notes, (ab_note){module, summarise(a, t)});
}
