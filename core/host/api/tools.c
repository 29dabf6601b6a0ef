// The public functions that validate, assemble, disassemble and link.
#include <string.h>

#include "core/host/api/tool.h"
#include "core/host/codec/disassemble.h"
#include "core/host/link/link.h"
#include "core/host/pipeline/opt_flags.h"
#include "core/host/validate/load.h"

static bool has_flag(const tool_call* t, uint32_t flag) { return t->options.flags & flag; }

// The flags of one function are neighbouring bits.
#define FLAGS_FROM_TO(first, last) (2 * (last) - (first))

static bool give_words(tool_call* t, word_vec words) {
  spvp_output* output = t->result;
  *output = (spvp_output){tool_give(t, words.items, words.count * sizeof(uint32_t)), words.count};
  return true;
}

static bool set_validator_flag(tool_call* t, validate_options* rules, const char* word) {
  size_t length = strcspn(word, "=");
  const char* name =
      strncmp(word, "--", 2) ? "" : arena_string(&(arena){.heap = &t->heap}, word + 2, length - 2);
  const char* value = word[length] ? word + length + 1 : NULL;
  if (opt_flags_setting(name) == (value ? OPT_SETTING_WITH_VALUE : OPT_SWITCH) &&
      validate_set_flag(rules, name, value))
    return true;
  diag_error(&t->call.sink, "The validator does not take '%s'. See `spvpass val --help`.", word);
  return false;
}

static bool validate(tool_call* t) {
  validate_options rules = validate_defaults();
  rules.grammar = t->grammar;
  rules.env = t->env;
  for (const char* const* flag = t->options.validator_flags; flag && *flag; flag++) {
    if (!set_validator_flag(t, &rules, *flag)) return false;
  }
  input in;
  return load_for_target(&in, &t->heap, t->input, call_trim_terminator(t->input, t->size), &rules,
                         false, &t->call.sink) &&
         validate_and_lift(&in.binary, &rules, &t->call.sink);
}

spvp_outcome spvp_validate(const void* input, size_t size, const spvp_tool_options* options) {
  static const tool validator = {"spvp_validate", .takes_validator_flags = true, .work = validate};
  return tool_run(&validator, &(tool_call){.input = input, .size = size}, options);
}

static bool assemble_source(tool_call* t) {
  assemble_options options = {
      .grammar = t->grammar,
      .environment = t->env,
      .preserve_numeric_ids = has_flag(t, SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS)};
  assembly module;
  return call_needs(&t->call, t->result, "output") &&
         input_assemble(&module, &t->heap, t->input, call_trim_terminator(t->input, t->size),
                        &options, &t->call.sink) &&
         give_words(t, module.words);
}

spvp_outcome spvp_assemble(const char* source, size_t size, const spvp_tool_options* options,
                           spvp_output* output) {
  static const tool assembler = {"spvp_assemble", SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS,
                                 .work = assemble_source};
  if (output) *output = (spvp_output){0};
  return tool_run(&assembler, &(tool_call){source, size, .result = output}, options);
}

static bool list(tool_call* t) {
  input in;
  if (!call_needs(&t->call, t->result, "listing") || !tool_load(t, &in)) return false;
  disassemble_options options = {
      .color = has_flag(t, SPVP_DISASSEMBLE_COLOR),
      .no_indent = has_flag(t, SPVP_DISASSEMBLE_NO_INDENT),
      .no_header = has_flag(t, SPVP_DISASSEMBLE_NO_HEADER),
      .raw_id = has_flag(t, SPVP_DISASSEMBLE_RAW_ID),
      .nested_indent = has_flag(t, SPVP_DISASSEMBLE_NESTED_INDENT),
      .reorder_blocks = has_flag(t, SPVP_DISASSEMBLE_REORDER_BLOCKS),
      .offsets = has_flag(t, SPVP_DISASSEMBLE_OFFSETS),
      .comment = has_flag(t, SPVP_DISASSEMBLE_COMMENT),
  };
  text out = {.heap = &t->heap};
  disassemble(&out, &in.binary, &options);
  spvp_listing* listing = t->result;
  *listing = (spvp_listing){tool_give(t, text_string(&out), out.length + 1), out.length};
  return true;
}

