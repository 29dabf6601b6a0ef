// spvpass equiv: tests whether a second module behaves as the first, with the reference
// interpreter.
#include <string.h>

#include "core/cli/commands/crash.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/commands/validator_flags.h"
#include "core/cli/system/verifier_time.h"
#include "core/host/interpret/interpret.h"
#include "core/host/support/printable.h"
#include "core/host/validate/load.h"

enum { EXIT_SAME, EXIT_DIFFERENT, EXIT_UNUSABLE, EXIT_UNDECIDED };

typedef struct loading {
  cli* c;
  const validate_options* rules;
  ir_module* modules[2];
} loading;

static void load_modules(void* data) {
  loading* l = data;
  cli* c = l->c;
  for (uint32_t i = 0; i < 2; i++) {
    file_contents contents;
    c->sink->file = NULL;
    if (!file_read(c->heap, c->operands.items[i], &contents, c->sink)) return;
    c->sink->file = c->operands.items[i];
    input in;
    if (!load_for_target(&in, c->heap, contents.bytes, contents.size, l->rules, false, c->sink)) {
      return;
    }
    l->modules[i] = validate_and_lift(&in.binary, l->rules, c->sink);
    if (!l->modules[i]) return;
  }
}

static int print_report(cli* c, const equiv_report* r) {
  static const char* const headings[] = {
      [EQUIV_SAME] = "No difference found. This is testing, not proof.",
      [EQUIV_DIFFERENT] = "Different: ",
      [EQUIV_UNDECIDED] = "Undecided: "};
  static const int statuses[] = {[EQUIV_SAME] = EXIT_SAME,
                                 [EQUIV_DIFFERENT] = EXIT_DIFFERENT,
                                 [EQUIV_UNDECIDED] = EXIT_UNDECIDED};
  char finding[PRINTABLE_GROWTH * sizeof r->text];
  printable_message(finding, sizeof finding, r->text);
  text out = {.heap = c->heap};
  text_format(&out, "%s%s\n", headings[r->verdict], finding);
  text_format(&out, "%u of %u runs agreed, %u of them bit for bit.", r->compared_runs, r->runs,
              r->identical_runs);
  if (r->nudged_runs) text_format(&out, " %u had to be nudged past a condition.", r->nudged_runs);
  text_format(&out, " The %s reached %u of the original's %u blocks.\n",
              r->nudged_runs ? "runs" : "inputs", r->reached_blocks, r->blocks);
  return cli_print(c, &out) == CLI_DONE ? statuses[r->verdict] : EXIT_UNUSABLE;
}

typedef struct blame {
  running_action* running;
  pipeline_action action;
} blame;

static void enter_definition(void* user, const grammar_detail* instruction) {
  blame* b = user;
  if (instruction)
    b->action = (pipeline_action){instruction->name, instruction->plugin, "instruction"};
  *b->running = instruction ? &b->action : NULL;
}

// A plugin that crashes or hangs as it computes a private instruction ends the program.
static void compare(const loading* l, equiv_options options, uint32_t timeout,
                    equiv_report* report) {
  blame b = {.running = crash_watch(l->c->operands.items[1])};
  options.watcher = (plugin_watcher){enter_definition, &b};
  crash_limit_time(timeout);
  double start = verifier_time_begin();
  interpret_equiv(l->modules[0], l->modules[1], &options, report);
  verifier_time_end(start);
  crash_limit_time(0);
}

static int run(cli* c) {
  validate_options rules = validate_defaults();
  equiv_options options = {0};
  uint32_t timeout = BATCH_DEFAULT_TIMEOUT;
  if (!cli_read_validator_flags(c, &rules) || !cli_timeout(c, &timeout) ||
      !cli_number(c, "seed", 0, UINT32_MAX, &options.seed) ||
      !cli_number(c, "runs", 1, UINT32_MAX, &options.runs) ||
      !cli_number(c, "subgroup-size", 4, INTERPRET_MAX_SUBGROUP, &options.subgroup_size)) {
    return CLI_USAGE;
  }
  if (options.subgroup_size & (options.subgroup_size - 1)) {
    return cli_usage_error(c, "--subgroup-size takes a power of two, not %u.",
                           options.subgroup_size);
  }
  const char* floats = cli_value(c, "float");
  options.exact_floats = floats && !strcmp(floats, "exact");
  options.fast_floats = floats && !strcmp(floats, "fast");
  if (floats && !options.exact_floats && !options.fast_floats && strcmp(floats, "relaxed")) {
    return cli_usage_error(c, "--float takes exact, relaxed or fast, not '%s'.", floats);
  }
  if (c->operands.count != 2) {
    return cli_usage_error(c, "Give two modules: the original, and the one to compare with it.");
  }
  if (!cli_grammar(c, &rules.grammar)) return EXIT_UNUSABLE;
  loading l = {.c = c, .rules = &rules};
  heap_guard_reporting(c->heap, c->sink, load_modules, &l);
  c->sink->file = NULL;
  if (!l.modules[1]) return EXIT_UNUSABLE;
  equiv_report report;
  compare(&l, options, timeout, &report);
  if (report.lacked_memory) heap_exhausted(c->heap);
  return print_report(c, &report);
}

static const cli_flag flags[] = {
    {"float", "exact|relaxed|fast", "Rounding may differ, unless this is exact.", 0},
    {"seed", "N", "Draw other inputs. The default is 0.", 0},
    {"runs", "N", "Try this many inputs for each entry point, however long they take.", 0},
    {"subgroup-size", "N", "Run subgroups of this size only, rather than of 4 to 64.", 0},
    {"timeout", "SECONDS",
     "The CPU time that plugins may take to compute private instructions. The default is 30.", 0},
    {"target-env", "ENV", "Validate both modules for this environment, such as vulkan1.3.", 0},
    CLI_PLUGIN_FLAGS,
    {0},
};

const cli_command cli_equiv = {
    .name = "equiv",
    .summary = "Test whether two modules give the same results.",
    .usage = "[FLAGS] ORIGINAL CHANGED",
    .details = "Exit 0: no difference found; 1: a difference; 2: unusable input; 3: undecided.",
    .flags = flags,
    .more_flags = cli_validator_flag,
    .gives_verdict = true,
    .run = run,
};
