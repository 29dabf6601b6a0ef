// spvpass rules check: tests the rules of rule files, and proves them if asked.
#include <string.h>

#include "core/cli/commands/help.h"
#include "core/cli/rules/verdicts.h"
#include "core/cli/system/temporary.h"
#include "core/host/platform/process/cleanup.h"
#include "core/host/support/encoding.h"

enum { EXIT_ALL_HOLD, EXIT_REFUTED, EXIT_UNUSABLE };
enum { MAX_EFFORT = 1000 };

static bool read_rules(cli* c, const char* const* paths, uint32_t count, rule_files* files) {
  rule_text* texts = ARENA_NEW(c->arena, rule_text, count);
  for (uint32_t i = 0; i < count; i++) {
    file_contents contents;
    if (!file_read_text(c->heap, paths[i], RULES_MAX_BYTES, &contents, c->sink)) return false;
    texts[i] = (rule_text){paths[i], contents.bytes, contents.size};
  }
  return rules_read(c->arena, texts, count, NULL, c->sink, files);
}

static bool prove(cli* c, const spvp_rule_set* set, uint32_t effort, rule_proof* proofs) {
  solver s = {c->arena, c->sink, temporary_folder(c->arena, NULL, "spvpass", c->sink), effort};
  if (!s.folder) return false;
  folder_cleanup cleanup = cleanup_start(s.folder);
  bool is_usable = rules_prove(&s, set, proofs);
  cleanup_finish(&cleanup);
  return is_usable;
}

static int run(cli* c) {
  uint32_t effort = 1;
  if (!cli_number(c, "effort", 1, MAX_EFFORT, &effort)) return CLI_USAGE;
  if (c->operands.count < 2 || strcmp(c->operands.items[0], "check")) {
    return cli_usage_error(c, "Write `spvpass rules check`, and then one or more rule files.");
  }
  bool proves = cli_has(c, "prove");
  if (cli_has(c, "effort") && !proves) return cli_usage_error(c, "--effort needs --prove.");
  rule_files files;
  if (!read_rules(c, c->operands.items + 1, c->operands.count - 1, &files)) return EXIT_UNUSABLE;
  rule_proof* proofs = ARENA_NEW(c->arena, rule_proof, files.set.rule_count);
  for (uint32_t i = 0; i < files.set.rule_count; i++) {
    rule_test(&files.set, &files.set.rules[i], RULE_THOROUGH, &proofs[i].finding);
  }
  if (proves && !prove(c, &files.set, effort, proofs)) return EXIT_UNUSABLE;
  text out = {.heap = c->heap};
  bool all_hold = verdicts_report(c->arena, &files, proofs, proves, c->sink, &out);
  if (cli_print(c, &out) != CLI_DONE) return EXIT_UNUSABLE;
  return all_hold ? EXIT_ALL_HOLD : EXIT_REFUTED;
}

static const cli_flag flags[] = {
    {"prove", NULL, "Also prove each rule with the z3 that is on PATH.", 0},
    {"effort", "N", "Let Z3 work N times as long before it gives up. The default is 1.", 0},
    {0},
};

const cli_command cli_rules = {
    .name = "rules",
    .summary = "Test or prove the rewrite rules in rule files.",
    .usage = "check [FLAGS] FILE...",
    .details = "Exit 0: all rules hold; 1: a rule is refuted; 2: a file or the solver is unusable.",
    .flags = flags,
    .gives_verdict = true,
    .run = run,
};
