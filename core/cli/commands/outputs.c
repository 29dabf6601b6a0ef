// Keeps track of the files that a command reads and writes, and refuses an output that would
// replace an input or another output. Files are compared by identity, and never by spelling.
#include <string.h>

#include "core/cli/commands/cli.h"

typedef enum role {
  ROLE_INPUT,   // an operand, or a module in a folder
  ROLE_SOURCE,  // something that the pipeline was made from
  ROLE_OUTPUT,  // what -o leads to
  ROLE_REPORT,  // any other output
  ROLE_COUNT,
} role;

typedef struct file_use {
  const char* path;  // NULL if the file does not have this role
  const char* flag;  // the one that leads to it, as it is typed; NULL for most inputs
  bool is_stream;
} file_use;

typedef struct used_file {
  file_use as[ROLE_COUNT];
} used_file;

struct file_uses {
  hash_map places;  // from a file_key to an index of `files`, plus one
  VEC(used_file) files;
};

static bool is_written(role r) { return r == ROLE_OUTPUT || r == ROLE_REPORT; }

// A variant is no replacement for its shader, as the other variants could not be made from it.
// Nor is a linked stage, which no longer fits the other shaders that it may be used with.
static bool works_in_place(const cli* c) {
  return c->command->works_in_place && !cli_has(c, "variants") && !cli_has(c, "stages");
}

// Whether a use cannot go with the one that the file already has in the role `held`.
static bool clashes(const cli* c, const used_file* file, role held, role r, file_use use) {
  const file_use* other = &file->as[held];
  if (!is_written(held) && !is_written(r)) return false;
  if (held == r && !strcmp(other->flag, use.flag) && !strcmp(other->path, use.path)) return false;
  // Reports can follow each other in a stream.
  if (held == ROLE_REPORT && r == ROLE_REPORT) return !use.is_stream;
  if (held == ROLE_REPORT || r == ROLE_REPORT || !works_in_place(c)) return true;
  // mirror_inputs compares the modules of such a command with each other. A module that is written
  // in place may also be a fuzz donor.
  return (held == ROLE_SOURCE || r == ROLE_SOURCE) && !file->as[ROLE_INPUT].path;
}

static void report_clash(cli* c, file_use written, role r, file_use other) {
  const char* what = r == ROLE_INPUT ? "is also an input" : "the pipeline needs";
  if (other.flag) what = arena_format(c->arena, "is also given to %s", other.flag);
  const char* alias =
      strcmp(written.path, other.path) ? arena_format(c->arena, " as '%s'", other.path) : "";
  cli_usage_error(c, "%s names '%s', which %s%s. Choose another file.", written.flag, written.path,
                  what, alias);
}

static bool add_use(cli* c, file_key key, role r, file_use use) {
  if (!c->uses) {
    c->uses = ARENA_NEW(c->arena, struct file_uses, 1);
    c->uses->places.heap = c->heap;
  }
  uint32_t* place = file_key_slot(&c->uses->places, c->arena, key);
  if (!*place) {
    vec_push(c->heap, &c->uses->files, (used_file){0});
    *place = c->uses->files.count;
  }
  used_file* file = &c->uses->files.items[*place - 1];
  for (role held = 0; held < ROLE_COUNT; held++) {
    if (!file->as[held].path || !clashes(c, file, held, r, use)) continue;
    if (is_written(r) && held != ROLE_REPORT) {
      report_clash(c, use, held, file->as[held]);
    } else {
      report_clash(c, file->as[held], r, use);
    }
    return false;
  }
  file->as[r] = use;
  return true;
}

// Any number of inputs and outputs may name the same folder or device.
static bool add_file(cli* c, file_identity id, role r, file_use use) {
  return id.kind == FILE_FOLDER || id.kind == FILE_SPECIAL || add_use(c, id.file, r, use);
}

static bool add_read(cli* c, const char* path, role r) {
  return add_file(c, file_identify(path), r, (file_use){.path = path});
}

