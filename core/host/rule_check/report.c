// Tells a rule's author which values refute it, and what would mend it.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/host/rule_check/check.h"
#include "core/host/rule_check/operation.h"
#include "core/host/support/text.h"
#include "core/host/support/vec.h"

const char* rule_title(arena* a, const rule_files* files, uint32_t index) {
  const spvp_rule* rules = files->set.rules;
  uint32_t first = index;
  while (first && !strcmp(rules[first - 1].name, rules[index].name)) first--;
  bool has_next =
      index + 1 < files->set.rule_count && !strcmp(rules[index + 1].name, rules[index].name);
  if (first == index && !has_next) return arena_format(a, "'%s'", rules[index].name);
  return arena_format(a, "'%s' (alternative %u)", rules[index].name, index - first + 1);
}

static void add_float(text* out, double value, uint32_t width) {
  if (isnan(value)) {
    text_add(out, "NaN");
  } else if (value == trunc(value) && fabs(value) < 1e9) {
    text_format(out, "%.1f", value);
  } else {
    text_format(out, "%.*g", width == 64 ? 17 : 9, value);
  }
}

static void add_value(text* out, const rule_finding* f, uint32_t node) {
  uint64_t bits = f->values.bits[node];
  uint32_t width = f->instance.widths[node];
  if (f->values.is_poison[node]) {
    text_add(out, "poison");
  } else if (width == 1) {
    text_add(out, bits ? "true" : "false");
  } else if (rule_node_is_float(&f->instance, node)) {
    add_float(out, arithmetic_decode(bits, width), width);
  } else if (bits >> (width - 1)) {
    text_format(out, "%" PRId64 " (0x%" PRIX64 ")", as_signed(bits, width), bits);
  } else {
    text_format(out, "%" PRIu64, bits);
  }
}

// Shows the inputs, and each operation whose type they do not decide.
static void add_inputs(text* out, const rule_files* files, const rule_finding* f) {
  const rule_instance* r = &f->instance;
  uint32_t shown_types = 0;
  for (uint32_t i = 0; i <= r->rule->pattern; i++) {
    const spvp_rule_node* n = &r->nodes[i];
    bool has_new_type = n->kind == SPVP_NODE_OPERATION && r->types[i] != r->rule->types[n->type] &&
                        !(shown_types >> n->type & 1);
    bool is_other_zero = rule_node_is_either_zero(r, i) && f->values.bits[i];
    if (n->kind != SPVP_NODE_VARIABLE && !has_new_type && !is_other_zero) continue;
    shown_types |= 1U << n->type;
    text_format(out, "\n  %s", files->sources[r->rule->first_node + i].word);
    if (r->types[i] != SPVP_RULE_BOOL) {
      text_format(out, ":%c%u", rule_node_is_float(r, i) ? 'f' : 'i', rules_width_of(r->types[i]));
    }
    text_add(out, " = ");
    add_value(out, f, i);
  }
}

static void add_outcome(text* out, const rule_finding* f) {
  text_add(out, "\n  The pattern gives ");
  add_value(out, f, f->instance.rule->pattern);
  if (f->outcome == RULE_ADDS_UNDEFINED_BEHAVIOUR) {
    text_add(out, ", but the result has undefined behaviour.");
  } else if (f->outcome == RULE_ADDS_POISON) {
    text_add(out, ", but the result is poison or undefined.");
  } else {
    text_add(out, ", but the result gives ");
    add_value(out, f, f->instance.rule->result);
    text_add(out, ".");
  }
  if (f->values.rounds_ties_away) text_add(out, " Round takes ties away from zero here.");
}

static void add_device(text* out, const rule_files* files, const rule_finding* f) {
  const rule_instance* r = &f->instance;
  if (f->values.device == DEVICE_FLUSHES) {
    text_add(out, "\n  That is on a device that flushes denormals to zero, as Vulkan allows.");
  } else if (f->values.device) {
    uint32_t node = r->rule->first_node + __builtin_ctzll(r->approximated);
    text_format(out, "\n  That is on a device whose %s is slightly %s zero, as Vulkan allows.",
                files->sources[node].word,
                f->values.device == DEVICE_UNDERSHOOTS ? "nearer to" : "further from");
  }
}

