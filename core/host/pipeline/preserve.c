// A fact is a digest of what an application can reflect about one thing, with no id or handle in
// it. So a pass may replace a variable or a type by an equal one, and may add what it likes.
#include "core/host/pipeline/preserve.h"

#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/ir/transaction.h"
#include "core/host/pipeline/settings.h"
#include "core/host/support/digest.h"
#include "core/host/support/hash_map.h"

typedef struct fact {
  uint64_t digest;
  uint32_t kind;      // SPVP_PRESERVE_*
  spvp_inst subject;  // what it is about
  bool is_shared;     // one instruction may stand for several that have it
} fact;

typedef VEC(fact) fact_vec;

struct preserved {
  ir_module* ir;
  uint32_t kinds;
  fact_vec facts;
  hash_map specialisable;  // the array types whose lengths were specialisation constants
  uint8_t* watched;        // by handle: the facts' subjects and what their types hold
  uint32_t watched_count;
  bool is_touched;
};

// Of a module-level instruction: without and with the decorations that lay out memory.
typedef struct digests {
  uint64_t shape, layout;
} digests;

typedef struct survey {
  preserved* record;
  const spvp_module* m;
  digests* of;  // by handle
  fact_vec facts;
} survey;

static const SpvDecoration shape_decorations[] = {SpvDecorationBlock,
                                                  SpvDecorationBufferBlock,
                                                  SpvDecorationDescriptorSet,
                                                  SpvDecorationBinding,
                                                  SpvDecorationInputAttachmentIndex,
                                                  SpvDecorationSpecId,
                                                  SpvDecorationBuiltIn,
                                                  SpvDecorationLocation,
                                                  SpvDecorationComponent,
                                                  SpvDecorationIndex,
                                                  SpvDecorationFlat,
                                                  SpvDecorationNoPerspective,
                                                  SpvDecorationCentroid,
                                                  SpvDecorationSample,
                                                  SpvDecorationPatch,
                                                  SpvDecorationPerPrimitiveEXT,
                                                  SpvDecorationPerVertexKHR,
                                                  SpvDecorationStream,
                                                  SpvDecorationXfbBuffer,
                                                  SpvDecorationXfbStride};
static const SpvDecoration layout_decorations[] = {SpvDecorationOffset, SpvDecorationArrayStride,
                                                   SpvDecorationMatrixStride,
                                                   SpvDecorationRowMajor};

static bool is_among(SpvDecoration kind, const SpvDecoration* kinds, size_t count) {
  while (count && kinds[count - 1] != kind) count--;
  return count != 0;
}

// Sums, so that their order does not matter, and counts a repeated one once.
static void digest_decorations(survey* s) {
  hash_map seen = {.heap = s->record->ir->heap};
  spvp_foreach_in (s->m, SPVP_DECORATIONS, decoration) {
    SpvDecoration kind = spvp_decoration_kind(s->m, decoration);
    bool is_shape = is_among(kind, shape_decorations, COUNT_OF(shape_decorations));
    if (!is_shape && !is_among(kind, layout_decorations, COUNT_OF(layout_decorations))) continue;
    spvp_inst target = spvp_operand(s->m, decoration, 0);
    uint64_t digest =
        digest_mix(digest_mix(digest_mix(1, kind), spvp_decoration_member(s->m, decoration)),
                   spvp_decoration_value(s->m, decoration));
    if ((*hash_map_slot(&seen, digest_mix(digest, target)))++) continue;
    *(is_shape ? &s->of[target].shape : &s->of[target].layout) += digest;
  }
  hash_map_free(&seen);
}

static bool is_variable(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpVariable || spvp_opcode(m, inst) == SpvOpUntypedVariableKHR;
}

static bool is_address(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypePointer &&
         spvp_operand(m, type, 0) == SpvStorageClassPhysicalStorageBuffer;
}

