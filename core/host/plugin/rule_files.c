// Reads rule files for a plugin, with the private instructions that the pipeline knows.
#include "core/host/plugin/rule_files.h"

#include <string.h>

#include "core/host/grammar/private.h"
#include "core/host/plugin/state.h"
#include "core/host/plugin/target.h"
#include "core/host/rule_check/check.h"
#include "core/host/support/suggest.h"
#include "core/host/support/vec.h"

typedef struct reading {
  ir_module* ir;
  const spvp_rule_request* request;
  const spvp_rule_set* result;
} reading;

// Whether the instruction can have that many operands, all of them values.
static bool takes_values(const grammar* g, const grammar_entry* entry, uint32_t count) {
  const grammar_operand* operands = grammar_operands(g, entry);
  for (uint32_t i = 0; i < entry->operands.count; i++) {
    if (i >= count) return operands[i].quantifier != QUANTIFIER_ONE;
    if (operands[i].kind != OPERAND_ID) return false;
    if (operands[i].quantifier == QUANTIFIER_ANY) return true;
  }
  return count == entry->operands.count;
}

static const char* describe_private(const grammar* g, const grammar_entry* entry,
                                    uint32_t operand_count, spvp_private_operation* operation) {
  const grammar_detail* detail = grammar_detail_of(g, entry);
  if (detail->behavior != SPVP_BEHAVIOR_PURE && detail->behavior != SPVP_BEHAVIOR_ANCHORED) {
    return "does not depend on its operands alone, as its behaviour is neither PURE nor ANCHORED.";
  }
  if (!takes_values(g, entry, operand_count)) {
    return "is declared by its plugin with other operands. A rule needs one IdRef for each "
           "parameter.";
  }
  operation->number = entry->value;
  if (entry->capabilities.count) operation->capability = detail->capability;
  if (entry->extensions.count) operation->extension = grammar_extension_name(g, detail->extension);
  return NULL;
}

static const char* find_private(const void* data, uint32_t operand_count,
                                spvp_private_operation* operation) {
  const ir_module* ir = ((const reading*)data)->ir;
  const grammar* g = ir->grammar;
  suggestion near = {.typed = operation->name, .length = strlen(operation->name)};
  for (uint32_t table = 0; g && table < PRIVATE_TABLE_COUNT; table++) {
    bool is_set = table >= PRIVATE_FIRST_SET;
    for (uint32_t i = 0; (is_set || table == PRIVATE_OPCODES) && i < g->tables[table].count; i++) {
      const grammar_entry* entry = &g->tables[table].items[i];
      const char* name = grammar_name(g, entry) + (is_set ? 0 : strlen("Op"));
      suggestion_offer(&near, name);
      if (strcmp(name, operation->name) != 0) continue;
      if (is_set)
        operation->set = grammar_ext_set_name(g, EXT_SET_COUNT + table - PRIVATE_FIRST_SET);
      return describe_private(g, entry, operand_count, operation);
    }
  }
  arena* a = &ir->plugin_state->scratch;
  return arena_format(a, "is not an instruction of any plugin that the pipeline loads.%s",
                      suggestion_hint(&near, a));
}

static bool is_lacked(spvp_module* m, const spvp_rule_node* node) {
  bool is_written = node->kind == SPVP_NODE_OPERATION && node->operation < SPVP_PRIVATE(0) &&
                    !(node->flags & (SPVP_NODE_IS_CONSTANT | SPVP_NODE_IN_DEFINITION));
  if (!is_written) return false;
  return node->operation > SPVP_GLSL(0)
             ? target_lacks(m, SpvOpExtInst, node->operation - SPVP_GLSL(0))
             : target_lacks(m, (SpvOp)node->operation, 0);
}

