// Turns findings and proofs into errors, warnings and one line for each rule.
#include "core/cli/rules/verdicts.h"

#include <string.h>

#include "core/cli/rules/shadowing.h"
#include "core/host/support/vec.h"

typedef struct reporter {
  arena* arena;
  const rule_files* files;
  diag_sink* sink;
} reporter;

// What the alternatives of one line have in common.
typedef struct verdict {
  bool is_refuted;
  uint8_t proved_widths[SMT_THEORY_COUNT], tested_widths[SMT_THEORY_COUNT];
} verdict;

static void report_at_rule(const reporter* r, diag_severity severity, uint32_t index,
                           const char* predicate) {
  diag_place place = {r->files->paths[index], r->files->set.rules[index].line, 0};
  diag_report(r->sink, severity, place, "the rule %s %s", rule_title(r->arena, r->files, index),
              predicate);
}

// Returns NULL if there is nothing to warn of.
static const char* warning_for(const reporter* r, uint32_t index, rule_outcome outcome) {
  const spvp_rule_set* set = &r->files->set;
  if (outcome == RULE_DOES_NOT_APPLY) {
    return "may never fire. No types and values were found for which its conditions are true and "
           "its constants are defined.";
  }
  if (outcome == RULE_UNCONSTRAINED) {
    return "is untested. No values were found for which it applies and its pattern is defined.";
  }
  const spvp_rule* earlier = rule_shadowed_by(set, &set->rules[index]);
  if (!earlier) return NULL;
  uint32_t other = (uint32_t)(earlier - set->rules);
  return arena_format(r->arena, "can never fire while %s, at %s:%u, matches the same code first.",
                      rule_title(r->arena, r->files, other), r->files->paths[other], earlier->line);
}

static void judge(const reporter* r, uint32_t index, const rule_proof* proof, verdict* v) {
  if (rule_is_refuted(&proof->finding)) {
    rule_report_refutation(r->arena->heap, r->files, &proof->finding, r->sink);
    v->is_refuted = true;
    return;
  }
  if (proof->is_disputed) {
    report_at_rule(r, DIAG_ERROR, index,
                   "is refuted by Z3, but spvpass computes no difference for Z3's values. That is "
                   "a bug in one of the two, so please report it.");
    v->is_refuted = true;
    return;
  }
  const char* warning = warning_for(r, index, proof->finding.outcome);
  if (warning) report_at_rule(r, DIAG_WARNING, index, warning);
  for (uint32_t t = 0; t < SMT_THEORY_COUNT; t++) {
    v->tested_widths[t] |= proof->widths[t] & ~proof->proved_widths[t];
    v->proved_widths[t] = (v->proved_widths[t] | proof->proved_widths[t]) & ~v->tested_widths[t];
  }
}

static bool has_any(const uint8_t* widths) {
  return widths[SMT_BIT_VECTORS] || widths[SMT_FLOATS] || widths[SMT_REALS];
}

// Appends, for example, " for integers of 8 and 16 bits, and for real numbers".
static void add_scope(text* out, const uint8_t* widths) {
  const struct {
    const char* name;
    uint32_t widths;
    bool has_bits;
  } kinds[] = {
      {"booleans", widths[SMT_BIT_VECTORS] & 1, false},
      {"integers", widths[SMT_BIT_VECTORS] & ~1U, true},
      {"floats", widths[SMT_FLOATS], true},
      {"real numbers", widths[SMT_REALS], false},
  };
  const char* separator = "";
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (!kinds[i].widths) continue;
    text_format(out, "%s for %s%s", separator, kinds[i].name, kinds[i].has_bits ? " of" : "");
    separator = ", and";
    for (uint32_t left = kinds[i].widths; left && kinds[i].has_bits; left &= left - 1) {
      uint32_t after = left & (left - 1);
      text_format(out, " %u%s", left - after,
                  !after                ? " bits"
                  : after & (after - 1) ? ","
                                        : " and");
    }
  }
}

static bool is_proved(const verdict* v) {
  return !v->is_refuted && has_any(v->proved_widths) && !has_any(v->tested_widths);
}

static void add_line(text* out, const char* name, const verdict* v) {
  if (v->is_refuted) {
    text_format(out, "%s: refuted\n", name);
    return;
  }
  text_format(out, "%s: ", name);
  if (has_any(v->proved_widths)) {
    text_add(out, "proved");
    add_scope(out, v->proved_widths);
  }
  if (!is_proved(v)) {
    text_add(out, has_any(v->proved_widths) ? "; only tested" : "only tested");
    add_scope(out, v->tested_widths);
  }
  text_add_char(out, '\n');
}

bool verdicts_report(arena* a, const rule_files* files, const rule_proof* proofs, bool has_proofs,
                     diag_sink* sink, text* out) {
  const reporter r = {a, files, sink};
  const spvp_rule* rules = files->set.rules;
  uint32_t count = 0, proved = 0, refuted = 0;
  for (uint32_t i = 0; i < files->set.rule_count; count++) {
    const char* name = rules[i].name;
    verdict v = {0};
    for (; i < files->set.rule_count && !strcmp(rules[i].name, name); i++) {
      judge(&r, i, &proofs[i], &v);
    }
    if (has_proofs) add_line(out, name, &v);
    proved += is_proved(&v);
    refuted += v.is_refuted;
  }
  text_format(out, "%u rule%s: ", count, count == 1 ? "" : "s");
  if (has_proofs) text_format(out, "%u proved, ", proved);
  text_format(out, "%u %s, %u refuted.\n", count - proved - refuted,
              has_proofs ? "only tested" : "passed the tests", refuted);
  return !refuted;
}