// How many leading operands describe it. An initialiser does not, nor a length that specialisation
// may settle, nor what an address points to, which may be the struct that holds it.
static uint32_t described_operands(const survey* s, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(s->m, inst);
  if (opcode == SpvOpUntypedVariableKHR) return 2;
  bool is_open_array = opcode == SpvOpTypeArray && hash_map_get(&s->record->specialisable, inst);
  if (opcode == SpvOpVariable || is_open_array || is_address(s->m, inst)) return 1;
  return spvp_operand_count(s->m, inst);
}

static void fold_in(digests* d, digests part) {
  *d = (digests){digest_mix(d->shape, part.shape), digest_mix(d->layout, part.layout)};
}

static void digest_global(survey* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  digests d = s->of[inst];
  fold_in(&d, (digests){spvp_opcode(m, inst), spvp_opcode(m, inst)});
  fold_in(&d, s->of[spvp_type_of(m, inst)]);
  for (uint32_t i = 0, count = described_operands(s, inst); i < count; i++) {
    uint32_t word = spvp_operand(m, inst, i);
    // An address may be used before it is declared, so its own digest may not be ready.
    bool is_literal = !spvp_is_reference(m, inst, i);
    fold_in(&d, is_literal            ? (digests){word, word}
                : is_address(m, word) ? (digests){1, 1}
                                      : s->of[word]);
  }
  s->of[inst] = d;
}

static void add_fact(survey* s, uint32_t kind, spvp_inst subject, uint64_t digest, bool is_shared) {
  if (!(s->record->kinds & kind)) return;
  vec_push(s->record->ir->heap, &s->facts,
           (fact){digest_mix(digest, kind), kind, subject, is_shared});
}

// The struct in a variable, under any arrays of descriptors.
static spvp_type block_of(const spvp_module* m, spvp_inst variable) {
  spvp_type type = spvp_opcode(m, variable) == SpvOpVariable ? spvp_pointee_of(m, variable)
                                                             : spvp_operand(m, variable, 1);
  // A pass may have left an array that holds itself, so the depth is bounded.
  for (int depth = 0; depth < 64; depth++) {
    SpvOp opcode = spvp_opcode(m, type);
    if (opcode != SpvOpTypeArray && opcode != SpvOpTypeRuntimeArray) break;
    type = spvp_operand(m, type, 0);
  }
  return spvp_opcode(m, type) == SpvOpTypeStruct ? type : 0;
}

static bool is_stage_io(const spvp_module* m, spvp_inst variable) {
  uint32_t storage = spvp_operand(m, variable, 0);
  return is_variable(m, variable) &&
         (storage == SpvStorageClassInput || storage == SpvStorageClassOutput);
}

static void add_variable_facts(survey* s, spvp_inst variable) {
  const spvp_module* m = s->m;
  if (is_stage_io(m, variable)) return;
  uint64_t shape = s->of[variable].shape;
  if (spvp_decoration(m, variable, SpvDecorationBinding) ||
      spvp_decoration(m, variable, SpvDecorationDescriptorSet)) {
    add_fact(s, SPVP_PRESERVE_BINDINGS, variable, shape, false);
  }
  if (spvp_decoration(m, variable, SpvDecorationLocation) ||
      spvp_decoration(m, variable, SpvDecorationBuiltIn)) {
    add_fact(s, SPVP_PRESERVE_INTERFACE, variable, shape, false);
  }
  spvp_type block = block_of(m, variable);
  if (spvp_decoration(m, block, SpvDecorationBlock) ||
      spvp_decoration(m, block, SpvDecorationBufferBlock)) {
    add_fact(s, SPVP_PRESERVE_LAYOUT, variable, s->of[block].layout, false);
  }
}

static void add_entry_point_facts(survey* s, spvp_inst entry) {
  uint64_t digest = spvp_operand(s->m, entry, 0);
  for (const char* name = spvp_string(s->m, entry, 2); *name; name++)
    digest = digest_mix(digest, (uint8_t)*name);
  add_fact(s, SPVP_PRESERVE_INTERFACE, entry, digest, false);
  spvp_foreach_reference (s->m, entry, i) {
    spvp_inst variable = spvp_operand(s->m, entry, i);
    if (!is_stage_io(s->m, variable)) continue;
    add_fact(s, SPVP_PRESERVE_INTERFACE, variable,
             digest_mix(digest_mix(digest, s->of[variable].shape), s->of[variable].layout), true);
  }
}