static bool add_written(cli* c, const char* path, role r, const char* flag) {
  if (!path || !*path) return true;
  int stream = file_stream_of(path);
  file_use use = {path, flag, stream >= 0};
  file_identity id = stream < 0 ? file_identify(path) : file_identify_stream(stream);
  if (stream < 0 || id.kind == FILE_REGULAR) return add_file(c, id, r, use);
  // Standard output and standard error are two streams even when they share a terminal or a pipe.
  return add_use(c, (file_key){.below = (uint64_t)stream}, r, use);
}

// Writing a report over a module is surely a mistake, even if the command does not read that
// module.
static bool spares_modules(cli* c, const char* path, const char* flag) {
  if (!path || !strcmp(path, "-") || file_identify(path).kind != FILE_REGULAR ||
      !file_is_module(path))
    return true;
  cli_usage_error(c, "%s names '%s', which is also a module's file.", flag, path);
  return false;
}

static bool add_named_inputs(cli* c) {
  // Without an operand, the commands of SPIRV-Tools read standard input.
  bool is_safe = c->operands.count || !c->command->compatible || add_read(c, "-", ROLE_INPUT);
  is_safe = is_safe && cli_outputs_spare(c, c->response_files);
  for (uint32_t i = 0; is_safe && i < c->arguments.count; i++) {
    const cli_argument* argument = &c->arguments.items[i];
    if (!argument->name && !argument->undeclared) {
      is_safe = add_read(c, argument->value, ROLE_INPUT);
    } else if ((cli_is(argument, "pipeline") || cli_is(argument, "plugin")) &&
               strpbrk(argument->value, OS_SEPARATORS ".")) {
      file_use use = {argument->value, arena_format(c->arena, "--%s", argument->name), false};
      is_safe = add_file(c, file_identify(use.path), ROLE_SOURCE, use);
    }
  }
  return is_safe;
}

bool cli_outputs_are_safe(cli* c) {
  static const char* const reports[] = {"--stats", "--html",   "--json",
                                        "--csv",   "--record", "--depfile"};
  const char* output = cli_value(c, cli_has(c, "o") ? "o" : "output");
  if (!add_named_inputs(c) || !add_written(c, output, ROLE_OUTPUT, "-o")) return false;
  if (cli_has(c, "corpus") && !spares_modules(c, output, "-o")) return false;
  // With --count, --record is a folder, which the variants may share.
  for (size_t i = 0; i < COUNT_OF(reports) && !cli_has(c, "count"); i++) {
    const char* path = cli_value(c, reports[i] + strlen("--"));
    if (!add_written(c, path, ROLE_REPORT, reports[i]) || !spares_modules(c, path, reports[i]))
      return false;
  }
  return true;
}

static bool add_all_read(cli* c, path_vec paths, role r) {
  for (uint32_t i = 0; i < paths.count; i++) {
    if (!add_read(c, paths.items[i], r)) return false;
  }
  return true;
}

bool cli_outputs_spare(cli* c, path_vec sources) { return add_all_read(c, sources, ROLE_SOURCE); }

bool cli_outputs_spare_modules(cli* c, path_vec modules) {
  return add_all_read(c, modules, ROLE_INPUT);
}

bool cli_may_write(cli* c, const char* path) { return add_written(c, path, ROLE_OUTPUT, "-o"); }

bool cli_may_write_extra(cli* c, const char* path) {
  return add_written(c, path, ROLE_REPORT, "An extra output");
}

bool cli_may_mirror(cli* c, const mirror* m) {
  // A single input and its output were already checked as part of the command line.
  for (uint32_t i = 0; m->is_folder && i < m->files.count; i++) {
    const file_pair* file = &m->files.items[i];
    if (!add_file(c, file->input_id, ROLE_INPUT, (file_use){.path = file->input}) ||
        !add_file(c, file->output_id, ROLE_OUTPUT, (file_use){file->output, "-o", false}))
      return false;
  }
  return true;
}