static bool may_apply(const void* data, const spvp_rule* rule, const spvp_rule_node* nodes) {
  const reading* r = data;
  const spvp_value* disabled = r->request->disabled;
  for (uint32_t i = 0; disabled && i < disabled->count; i++) {
    if (!strcmp(disabled->items[i]->string, rule->name)) return false;
  }
  for (uint32_t i = rule->pattern + 1; i <= rule->result; i++) {
    bool is_introduced = nodes[i].operation != nodes[rule->pattern].operation;
    if (is_introduced && is_lacked(&r->ir->view, &nodes[i])) return false;
  }
  bool has_floats = false;
  for (uint32_t t = 0; t < rule->type_count; t++)
    has_floats |= !(rule->types[t] & ~SPVP_RULE_FLOATS);
  return !has_floats || !(rule->needs & r->request->withheld_flags);
}

static void report_for_plugin(void* user, const diagnostic* d) {
  spvp_severity severity = d->severity == DIAG_WARNING ? SPVP_WARNING : SPVP_NOTE;
  spvp_place place = {d->place.file, d->place.line, d->place.column};
  plugin_report_at(user, d->severity == DIAG_ERROR ? SPVP_ERROR : severity, &place, d->message);
}

// Whether it is the name that was typed. If not, it may be suggested in its place.
static bool is_typed(suggestion* near, const char* name) {
  if (!strcmp(near->typed, name)) return true;
  suggestion_offer(near, name);
  return false;
}

static bool names_a_rule(const reading* r, const spvp_rule_set* own, suggestion* near) {
  const spvp_rule_set* sets[] = {own, r->request->built_in};
  for (size_t k = 0; k < COUNT_OF(sets); k++) {
    for (uint32_t i = 0; sets[k] && i < sets[k]->rule_count; i++) {
      if (is_typed(near, sets[k]->rules[i].name)) return true;
    }
  }
  for (const char* const* name = r->request->other_names; name && *name; name++) {
    if (is_typed(near, *name)) return true;
  }
  return false;
}

static bool check_disabled_names(const reading* r, const spvp_rule_set* own, arena* a) {
  const spvp_value* disabled = r->request->disabled;
  for (uint32_t i = 0; disabled && i < disabled->count; i++) {
    const spvp_value* item = disabled->items[i];
    suggestion near = {.typed = item->string, .length = strlen(item->string)};
    if (names_a_rule(r, own, &near)) continue;
    plugin_report_at(&r->ir->view, SPVP_ERROR, &item->place,
                     arena_format(a, "there is no rule '%s' to disable.%s", item->string,
                                  suggestion_hint(&near, a)));
    return false;
  }
  return true;
}

static void read_guarded(void* data) {
  reading* r = data;
  arena* a = &r->ir->plugin_state->scratch;
  const spvp_value* paths = r->request->files;
  if (!paths || !paths->count) {
    check_disabled_names(r, NULL, a);
    return;
  }
  rule_text* texts = ARENA_NEW(a, rule_text, paths->count);
  for (uint32_t i = 0; i < paths->count; i++) {
    const spvp_value* file = paths->items[i];
    texts[i] = (rule_text){file->string, file->bytes ? file->bytes : "", file->size};
  }
  diag_sink sink = {.report = report_for_plugin, .user = &r->ir->view};
  rule_context context = {find_private, may_apply, r, r->request->built_in};
  rule_files* files = ARENA_NEW(a, rule_files, 1);
  if (!rules_read(a, texts, paths->count, &context, &sink, files)) return;
  if (!check_disabled_names(r, &files->set, a)) return;
  if (r->request->check && !rules_check_quickly(a->heap, files, &sink)) return;
  r->result = &rules_build_matcher(a, &files->set)->set;
}

const spvp_rule_set* plugin_read_rules(spvp_module* m, const spvp_rule_request* request) {
  reading r = {ir_of(m), request, NULL};
  return !m->failed && ir_guard(r.ir, read_guarded, &r) ? r.result : NULL;
}

void plugin_find_rules(spvp_module* m, const spvp_rule_set* set, spvp_inst inst, spvp_list* rules) {
  matcher_find_rules(m, set, inst, ir_of(m)->plugin_state->call->has_run, rules);
}