static fact_vec gather_facts(preserved* record) {
  const spvp_module* m = &record->ir->view;
  survey s = {record, m, heap_zeroed(record->ir->heap, m->handle_bound, sizeof(digests)), {0}};
  digest_decorations(&s);
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_is(m, inst, SPVP_TYPE | SPVP_CONSTANT | SPVP_SPEC_CONSTANT) || is_variable(m, inst))
      digest_global(&s, inst);
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_variable(m, inst)) add_variable_facts(&s, inst);
    if (is_address(m, inst))
      add_fact(&s, SPVP_PRESERVE_LAYOUT, inst, ~s.of[spvp_pointee(m, inst)].layout, true);
    if (spvp_decoration(m, inst, SpvDecorationSpecId)) {
      add_fact(&s, SPVP_PRESERVE_SPEC_CONSTANTS, inst, s.of[inst].shape, false);
    }
  }
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) add_entry_point_facts(&s, entry);
  heap_free(record->ir->heap, s.of);
  return s.facts;
}

bool preserve_protects(void* record, spvp_inst inst) {
  const preserved* r = record;
  return inst < r->watched_count && r->watched[inst];
}

// An address is watched only if a variable leads to it.
static void watch_subjects(preserved* record) {
  const spvp_module* m = &record->ir->view;
  heap* h = record->ir->heap;
  heap_free(h, record->watched);
  record->watched = heap_zeroed(h, m->handle_bound, 1);
  record->watched_count = m->handle_bound;
  word_vec pending = {0};
  for (uint32_t i = 0; i < record->facts.count; i++) {
    if (!is_address(m, record->facts.items[i].subject))
      vec_push(h, &pending, record->facts.items[i].subject);
  }
  while (pending.count) {
    spvp_inst inst = vec_pop(&pending);
    if (!inst || record->watched[inst]) continue;
    record->watched[inst] = true;
    vec_push(h, &pending, spvp_type_of(m, inst));
    spvp_foreach_reference (m, inst, i) {
      spvp_inst part = spvp_operand(m, inst, i);
      bool is_length = spvp_is(m, inst, SPVP_TYPE) && spvp_is(m, part, SPVP_CONSTANT);
      if (is_length || spvp_is(m, part, SPVP_TYPE)) vec_push(h, &pending, part);
    }
  }
  vec_free(h, &pending);
}

// The decorations by which an application finds something.
static const struct {
  SpvDecoration kind;
  const char* label;
} labels[] = {{SpvDecorationDescriptorSet, "set"},
              {SpvDecorationBinding, "binding"},
              {SpvDecorationLocation, "location"},
              {SpvDecorationSpecId, "SpecId"}};

static void describe_subject(const preserved* record, const fact* f, text* out) {
  const spvp_module* m = &record->ir->view;
  if (spvp_parent(m, f->subject) == SPVP_ENTRY_POINTS) {
    text_format(out, "the entry point \"%s\"", spvp_string(m, f->subject, 2));
    return;
  }
  if (f->kind == SPVP_PRESERVE_LAYOUT) text_add(out, "the block of ");
  write_name_text(record->ir, f->subject, out);
  bool any = false;
  for (size_t i = 0; i < COUNT_OF(labels); i++) {
    spvp_inst decoration = spvp_decoration(m, f->subject, labels[i].kind);
    if (!decoration) continue;
    text_format(out, "%s%s %u", any ? ", " : " (", labels[i].label,
                spvp_decoration_value(m, decoration));
    any = true;
  }
  if (any) text_add_char(out, ')');
}

