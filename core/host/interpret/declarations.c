// Matches execution modes by their values, and varyings by their places.
#include "core/host/interpret/declarations.h"

#include <string.h>

#include "core/host/codec/write.h"
#include "core/host/interpret/describe.h"
#include "core/host/interpret/entry.h"

static const char* name_of(const program* p) { return name_of_entry(&p->ir->view, p->entry); }

// Execution modes

// Hints change nothing, and the size of a workgroup can be declared in several ways.
static bool is_ignored(SpvExecutionMode mode) {
  return mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId ||
         mode == SpvExecutionModeLocalSizeHint || mode == SpvExecutionModeLocalSizeHintId ||
         mode == SpvExecutionModeVecTypeHint;
}

// These only narrow down what a device may do.
static bool may_be_added(SpvExecutionMode mode) {
  return mode == SpvExecutionModeMaximallyReconvergesKHR ||
         mode == SpvExecutionModeSubgroupUniformControlFlowKHR ||
         mode == SpvExecutionModeContractionOff || mode == SpvExecutionModeSignedZeroInfNanPreserve;
}

// A type counts by its width, and a constant by its value.
static uint64_t digest_of_mode(const program* p, spvp_inst mode) {
  const spvp_module* m = &p->ir->view;
  uint64_t digest = 0;
  for (uint32_t i = 1; i < spvp_operand_count(m, mode); i++) {
    uint64_t word = spvp_operand(m, mode, i);
    if (spvp_is_reference(m, mode, i)) {
      word = spvp_type_of(m, word) ? p->constants.items[p->slots[word].first].bits
                                   : spvp_width(m, word);
    }
    digest = digest_mix(digest, word);
  }
  return digest;
}

static bool has_mode(const program* p, uint64_t digest) {
  const spvp_module* m = &p->ir->view;
  spvp_foreach_attachment (m, entry_function(m, p->entry), use) {
    spvp_inst mode = spvp_user(m, use);
    if (spvp_parent(m, mode) != SPVP_EXECUTION_MODES) continue;
    if (digest_of_mode(p, mode) == digest) return true;
  }
  return false;
}

static bool report_unmatched_mode(const program* p, const program* other, text* out) {
  const spvp_module* m = &p->ir->view;
  spvp_foreach_attachment (m, entry_function(m, p->entry), use) {
    spvp_inst mode = spvp_user(m, use);
    if (spvp_parent(m, mode) != SPVP_EXECUTION_MODES) continue;
    SpvExecutionMode kind = spvp_operand(m, mode, 1);
    if (is_ignored(kind) || (p->is_changed && may_be_added(kind))) continue;
    if (has_mode(other, digest_of_mode(p, mode))) continue;
    text_format(out, "The changed '%s' %s.\n  mode: ", name_of(p),
                p->is_changed ? "adds an execution mode" : "lacks or alters an execution mode");
    write_inst_text(p->ir, mode, out);
    return true;
  }
  return false;
}

static bool report_group_size(const program* original, const program* changed, text* out) {
  const uint32_t* a = original->group_size;
  const uint32_t* b = changed->group_size;
  if (!memcmp(a, b, sizeof original->group_size)) return false;
  text_format(out, "The workgroups of '%s' have another size.", name_of(original));
  text_format(out, "\n  original: %u x %u x %u\n  changed:  %u x %u x %u", a[0], a[1], a[2], b[0],
              b[1], b[2]);
  return true;
}

// Varyings

typedef enum relevance { ALWAYS, IF_INTERPOLATED, IF_OUTPUT, IF_CAPTURED } relevance;

static const struct qualifier {
  SpvDecoration decoration;
  relevance when;
} qualifiers[] = {
    {SpvDecorationPatch, ALWAYS},
    {SpvDecorationPerPrimitiveEXT, ALWAYS},
    {SpvDecorationFlat, IF_INTERPOLATED},
    {SpvDecorationNoPerspective, IF_INTERPOLATED},
    {SpvDecorationCentroid, IF_INTERPOLATED},
    {SpvDecorationSample, IF_INTERPOLATED},
    {SpvDecorationInvariant, IF_OUTPUT},
    {SpvDecorationXfbBuffer, IF_CAPTURED},
    {SpvDecorationXfbStride, IF_CAPTURED},
    {SpvDecorationOffset, IF_CAPTURED},
};

