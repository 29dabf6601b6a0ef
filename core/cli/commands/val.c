// spvpass val: validates a module, or every .spv file in a folder, with the flags of spirv-val.
#include "core/cli/commands/plugin_flags.h"
#include "core/cli/commands/validator_flags.h"
#include "core/cli/files/mirror.h"
#include "core/host/validate/load.h"

typedef struct job {
  heap heap;
  const char* path;
  const validate_options* options;
  diag_sink* sink;
  bool is_valid;
} job;

static void validate_contents(void* data) {
  job* j = data;
  file_contents contents;
  if (!file_read(&j->heap, j->path, &contents, j->sink)) return;
  j->sink->file = j->path;
  input in;
  j->is_valid =
      load_for_target(&in, &j->heap, contents.bytes, contents.size, j->options, false, j->sink) &&
      validate_and_lift(&in.binary, j->options, j->sink);
}

static bool validate_file(cli* c, const char* path, const validate_options* options) {
  job j = {.path = path, .options = options, .sink = c->sink};
  heap_guard_reporting(&j.heap, c->sink, validate_contents, &j);
  heap_release(&j.heap);
  c->sink->file = NULL;
  return j.is_valid;
}

static bool validate_folder(cli* c, const char* folder, const validate_options* options) {
  path_vec paths = {0};
  bool is_valid = folder_list(&paths, c->arena, folder, ".spv", c->sink);
  for (uint32_t i = 0; i < paths.count; i++) is_valid &= validate_file(c, paths.items[i], options);
  if (is_valid && !paths.count) {
    diag_report(c->sink, DIAG_WARNING, (diag_place){.file = folder}, "There is no .spv file here.");
  }
  return is_valid;
}

static int run(cli* c) {
  validate_options options = validate_defaults();
  if (!cli_read_validator_flags(c, &options)) return CLI_USAGE;
  if (!cli_grammar(c, &options.grammar)) return CLI_FAILED;
  bool is_valid = c->operands.count || validate_file(c, "-", &options);
  for (uint32_t i = 0; i < c->operands.count; i++) {
    const char* path = c->operands.items[i];
    if (!(file_is_folder(path) ? validate_folder : validate_file)(c, path, &options)) {
      is_valid = false;
    }
  }
  return is_valid ? CLI_DONE : CLI_FAILED;
}

static const cli_flag flags[] = {
    {"target-env", "ENV", "Apply the rules of this environment, such as vulkan1.3.", 0},
    CLI_PLUGIN_FLAGS,
    {0},
};

const cli_command cli_val = {
    .name = "val",
    .summary = "Check that modules are valid SPIR-V.",
    .usage = "[FLAGS] [FILE | FOLDER]...",
    .details =
        "With no path, or -, it reads standard input. In a folder it checks every .spv file.",
    .flags = flags,
    .more_flags = cli_validator_flag,
    .compatible = true,
    .run = run,
};
