// spvpass run --variants: checks the flags, the variant file and every output before any work.
#include <string.h>

#include "core/cli/commands/running.h"
#include "core/cli/variants/index.h"
#include "core/cli/variants/make_variants.h"

static bool flags_are_possible(cli* c) {
  static const char* const for_one_run[] = {"print-after", "print-all", "print-changes", "html",
                                            "reproducer"};
  for (size_t i = 0; i < COUNT_OF(for_one_run); i++) {
    if (!cli_has(c, for_one_run[i])) continue;
    cli_usage_error(c,
                    "--%s does not go with --variants. Make the one variant that you want to "
                    "study, with its values in --option.",
                    for_one_run[i]);
    return false;
  }
  path_vec files = cli_values(c, "variants");
  const char *input = c->operands.items[0], *folder = cli_output(c), *problem = NULL;
  file_kind kind = file_identify(folder).kind;
  if (files.count > 1 || !*files.items[0]) {
    problem = "Name one file with --variants.";
  } else if (c->operands.count > 1 || file_is_folder(input)) {
    problem = "--variants takes one module at a time.";
  } else if (!strcmp(input, "-") && !strcmp(files.items[0], "-")) {
    problem = "Standard input cannot hold both the module and the variants.";
  } else if (!strcmp(folder, "-") || (kind != FILE_FOLDER && kind != FILE_MISSING)) {
    problem = "With --variants, -o must name a folder.";
  } else if (cli_has(c, "depfile-target") && !cli_has(c, "depfile")) {
    problem = "--depfile-target needs --depfile.";
  }
  if (problem) cli_usage_error(c, "%s", problem);
  return !problem;
}

static const spec_constants* read_module(cli* c, file_run* run) {
  const char* input = c->operands.items[0];
  if (!file_read(c->heap, input, &run->sole, c->sink)) return NULL;
  c->sink->file = input;
  const spec_constants* constants =
      spec_constants_read(c->arena, run->pipeline, run->sole, c->sink);
  c->sink->file = NULL;
  return constants;
}

// The index is made by reading the outputs back, so none may be a device or a pipe.
static bool add_output(cli* c, mirror* m, const char* name, const char* suffix) {
  const char* folder = cli_output(c);
  const char* path = arena_format(c->arena, "%s%s%s%s", folder,
                                  file_is_spelt_as_folder(folder) ? "" : "/", name, suffix);
  file_pair pair = {c->operands.items[0], path, file_identify(c->operands.items[0]),
                    file_identify(path)};
  vec_push(c->heap, &m->files, pair);
  if (pair.output_id.kind == FILE_MISSING || pair.output_id.kind == FILE_REGULAR)
    return cli_may_write(c, path);
  cli_usage_error(c, "The output '%s' exists, and is not a regular file.", path);
  return false;
}

int cli_run_variants(cli* c, const pipeline* p) {
  file_run run;
  if (!flags_are_possible(c) || !cli_read_run_flags(c, p, &run)) return CLI_USAGE;
  if (!run.workers) run.workers = os_processor_count();
  const char* file = cli_value(c, "variants");
  if (!cli_outputs_spare_modules(c, (path_vec){&file, 1, 0})) return CLI_USAGE;
  const spec_constants* constants = read_module(c, &run);
  if (!constants) return CLI_FAILED;
  shader_variant_vec variants = variant_file_read(&(reader){c->arena, c->sink}, file, constants);

  for (uint32_t i = 0; i < variants.count; i++) {
    if (!add_output(c, &run.mirror, variants.items[i].name, ".spv")) return CLI_USAGE;
  }
  // The index is an output like the modules, except that it has no extra outputs and no task.
  if (!cli_extra_outputs_are_possible(c, &run) ||
      !add_output(c, &run.mirror, VARIANT_INDEX_NAME, ""))
    return CLI_USAGE;
  text rules = {.heap = c->heap};
  int status = cli_prepare_depfile(c, &run, &rules);
  if (status != CLI_DONE) return status;
  const char* index_path = vec_pop(&run.mirror.files).output;

  bool done = make_shader_variants(&run, variants, index_path, c->heap, c->sink);
  if (done && rules.length)
    done = file_write(cli_value(c, "depfile"), rules.bytes, rules.length, c->sink);
  return done ? CLI_DONE : CLI_FAILED;
}
