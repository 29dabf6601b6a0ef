// Parses a subcommand's arguments by its flag table.
#include <stdlib.h>
#include <string.h>

#include "core/cli/batch/batch.h"
#include "core/cli/commands/cli.h"
#include "core/cli/commands/help.h"
#include "core/cli/commands/response_files.h"
#include "core/host/support/suggest.h"

int cli_usage_error(cli* c, const char* format, ...) {
  text message = {.heap = c->heap};
  va_list list;
  va_start(list, format);
  text_vformat(&message, format, list);
  va_end(list);
  diag_report(c->sink, DIAG_ERROR, (diag_place){.file = "spvpass"},
              "%s\n  See `spvpass %s --help`.", text_string(&message), c->command->name);
  return CLI_USAGE;
}

// Finds the flag that `word` spells, and the value attached to it: --key=value, -k=value or
// -kvalue.
static bool find_flag(const cli* c, const char* word, cli_flag* flag, const char** value) {
  bool is_long = word[1] == '-';
  size_t length = is_long ? strcspn(word + 2, "=") : 1;
  const char* name = word + 1 + is_long;
  const char* rest = name + length;
  *value = *rest ? rest + (*rest == '=') : NULL;
  for (uint32_t i = 0; cli_flag_at(c->command, i, flag); i++) {
    if (!is_long && *rest && !flag->argument) continue;
    if (!is_long && flag->letter == *name) return true;
    if (!strncmp(flag->name, name, length) && !flag->name[length]) return true;
  }
  return false;
}

static int report_unknown(cli* c, const char* word) {
  const char* name = word + strspn(word, "-");
  suggestion nearest = {.typed = name, .length = strcspn(name, "=")};
  cli_flag flag;
  for (uint32_t i = 0; cli_flag_at(c->command, i, &flag); i++) {
    if (flag.name[1]) suggestion_offer(&nearest, flag.name);
  }
  const char* guess =
      nearest.best ? arena_format(c->arena, " Did you mean '--%s'?", nearest.best) : "";
  const char* advice = c->command->unknown_flag_advice;
  return cli_usage_error(c, "Unknown flag '%s'.%s%s%s", word, guess, advice ? "\n  " : "",
                         advice ? advice : "");
}

static void forget_flag(cli* c, const char* name) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    if (!cli_is(&c->arguments.items[i], name)) c->arguments.items[kept++] = c->arguments.items[i];
  }
  c->arguments.count = kept;
}

static int parse_flag(cli* c, path_vec words, uint32_t* at) {
  const char* word = words.items[*at];
  cli_flag flag;
  const char* value = NULL;
  if (!find_flag(c, word, &flag, &value)) {
    if (!c->command->keeps_undeclared) return report_unknown(c, word);
    vec_push(c->heap, &c->arguments, (cli_argument){NULL, word, true});
    return CLI_DONE;
  }
  // The switches of spirv-as and spirv-dis may be written as --name=true and --name=false.
  if (!flag.argument && value && c->command->compatible) {
    if (!strcmp(value, "false")) {
      forget_flag(c, flag.name);
      return CLI_DONE;
    }
    if (!strcmp(value, "true")) value = NULL;
  }
  if (!flag.argument && value) return cli_usage_error(c, "--%s takes no value.", flag.name);
  if (flag.argument && !value) {
    if (*at + 1 == words.count)
      return cli_usage_error(c, "%s needs a value: %s.", word, flag.argument);
    value = words.items[++*at];
  }
  vec_push(c->heap, &c->arguments, (cli_argument){flag.name, value ? value : "", false});
  return CLI_DONE;
}

static int parse_words(cli* c, path_vec words) {
  bool flags_ended = false;
  for (uint32_t i = 0; i < words.count;) {
    const char* word = words.items[i];
    if (!flags_ended && names_response_file(word)) {
      if (!expand_response_file(c, &words, i)) return CLI_USAGE;
      continue;
    }
    if (flags_ended || word[0] != '-' || !word[1]) {
      vec_push(c->heap, &c->arguments, (cli_argument){NULL, word, false});
      vec_push(c->heap, &c->operands, word);
    } else if (!strcmp(word, "--")) {
      flags_ended = true;
    } else if (parse_flag(c, words, &i) != CLI_DONE) {
      return CLI_USAGE;
    }
    i++;
  }
  return CLI_DONE;
}

bool cli_parse(cli* c, int count, char** words, int* status) {
  path_vec given = {0};
  for (int i = 0; i < count; i++) vec_push(c->heap, &given, words[i]);
  *status = parse_words(c, given);
  if (*status != CLI_DONE) return false;
  if (!cli_has(c, "help") && !cli_has(c, "version")) return true;
  *status = cli_has(c, "help") ? help_print_command(c) : help_print_version(c);
  return false;
}

bool cli_is(const cli_argument* argument, const char* name) {
  return argument->name && !strcmp(argument->name, name);
}

path_vec cli_split(cli* c, const char* list) {
  path_vec items = {0};
  for (size_t length; (length = strcspn(list += strspn(list, ", "), ", ")); list += length) {
    vec_push(c->heap, &items, arena_string(c->arena, list, length));
  }
  return items;
}

path_vec cli_values(cli* c, const char* name) {
  path_vec values = {0};
  for (uint32_t i = 0; i < c->arguments.count; i++) {
    if (cli_is(&c->arguments.items[i], name))
      vec_push(c->heap, &values, c->arguments.items[i].value);
  }
  return values;
}

const char* cli_value(const cli* c, const char* name) {
  for (uint32_t i = c->arguments.count; i--;) {
    const cli_argument* argument = &c->arguments.items[i];
    if (cli_is(argument, name)) return argument->value;
  }
  return NULL;
}

bool cli_environment(cli* c, const environment** env) {
  const char* name = cli_value(c, "target-env");
  if (!name) return true;
  *env = environment_named(name);
  if (*env) return true;
  text known = {.heap = c->heap};
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) {
    text_format(&known, "%s%s", i % 7 ? " " : "\n    ", environments[i].name);
  }
  cli_usage_error(c, "Unknown target environment '%s'. Use one of:%s", name, text_string(&known));
  return false;
}

bool cli_number(cli* c, const char* name, uint32_t min, uint32_t max, uint32_t* number) {
  const char* value = cli_value(c, name);
  if (!value) return true;
  char* end = NULL;
  long long parsed = strtoll(value, &end, strncmp(value, "0x", 2) ? 10 : 16);
  if (end == value || *end || parsed < min || parsed > max) {
    cli_usage_error(c, "%s%s takes a number from %u to %u, not '%s'.", name[1] ? "--" : "-", name,
                    min, max, value);
    return false;
  }
  *number = (uint32_t)parsed;
  return true;
}

bool cli_jobs(cli* c, uint32_t* workers) {
  return cli_number(c, "jobs", 1, BATCH_MAX_WORKERS, workers);
}

bool cli_timeout(cli* c, uint32_t* seconds) {
  return cli_number(c, "timeout", 0, INT32_MAX, seconds);
}

const char* cli_output(const cli* c) {
  const char* output = cli_value(c, "output");
  return output && *output ? output : NULL;
}

bool cli_read_sole_input(cli* c, file_contents* contents) {
  if (c->operands.count > 1) {
    cli_usage_error(c, "Give one input file, not %u.", c->operands.count);
    return false;
  }
  const char* path = c->operands.count ? c->operands.items[0] : "-";
  c->sink->file = path;
  return file_read(c->heap, path, contents, c->sink);
}
