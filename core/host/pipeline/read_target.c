// Turns what a pipeline's files say under `target` into what its passes read.
#include <string.h>

#include "core/host/pipeline/loading.h"

static void offer_names(suggestion* nearest, const grammar* g, grammar_table table) {
  for (uint32_t i = 0; i < table.count; i++)
    suggestion_offer(nearest, grammar_name(g, &table.entries[i]));
}

static uint64_t instruction_named(const reader* r, const grammar* g, const node* name) {
  size_t length = strlen(name->text);
  const grammar_entry* found = grammar_opcode_named(g, name->text, length);
  if (found) return target_instruction_key((SpvOp)found->value, 0);
  found = grammar_ext_inst_named(g, EXT_SET_GLSL_STD_450, name->text, length);
  if (found) return target_instruction_key(SpvOpExtInst, found->value);
  suggestion nearest = {.typed = name->text, .length = length};
  const char* with_prefix = arena_format(r->arena, "Op%s", name->text);
  if (grammar_opcode_named(g, with_prefix, length + 2)) {
    nearest.best = with_prefix;
  } else {
    offer_names(&nearest, g, grammar_opcodes(g));
    offer_names(&nearest, g, grammar_ext_insts(g, EXT_SET_GLSL_STD_450));
  }
  reader_fail(r, name->place,
              "Unknown instruction '%s'.%s\n  `lacks` takes opcodes, such as OpFSub, and names "
              "from GLSL.std.450, such as Pow.",
              name->text, suggestion_hint(&nearest, r->arena));
}

static void resolve_lacks(loading* l, target_description* t) {
  const pipeline_settings* s = &l->p->settings;
  t->lacked_numbers.heap = &l->p->heap;
  for (uint32_t i = 0; i < s->lacks.count; i++) {
    uint64_t key = instruction_named(&l->r, l->p->plugins.grammar, s->lacks.items[i]);
    if (hash_map_get(&t->lacked_numbers, key)) continue;
    vec_push(&l->p->heap, &t->lacked, s->lacks.items[i]->text);
    *hash_map_slot(&t->lacked_numbers, key) = t->lacked.count;
  }
}

// The keys that won in all the files, as if one file had them. NULL if there are none.
static const node* merged_target(const reader* r, const pipeline_settings* s) {
  uint32_t count = s->stated_target.count + (s->lacks.count != 0);
  if (!count) return NULL;
  node *map = ARENA_NEW(r->arena, node, 1), *lacks = ARENA_NEW(r->arena, node, 1);
  const node** items = ARENA_RAW(r->arena, const node*, 2 * (size_t)count);
  *map = (node){.kind = NODE_MAP, .text = "", .count = count, .items = items};
  *lacks = (node){.kind = NODE_LIST, .text = "", .count = s->lacks.count, .items = s->lacks.items};
  for (uint32_t i = 0; i < count; i++) {
    const stated* entry = i < s->stated_target.count ? &s->stated_target.items[i] : NULL;
    *items++ = node_scalar(r, entry ? entry->key : "lacks");
    *items++ = entry ? entry->value : lacks;
  }
  return map;
}

void target_resolve(loading* l) {
  target_description* t = &l->p->target;
  pipeline_settings* s = &l->p->settings;
  const environment* env = s->validate.env;
  t->view.environment = env ? env->name : "";
  t->view.api_version = env ? env->family_version : 0;
  t->view.spirv_version = env ? env->spirv_version : 0;
  s->target = merged_target(&l->r, s);
  if (!s->target) return;
  t->view.subgroup_size = format_expect_number(&l->r, s->target, MAP_TARGET, "subgroup-size", 0);
  t->view.registers = format_expect_number(&l->r, s->target, MAP_TARGET, "registers", 0);
  t->keys = *value_read_untyped(l->r.arena, s->target, "");
  resolve_lacks(l, t);
}