preserved* preserve_record(ir_module* ir, uint32_t kinds) {
  const spvp_module* m = &ir->view;
  preserved* record = heap_zeroed(ir->heap, 1, sizeof *record);
  *record = (preserved){.ir = ir, .kinds = kinds, .specialisable = {.heap = ir->heap}};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeArray &&
        spvp_is(m, spvp_operand(m, inst, 1), SPVP_SPEC_CONSTANT)) {
      *hash_map_slot(&record->specialisable, inst) = true;
    }
  }
  record->facts = gather_facts(record);
  watch_subjects(record);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < record->facts.count; i++) {
    fact f = record->facts.items[i];
    if (record->watched[f.subject]) record->facts.items[kept++] = f;
  }
  record->facts.count = kept;
  return record;
}

uint64_t preserve_digest(ir_module* ir) {
  preserved record = {.ir = ir, .kinds = UINT32_MAX, .specialisable = {.heap = ir->heap}};
  fact_vec facts = gather_facts(&record);
  uint64_t digest = 0;
  for (uint32_t i = 0; i < facts.count; i++) digest += facts.items[i].digest;
  vec_free(ir->heap, &facts);
  return digest;
}

// One of two modules that are compared.
typedef struct compared {
  preserved record;
  hash_map digests;
  hash_map changed_places;  // those of the facts that the other module lacks
} compared;

// A digest of where an application finds the subject of a fact, whatever its type is.
static uint64_t place_of(const spvp_module* m, const fact* f) {
  // An address has no place, so the name or else the length of its struct has to stand for one.
  if (is_address(m, f->subject)) {
    spvp_type pointee = spvp_pointee(m, f->subject);
    const char* name = spvp_name(m, pointee);
    return name ? digest_string(0, name)
                : digest_mix(spvp_opcode(m, pointee), spvp_operand_count(m, pointee));
  }
  uint64_t place = digest_mix(f->kind, spvp_operand(m, f->subject, 0) * is_variable(m, f->subject));
  for (size_t i = 0; i < COUNT_OF(labels); i++)
    place = digest_mix(place, spvp_decorated_value(m, f->subject, labels[i].kind, UINT32_MAX));
  return digest_mix(place, spvp_decorated_value(m, f->subject, SpvDecorationBuiltIn, UINT32_MAX));
}

static compared open_compared(ir_module* ir) {
  compared c = {{.ir = ir, .kinds = UINT32_MAX, .specialisable.heap = ir->heap},
                .digests.heap = ir->heap,
                .changed_places.heap = ir->heap};
  c.record.facts = gather_facts(&c.record);
  for (uint32_t i = 0; i < c.record.facts.count; i++)
    *hash_map_slot(&c.digests, c.record.facts.items[i].digest) = true;
  return c;
}

static void drop_shared_facts(compared* own, const compared* other) {
  fact_vec* facts = &own->record.facts;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < facts->count; i++) {
    fact f = facts->items[i];
    if (hash_map_get(&other->digests, f.digest)) continue;
    facts->items[kept++] = f;
    *hash_map_slot(&own->changed_places, place_of(&own->record.ir->view, &f)) = true;
  }
  facts->count = kept;
}

// The layout of a buffer comes and goes with its binding, which is a fact of its own. Types of
// address come and go with the access chains that need them.
static bool is_worth_listing(const spvp_module* m, const fact* f, bool is_in_both) {
  if (f->kind != SPVP_PRESERVE_LAYOUT) return true;
  if (is_address(m, f->subject))
    return is_in_both && spvp_opcode(m, spvp_pointee(m, f->subject)) == SpvOpTypeStruct;
  return is_in_both || !spvp_decoration(m, f->subject, SpvDecorationBinding);
}

// Front ends often leave a built-in variable without a name.
static void add_built_in(const ir_module* ir, spvp_inst subject, text* out) {
  spvp_inst decoration = spvp_decoration(&ir->view, subject, SpvDecorationBuiltIn);
  if (!decoration) return;
  uint32_t built_in = spvp_decoration_value(&ir->view, decoration);
  text_format(out, " (built-in %s)",
              grammar_enumerant_name(ir->grammar, OPERAND_BuiltIn, built_in));
}

