// Compiles rule files into C for simplify-instructions: the rules become tables, and their
// decision tree becomes nested switches.
//
// Usage: compile_rules OUTPUT.c FILE...
#include <inttypes.h>
#include <stdio.h>

#include "core/host/rules/matcher.h"
#include "core/host/rules/rules.h"
#include "core/host/support/encoding.h"
#include "core/host/support/text.h"

typedef struct job {
  heap heap;
  diag_sink sink;
  char** arguments;
  uint32_t file_count;
} job;

static void print_diagnostic(void* user, const diagnostic* d) {
  (void)user;
  fprintf(stderr, "%s:%u:%u: %s\n", d->place.file ? d->place.file : "compile_rules", d->place.line,
          d->place.column, d->message);
}

static void write_bytes(text* out, const char* member, const uint8_t* bytes, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) text_format(out, ", .%s[%u] = %u", member, i, bytes[i]);
}

static void write_rules(text* out, const spvp_rule_set* set) {
  text_add(out, "static const spvp_rule RULES[] = {\n");
  for (const spvp_rule* r = set->rules; r < set->rules + set->rule_count; r++) {
    text_format(out,
                "  {.name = \"%s\", .line = %u, .first_node = %u, .needs = %#x, .node_count = %u, "
                ".type_count = %u, .condition_count = %u, .pattern = %u, .result = %u",
                r->name, r->line, r->first_node, r->needs, r->node_count, r->type_count,
                r->condition_count, r->pattern, r->result);
    write_bytes(out, "conditions", r->conditions, r->condition_count);
    write_bytes(out, "types", r->types, r->type_count);
    text_add(out, "},\n");
  }
  text_add(out, "};\n\n");
}

static void write_nodes(text* out, const spvp_rule_set* set) {
  text_add(out, "static const spvp_rule_node NODES[] = {\n");
  for (const spvp_rule_node* n = set->nodes; n < set->nodes + set->node_count; n++) {
    text_format(out,
                "  {.kind = %u, .type = %u, .flags = %#x, .operand_count = %u, .operation = %u, "
                ".swapped = %u, .integer = (int64_t)UINT64_C(%#" PRIx64 "), .real = %a",
                n->kind, n->type, n->flags, n->operand_count, n->operation, n->swapped,
                (uint64_t)n->integer, n->real);
    write_bytes(out, "operands", n->operands, n->operand_count);
    text_add(out, "},\n");
  }
  text_add(out, "};\n\n");
}

// A rule that regroups floats and counts uses applies only under `float: fast`, which is also when
// AllowTransform is not withheld.
static uint32_t flags_of(const spvp_rule* rule, const spvp_rule_node* nodes) {
  for (uint32_t i = 0; rule->needs & SpvFPFastMathModeAllowReassocMask && i < rule->pattern; i++) {
    if (nodes[i].flags & SPVP_NODE_ONCE) return rule->needs | SpvFPFastMathModeAllowTransformMask;
  }
  return rule->needs;
}

// NOLINTBEGIN(misc-no-recursion): no path is longer than MATCHER_MAX_DEPTH.

// The fast-math flags without which no rule in a state or below it can apply.
static uint32_t common_flags(const spvp_matcher* tree, const matcher_state* state) {
  uint32_t flags = UINT32_MAX;
  for (uint32_t at = state->first_candidate; at; at = tree->candidates[at].next) {
    const spvp_rule* rule = &tree->set.rules[tree->candidates[at].rule];
    const spvp_rule_node* nodes = tree->set.nodes + rule->first_node;
    uint32_t types = rule->types[nodes[nodes[rule->pattern].operands[0]].type];
    flags &= types & ~SPVP_RULE_FLOATS ? 0 : flags_of(rule, nodes);
  }
  for (uint32_t probe = state->first_probe; probe; probe = tree->probes[probe].next) {
    for (uint32_t i = 1; i < tree->state_count; i++) {
      if (tree->states[i].probe == probe) flags &= common_flags(tree, &tree->states[i]);
    }
  }
  return flags;
}

// The operations of the values that a path has reached, which the code names v0, v1 and so on.
typedef struct path {
  uint32_t operations[MATCHER_MAX_DEPTH];
  uint32_t depth;
} path;

static void write_state(text* out, const spvp_matcher* tree, uint32_t index, path p);

// Writes a switch over the keys of a probe from `first` to `last`, unless it has none of those.
static void write_switch(text* out, const spvp_matcher* tree, uint32_t probe, path p,
                         const char* head, uint32_t first, uint32_t last) {
  bool is_open = false;
  for (uint32_t i = 1; i < tree->state_count; i++) {
    uint32_t key = tree->states[i].key;
    if (tree->states[i].probe != probe || key < first || key > last) continue;
    if (!is_open) text_format(out, "{ spvp_inst v = v%u; (void)v; %s {\n", p.depth, head);
    is_open = true;
    text_format(out, "case %#x:\n", key);
    write_state(out, tree, i, p);
    text_add(out, "break;\n");
  }
  if (is_open) text_add(out, "}}\n");
}