// One scalar of the interface. Each setting is 0 without its qualifier, and else 1 plus its value.
typedef struct qualified {
  struct place place;
  uint64_t key;
  uint64_t settings[COUNT_OF(qualifiers)];
} qualified;

typedef struct qualified_interface {
  VEC(qualified) scalars;
  hash_map by_key;  // Counted from 1.
} qualified_interface;

// `distance` is in bytes, from the start of the scalar's variable or member.
static void read_qualifiers(const program* p, const interface_variable* v, varying s,
                            uint64_t distance, qualified* out) {
  const spvp_module* m = &p->ir->view;
  const bool is_relevant[] = {
      [ALWAYS] = true,
      [IF_INTERPOLATED] =
          v->is_input && p->model == SpvExecutionModelFragment && format_is_float(s.format),
      [IF_OUTPUT] = !v->is_input,
      [IF_CAPTURED] = !v->is_input && entry_execution_mode(m, p->entry, SpvExecutionModeXfb)};
  for (uint32_t i = 0; i < COUNT_OF(qualifiers); i++) {
    if (!is_relevant[qualifiers[i].when]) continue;
    SpvDecoration kind = qualifiers[i].decoration;
    spvp_inst found = s.member ? spvp_member_decoration(m, v->type, s.member - 1, kind) : 0;
    if (!found) found = spvp_decoration(m, v->variable, kind);
    if (!found) continue;
    uint64_t number = qualifiers[i].when == IF_CAPTURED ? spvp_decoration_value(m, found) : 0;
    out->settings[i] = 1 + number + (kind == SpvDecorationOffset ? distance : 0);
  }
}

static void add_variable(qualified_interface* all, const program* p, const interface_variable* v) {
  uint64_t distance = 0;
  for (uint32_t i = 0; i < v->scalars.count; i++) {
    varying s = v->scalars.items[i];
    if (i && s.member != v->scalars.items[i - 1].member) distance = 0;
    uint64_t key = digest_mix(place_hash(s.place), 2 * v->stream + v->is_input);
    uint32_t* index = hash_map_slot(&all->by_key, key);
    if (!*index) {
      vec_push(all->by_key.heap, &all->scalars, (qualified){.place = s.place, .key = key});
      *index = all->scalars.count;
    }
    read_qualifiers(p, v, s, distance, &all->scalars.items[*index - 1]);
    distance += format_size(s.format);
  }
}

static qualified_interface interface_of(heap* h, const program* p) {
  qualified_interface all = {.by_key.heap = h};
  for (uint32_t i = 0; i < p->objects.count; i++) {
    if (p->objects.items[i].varyings) add_variable(&all, p, p->objects.items[i].varyings);
  }
  return all;
}

static bool report_qualifier(const program* p, const qualified* a, const qualified* b, text* out) {
  for (uint32_t i = 0; i < COUNT_OF(qualifiers); i++) {
    SpvDecoration kind = qualifiers[i].decoration;
    if (a->settings[i] == b->settings[i]) continue;
    if (kind == SpvDecorationInvariant && b->settings[i]) continue;
    const char* verb = !a->settings[i] ? "adds" : b->settings[i] ? "alters" : "lacks";
    text_format(out,
                "The changed '%s' %s the decoration %s of an input or output.\n  at: ", name_of(p),
                verb, grammar_enumerant_name(p->ir->grammar, OPERAND_Decoration, kind));
    describe_place(p, a->place, out);
    return true;
  }
  return false;
}

// A varying that only one side has is left to the runs, which show whether it matters.
static void report_varyings(const program* original, const program* changed, text* out) {
  qualified_interface a = interface_of(out->heap, original);
  qualified_interface b = interface_of(out->heap, changed);
  for (uint32_t i = 0; i < a.scalars.count; i++) {
    const qualified* wanted = &a.scalars.items[i];
    uint32_t index = hash_map_get(&b.by_key, wanted->key);
    if (index && report_qualifier(original, wanted, &b.scalars.items[index - 1], out)) return;
  }
}

void declarations_compare(const program* original, const program* changed, text* out) {
  if (original->failure || changed->failure || report_unmatched_mode(original, changed, out) ||
      report_unmatched_mode(changed, original, out) || report_group_size(original, changed, out)) {
    return;
  }
  report_varyings(original, changed, out);
}