spvp_outcome spvp_disassemble(const void* input, size_t size, const spvp_tool_options* options,
                              spvp_listing* listing) {
  static const tool disassembler = {
      "spvp_disassemble",
      FLAGS_FROM_TO(SPVP_DISASSEMBLE_COLOR, SPVP_DISASSEMBLE_HANDLE_UNKNOWN_OPCODES), .work = list};
  if (listing) *listing = (spvp_listing){0};
  return tool_run(&disassembler, &(tool_call){input, size, .result = listing}, options);
}

// NULL after reporting why.
static link_input* read_link_inputs(tool_call* t, arena* a) {
  const spvp_link_input* given = t->input;
  if (!t->size || t->size > UINT32_MAX) {
    diag_error(&t->call.sink, "There are %zu modules to link.", t->size);
    return NULL;
  }
  link_input* inputs = ARENA_NEW(a, link_input, t->size);
  for (size_t i = 0; i < t->size; i++) {
    if (!call_needs(&t->call, given[i].bytes, "bytes")) return NULL;
    inputs[i] =
        (link_input){.name = given[i].name ? given[i].name : arena_format(a, "<input %zu>", i + 1),
                     .bytes = given[i].bytes,
                     .size = call_trim_terminator(given[i].bytes, given[i].size)};
  }
  link_table tables[] = {
      {LINK_TARGETS, "<fnvar_targets>", t->options.fnvar_targets},
      {LINK_ARCHITECTURES, "<fnvar_architectures>", t->options.fnvar_architectures}};
  for (size_t i = 0; i < COUNT_OF(tables); i++) {
    if (tables[i].csv && !link_read_table(a, tables[i], inputs, (uint32_t)t->size, &t->call.sink))
      return NULL;
  }
  return inputs;
}

static bool link_inputs(tool_call* t) {
  link_options options = {
      .grammar = t->grammar,
      .env = t->env,
      .create_library = has_flag(t, SPVP_LINK_CREATE_LIBRARY),
      .allow_partial_linkage = has_flag(t, SPVP_LINK_ALLOW_PARTIAL_LINKAGE),
      .allow_pointer_mismatch = has_flag(t, SPVP_LINK_ALLOW_POINTER_MISMATCH),
      .use_highest_version = has_flag(t, SPVP_LINK_USE_HIGHEST_VERSION),
      .make_variants = t->options.fnvar_targets || t->options.fnvar_architectures,
      .variants_test_capabilities = has_flag(t, SPVP_LINK_FNVAR_CAPABILITIES),
  };
  if (options.variants_test_capabilities && !options.make_variants) {
    diag_error(&t->call.sink, "SPVP_LINK_FNVAR_CAPABILITIES needs a table of function variants.");
    return false;
  }
  if (!call_needs(&t->call, t->result, "output")) return false;
  const link_input* inputs = read_link_inputs(t, &(arena){.heap = &t->heap});
  word_vec words = {0};
  return inputs &&
         link_modules(&t->heap, inputs, (uint32_t)t->size, &options, &words, &t->call.sink) &&
         give_words(t, words);
}

spvp_outcome spvp_link_modules(const spvp_link_input* inputs, size_t count,
                               const spvp_tool_options* options, spvp_output* output) {
  static const tool linker = {"spvp_link_modules",
                              FLAGS_FROM_TO(SPVP_LINK_CREATE_LIBRARY, SPVP_LINK_FNVAR_CAPABILITIES),
                              .takes_variant_tables = true, .work = link_inputs};
  if (output) *output = (spvp_output){0};
  return tool_run(&linker, &(tool_call){inputs, count, .result = output}, options);
}
