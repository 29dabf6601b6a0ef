// Reads rule files for a plugin, with the private instructions that the pipeline knows.
#include "core/host/plugin/rule_files.h"

#include <string.h>

#include "core/host/grammar/private.h"
#include "core/host/plugin/state.h"
#include "core/host/rule_check/check.h"
#include "core/host/rules/matcher.h"
#include "core/host/support/suggest.h"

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
  const ir_module* ir = data;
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

static void report_for_plugin(void* user, const diagnostic* d) {
  spvp_severity severity = d->severity == DIAG_WARNING ? SPVP_WARNING : SPVP_NOTE;
  spvp_place place = {d->place.file, d->place.line, d->place.column};
  plugin_report_at(user, d->severity == DIAG_ERROR ? SPVP_ERROR : severity, &place, d->message);
}

typedef struct request {
  ir_module* ir;
  const spvp_value* paths;
  bool check;
  const spvp_matcher* result;
} request;

static void read_guarded(void* data) {
  request* r = data;
  arena* a = &r->ir->plugin_state->scratch;
  rule_text* texts = ARENA_NEW(a, rule_text, r->paths->count + 1);
  for (uint32_t i = 0; i < r->paths->count; i++) {
    const spvp_value* file = r->paths->items[i];
    texts[i] = (rule_text){file->string, file->bytes ? file->bytes : "", file->size};
  }
  diag_sink sink = {.report = report_for_plugin, .user = &r->ir->view};
  private_finder finder = {find_private, r->ir};
  rule_files* files = ARENA_NEW(a, rule_files, 1);
  if (!rules_read(a, texts, r->paths->count, &finder, &sink, files)) return;
  if (r->check && !rules_check_quickly(a->heap, files, &sink)) return;
  r->result = rules_build_matcher(a, &files->set);
}

const spvp_matcher* plugin_read_rules(spvp_module* m, const spvp_value* files, bool check) {
  request r = {ir_of(m), files, check, NULL};
  return !m->failed && ir_guard(r.ir, read_guarded, &r) ? r.result : NULL;
}