reflected_change_vec preserve_compare(ir_module* before, ir_module* after) {
  compared sides[] = {open_compared(before), open_compared(after)};
  for (int side = 0; side < 2; side++) drop_shared_facts(&sides[side], &sides[!side]);
  reflected_change_vec changes = {0};
  for (int side = 0; side < 2; side++) {
    const preserved* own = &sides[side].record;
    for (uint32_t i = 0; i < own->facts.count; i++) {
      const fact* f = &own->facts.items[i];
      bool is_in_both = hash_map_get(&sides[!side].changed_places, place_of(&own->ir->view, f));
      if (is_in_both && side) continue;
      if (!is_worth_listing(&own->ir->view, f, is_in_both)) continue;
      text subject = {.heap = before->heap};
      describe_subject(own, f, &subject);
      add_built_in(own->ir, f->subject, &subject);
      reflected_change change = {f->kind, side ? REFLECTED_ADDED : REFLECTED_REMOVED,
                                 text_string(&subject)};
      if (is_in_both) change.how = REFLECTED_CHANGED;
      vec_push(before->heap, &changes, change);
    }
  }
  return changes;
}

static void note_touch(void* data, spvp_inst inst, ir_touch how, spvp_inst left) {
  preserved* record = data;
  const spvp_module* m = &record->ir->view;
  bool is_decoration = left == SPVP_DECORATIONS || spvp_parent(m, inst) == SPVP_DECORATIONS;
  // An edited decoration may have had another target.
  record->is_touched |=
      is_decoration ? how == IR_TOUCH_EDITED || preserve_protects(record, spvp_operand(m, inst, 0))
                    : preserve_protects(record, inst);
}

// Finds each recorded fact among the present ones, and follows its subject. Returns one that is
// lost, or NULL.
static const fact* match_facts(preserved* record, const fact_vec* present) {
  if (!present->items) return record->facts.count ? record->facts.items : NULL;
  heap* h = record->ir->heap;
  hash_map first = {.heap = h};  // by digest, an index plus one; `next` chains equal ones
  uint32_t* next = heap_zeroed(h, (size_t)present->count + record->facts.count, sizeof *next);
  spvp_inst* subjects = next + present->count;
  for (uint32_t i = present->count; i--;) {
    uint32_t* slot = hash_map_slot(&first, present->items[i].digest);
    next[i] = *slot;
    *slot = i + 1;
  }
  const fact* lost = NULL;
  for (uint32_t i = 0; i < record->facts.count && !lost; i++) {
    const fact* f = &record->facts.items[i];
    uint32_t* slot = hash_map_slot(&first, f->digest);
    if (!*slot) {
      lost = f;
      break;
    }
    subjects[i] = present->items[*slot - 1].subject;
    if (!f->is_shared || next[*slot - 1]) *slot = next[*slot - 1];
  }
  for (uint32_t i = 0; i < record->facts.count && !lost; i++)
    record->facts.items[i].subject = subjects[i];
  hash_map_free(&first);
  heap_free(h, next);
  return lost;
}

bool preserve_check(preserved* record, const char* culprit, diag_sink* sink) {
  record->is_touched = record->ir->checked;
  ir_visit_touched(record->ir, note_touch, record);
  if (!record->is_touched) return true;
  fact_vec present = gather_facts(record);
  const fact* lost = match_facts(record, &present);
  vec_free(record->ir->heap, &present);
  if (!lost) {
    watch_subjects(record);
    return true;
  }
  const char* fate = spvp_is_removed(&record->ir->view, lost->subject) ? "removed" : "altered";
  ir_abort(record->ir);
  text subject = {.heap = record->ir->heap};
  describe_subject(record, lost, &subject);
  diag_error(sink,
             "The %s %s %s, which `preserve: %s` protects.\n"
             "  Leave the pass out, or have it ask spvp_is_preserved.",
             culprit, fate, text_string(&subject), settings_preserve_name(lost->kind));
  text_free(&subject);
  return false;
}