static bool holds_with(const spvp_rule_set* set, spvp_rule rule, uint32_t more_flags) {
  rule_finding f;
  rule.needs |= more_flags;
  rule_test(set, &rule, RULE_THOROUGH, &f);
  return f.outcome == RULE_HOLDS;
}

static void add_missing_flags(text* out, const spvp_rule_set* set, const spvp_rule* rule) {
  enum {
    NOT_NAN = SpvFPFastMathModeNotNaNMask,
    NOT_INF = SpvFPFastMathModeNotInfMask,
    NSZ = SpvFPFastMathModeNSZMask,
    RECIPROCAL = SpvFPFastMathModeAllowRecipMask,
    REASSOCIATES = SpvFPFastMathModeAllowReassocMask,
  };
  // The mildest come first.
  static const struct {
    uint32_t flags;
    char names[48];
  } remedies[] = {
      {NSZ, "NSZ"},
      {NOT_NAN, "NotNaN"},
      {NOT_INF, "NotInf"},
      {NOT_NAN | NSZ, "NotNaN NSZ"},
      {NOT_INF | NSZ, "NotInf NSZ"},
      {NOT_NAN | NOT_INF, "NotNaN NotInf"},
      {NOT_NAN | NOT_INF | NSZ, "NotNaN NotInf NSZ"},
      {SpvFPFastMathModeAllowContractMask, "AllowContract"},
      {RECIPROCAL, "AllowRecip"},
      {REASSOCIATES, "AllowReassoc"},
      {RECIPROCAL | REASSOCIATES, "AllowRecip AllowReassoc"},
      {SpvFPFastMathModeAllowTransformMask, "AllowTransform"},
  };
  for (size_t i = 0; i < COUNT_OF(remedies); i++) {
    if (remedies[i].flags & rule->needs || !holds_with(set, *rule, remedies[i].flags)) continue;
    text_format(out, "\n  Its fast-math flags are too few. It passes if it also needs %s.",
                remedies[i].names);
    return;
  }
}

void rule_report_refutation(heap* h, const rule_files* files, const rule_finding* f,
                            diag_sink* sink) {
  const spvp_rule* rule = f->instance.rule;
  uint32_t index = (uint32_t)(rule - files->set.rules);
  text out = {.heap = h};
  arena a = {.heap = h};
  bool is_real = f->instance.is_real && !f->instance.has_specials;
  text_format(&out, "the rule %s is refuted%s.", rule_title(&a, files, index),
              is_real ? " over the real numbers" : "");
  add_inputs(&out, files, f);
  add_outcome(&out, f);
  add_device(&out, files, f);
  if (!is_real) add_missing_flags(&out, &files->set, rule);
  diag_report(sink, DIAG_ERROR, (diag_place){files->paths[index], rule->line, 0}, "%s",
              text_string(&out));
  arena_release(&a);
  text_free(&out);
}

static void warn_of_untested(heap* h, const rule_files* files, uint32_t index, diag_sink* sink) {
  arena a = {.heap = h};
  diag_report(sink, DIAG_WARNING,
              (diag_place){files->paths[index], files->set.rules[index].line, 0},
              "the rule %s is untested, as no values were found for which it applies. Try "
              "`spvpass rules check --prove`.",
              rule_title(&a, files, index));
  arena_release(&a);
}

bool rules_check_quickly(heap* h, const rule_files* files, diag_sink* sink) {
  for (uint32_t i = 0; i < files->set.rule_count; i++) {
    rule_finding f;
    rule_test(&files->set, &files->set.rules[i], RULE_QUICK, &f);
    // A test that never met the conditions has shown nothing.
    if (f.outcome < RULE_HOLDS) rule_test(&files->set, &files->set.rules[i], RULE_THOROUGH, &f);
    if (f.outcome < RULE_HOLDS) warn_of_untested(h, files, i, sink);
    if (!rule_is_refuted(&f)) continue;
    rule_report_refutation(h, files, &f, sink);
    return false;
  }
  return true;
}
