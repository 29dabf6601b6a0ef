// spvpass cfg: a module's control flow, for Graphviz.
#include <string.h>

#include "core/cli/commands/cli.h"
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/debug/flow_graph.h"
#include "core/host/codec/input.h"
#include "core/host/codec/write.h"
#include "core/host/support/suggest.h"
#include "core/host/validate/validate.h"

static const cli_flag flags[] = {
    {"output", "FILE", "Write to FILE instead of standard output.", 'o'},
    {"function", "NAME", "Draw only this function, named as in the whole drawing.", 0},
    {"no-code", NULL, "Show the blocks' names without their instructions.", 0},
    CLI_PLUGIN_FLAGS,
    {0},
};

static bool choose_functions(cli* c, const ir_module* ir, word_vec* chosen) {
  const char* wanted = cli_has(c, "function") ? cli_value(c, "function") : "";
  wanted += *wanted == '%';
  suggestion nearest = {.typed = wanted, .length = strlen(wanted)};
  spvp_foreach_function (&ir->view, function) {
    if (!spvp_entry_block(&ir->view, function)) continue;
    text written = {.heap = c->heap};
    write_name_text(ir, function, &written);
    const char* name = text_string(&written) + 1;
    suggestion_offer(&nearest, name);
    if (!*wanted || !strcmp(name, wanted)) vec_push(c->heap, chosen, function);
  }
  if (chosen->count || !*wanted) return true;
  diag_error(c->sink, "The module defines no function '%s'.%s", wanted,
             suggestion_hint(&nearest, c->arena));
  return false;
}

static int run(cli* c) {
  file_contents file;
  input module;
  input_options reading = {.assembly = {.preserve_numeric_ids = true, .keep_names = true}};
  if (!cli_grammar(c, &reading.assembly.grammar) || !cli_read_sole_input(c, &file) ||
      !input_load(&module, c->heap, file.bytes, file.size, &reading, c->sink))
    return CLI_FAILED;
  validate_options rules = validate_defaults();
  ir_module* ir = validate_binary(&module.binary, &rules, c->sink);
  word_vec functions = {0};
  if (!ir || !choose_functions(c, ir, &functions)) return CLI_FAILED;
  text out = {.heap = c->heap};
  flow_graph_write(&out, ir, spvp_span_of(functions.items, functions.count),
                   !cli_has(c, "no-code"));
  const char* path = cli_has(c, "output") ? cli_value(c, "output") : "-";
  return file_write(path, out.bytes, out.length, c->sink) ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_cfg = {
    .name = "cfg",
    .summary = "Write a module's control flow as a Graphviz graph.",
    .usage = "[FLAGS] [FILE]",
    .details = "To see it: spvpass cfg shader.spv | dot -Tsvg -o shader.svg",
    .flags = flags,
    .run = run,
};