static void write_probe(text* out, const spvp_matcher* tree, uint32_t index, path p) {
  const matcher_probe* probe = &tree->probes[index];
  uint32_t start = p.operations[probe->parent] > SPVP_GLSL(0) ? 2 : 0;
  if (!probe->parent && probe->operand < 2) {
    text_format(out, "{ spvp_inst v%u = s->%s;\n", p.depth, probe->operand ? "rhs" : "lhs");
  } else {
    text_format(out, "{ spvp_inst v%u = spvp_operand(m, v%u, %u);\n", p.depth, probe->parent,
                start + probe->operand);
  }
  text_format(out, "if (is_constant(m, v%u)) {\n", p.depth);
  write_state(out, tree, matcher_next_state(tree, index, MATCHER_KEY_CONSTANT), p);
  write_switch(
      out, tree, index, p,
      "for (uint64_t keys = spvp_literal_keys_(m, v); keys; keys >>= 32) switch ((uint32_t)keys)",
      MATCHER_KEY_SAME_AS_FIRST_OPERAND + 1, UINT32_MAX);
  text_add(out, "} else {\n");
  write_switch(out, tree, index, p, "switch (own_operation(m, v))", 0, MATCHER_KEY_CONSTANT - 1);
  text_add(out, "}\n");
  uint32_t same = matcher_next_state(tree, index, MATCHER_KEY_SAME_AS_FIRST_OPERAND);
  if (same && !probe->parent) text_format(out, "if (v%u == s->lhs)\n", p.depth);
  if (same && probe->parent)
    text_format(out, "if (v%u == spvp_operand(m, v%u, %u))\n", p.depth, probe->parent, start);
  write_state(out, tree, same, p);
  text_add(out, "}\n");
}

static void write_state(text* out, const spvp_matcher* tree, uint32_t index, path p) {
  if (!index) return;
  const matcher_state* state = &tree->states[index];
  uint32_t flags = common_flags(tree, state) &
                   (SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowTransformMask);
  if (flags) text_format(out, "if (!(s->options.withheld_flags & %#x)) ", flags);
  text_add(out, "{\n");
  for (uint32_t at = state->first_candidate; at; at = tree->candidates[at].next) {
    uint32_t rule = tree->candidates[at].rule;
    text_format(out, "spvp_add_candidate_(m, &s->candidates, %u);  // %s\n", rule,
                tree->set.rules[rule].name);
  }
  p.operations[p.depth++] = state->key;
  for (uint32_t at = state->first_probe; at; at = tree->probes[at].next)
    write_probe(out, tree, at, p);
  text_add(out, "}\n");
}
// NOLINTEND(misc-no-recursion)

static void write_matcher(text* out, const spvp_matcher* tree) {
  text_format(out,
              "const spvp_rule_set shipped_rules = {.rules = RULES, .nodes = NODES, "
              ".rule_count = %u, .node_count = %u};\n\n",
              tree->set.rule_count, tree->set.node_count);
  text_add(out,
           "void find_shipped_candidates(simplifier* s) {\n"
           "spvp_module* m = s->m;\nspvp_inst v0 = s->inst;\n");
  write_switch(out, tree, 0, (path){0}, "switch (s->operation)", 0, UINT32_MAX);
  text_add(out, "}\n");
}

static bool is_fit_to_ship(job* j, const spvp_rule_set* set) {
  bool is_fit = !set->private_count;
  for (uint32_t i = 0; i < set->rule_count; i++) is_fit &= !set->rules[i].is_lowering;
  if (!is_fit) diag_error(&j->sink, "the shipped rules may have no 'lower' and no 'define'");
  return is_fit;
}

static void compile(void* data) {
  job* j = data;
  arena a = {.heap = &j->heap};
  rule_text* texts = ARENA_NEW(&a, rule_text, j->file_count);
  for (uint32_t i = 0; i < j->file_count; i++) {
    const char* path = j->arguments[1 + i];
    file_contents contents;
    if (!file_read_text(&j->heap, path, RULES_MAX_BYTES, &contents, &j->sink)) return;
    texts[i] = (rule_text){path, contents.bytes, contents.size};
  }
  rule_files files;
  if (!rules_read(&a, texts, j->file_count, NULL, &j->sink, &files)) return;
  if (!is_fit_to_ship(j, &files.set)) return;
  text out = {.heap = &j->heap};
  text_add(&out,
           "// Generated by tools/compile_rules.c.\n#include \"plugins/simplify/engine.h\"\n\n");
  write_rules(&out, &files.set);
  write_nodes(&out, &files.set);
  write_matcher(&out, rules_build_matcher(&a, &files.set));
  file_write(j->arguments[0], out.bytes, out.length, &j->sink);
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fputs("Usage: compile_rules OUTPUT.c FILE...\n", stderr);
    return 2;
  }
  job j = {
      .sink.report = print_diagnostic, .arguments = argv + 1, .file_count = (uint32_t)argc - 2};
  heap_guard_reporting(&j.heap, &j.sink, compile, &j);
  heap_release(&j.heap);
  return j.sink.errors != 0;
}
