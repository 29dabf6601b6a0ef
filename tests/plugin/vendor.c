// A vendor's plugin, whose passes show their options and their target, count, and raise versions.
#include <spvpass/spvpass.h>
#include <string.h>

static const spvp_option show_options[] = {
    {"sizes", "Some sizes.", SPVP_LIST_OF(SPVP_OPTION_INT), "", 1, 8},
    {"costs", "Costs by name.", SPVP_MAP_OF(SPVP_OPTION_FLOAT), "", 0, 0},
    {"mode", "How.", SPVP_OPTION_ENUM, "fast|exact", 0, 0},
    {"modes", "Several ways.", SPVP_LIST_OF(SPVP_OPTION_ENUM), "fast|exact", 0, 0},
    {"data", "A file.", SPVP_OPTION_PATH, "", 0, 0},
    {"library", "A module.", SPVP_OPTION_MODULE, "", 0, 0},
};

static void show_value(spvp_module* m, const char* name, const spvp_value* v) {
  uint32_t functions = 0;
  if (v->module) {
    spvp_foreach_function (v->module, function) functions++;
  }
  spvp_report(m, SPVP_NOTE, 0, "%s[%s]=%d,%g,'%s' size=%d functions=%u", name, v->key,
              (int)v->integer, v->real, v->string, v->bytes ? (int)v->size : -1, functions);
}

static spvp_status show(spvp_module* m) {
  for (uint32_t i = 0; i < SPVP_COUNT(show_options); i++) {
    const spvp_value* value = spvp_get_option(m, show_options[i].name);
    if (*value->string) show_value(m, show_options[i].name, value);
    for (uint32_t j = 0; j < value->count; j++)
      show_value(m, show_options[i].name, value->items[j]);
  }
  return SPVP_OK;
}

static const spvp_option tally_options[] = {
    {"lists", "Files with a name on each line.", SPVP_LIST_OF(SPVP_OPTION_TEXT_PATH), NULL, 0, 0},
    {"then-fail", "Whether to fail after counting.", SPVP_OPTION_BOOL, "false", 0, 0},
};

typedef struct name_list {
  const char* name;
  const struct name_list* next;
} name_list;

static const name_list* read_names(spvp_module* m, const spvp_value* file, const name_list* names) {
  spvp_place place = {file->string, 1, 1};
  for (const char* at = file->bytes; *at && !m->failed; at += *at == '\n', place.line++) {
    size_t length = strcspn(at, "\n");
    place.column = (uint32_t)strcspn(at, "!\n") + 1;
    if (place.column <= length) spvp_report_at(m, SPVP_ERROR, place, "no shouting");
    name_list* entry = spvp_alloc(m, name_list, 1);
    char* name = spvp_alloc(m, char, length + 1);
    if (!entry || !name) return NULL;
    *entry = (name_list){memcpy(name, at, length), names};
    names = entry;
    at += length;
  }
  return names;
}

static const void* prepare_tally(spvp_module* m) {
  const spvp_value* lists = spvp_get_option(m, "lists");
  if (!lists->count) spvp_report(m, SPVP_ERROR, 0, "it needs a list");
  const name_list* names = NULL;
  for (uint32_t i = 0; i < lists->count; i++) names = read_names(m, lists->items[i], names);
  if (spvp_get_target(m)->registers == 7) {
    spvp_type type = spvp_int_type(m, 32, false);
    spvp_inst sum =
        spvp_evaluate(m, 0, SpvOpIAdd, type, SPVP_WORDS(spvp_uint(m, 2), spvp_uint(m, 3)));
    spvp_report(m, SPVP_NOTE, 0, "prepared %u", sum ? spvp_operand(m, sum, 0) : 0);
  }
  return names;
}

static spvp_status tally(spvp_module* m) {
  for (const name_list* entry = spvp_prepared(m); entry; entry = entry->next)
    spvp_add_to_counter(m, entry->name, 2);
  return spvp_get_option(m, "then-fail")->integer ? SPVP_FAILED : SPVP_OK;
}

static const spvp_option target_options[] = {
    {"keys", "The values to show.", SPVP_LIST_OF(SPVP_OPTION_STRING), "", 0, 0}};

static spvp_status show_target(spvp_module* m) {
  const spvp_target* t = spvp_get_target(m);
  spvp_report(m, SPVP_NOTE, 0, "env='%s' api=%x spirv=%x subgroup=%u registers=%u", t->environment,
              t->api_version, t->spirv_version, t->subgroup_size, t->registers);
  spvp_report(m, SPVP_NOTE, 0, "FSub=%d FAdd=%d Pow=%d Exp=%d Matrix=%d Float64=%d",
              spvp_target_lacks(m, SpvOpFSub), spvp_target_lacks(m, SpvOpFAdd),
              spvp_target_lacks_glsl(m, GLSLstd450Pow), spvp_target_lacks_glsl(m, GLSLstd450Exp),
              spvp_implies_capability(m, SpvCapabilityMatrix),
              spvp_implies_capability(m, SpvCapabilityFloat64));
  const spvp_value* keys = spvp_get_option(m, "keys");
  for (uint32_t i = 0; i < keys->count; i++) {
    const spvp_value* value = spvp_target_value(m, keys->items[i]->string);
    if (value) show_value(m, keys->items[i]->string, value->count ? value->items[0] : value);
  }
  return SPVP_OK;
}

static spvp_status add_power(spvp_module* m, spvp_function function) {
  spvp_inst two = spvp_float(m, 2);
  spvp_type type = spvp_type_of(m, two);
  spvp_cursor at = spvp_at_body(m, spvp_entry_block(m, function));
  spvp_inst zero = spvp_emit(m, at, SpvOpFSub, type, two, two);
  spvp_emit(m, at, SpvOpExtInst, type, spvp_import(m, "GLSL.std.450"), GLSLstd450Pow, two, zero);
  spvp_add_to_counter(m, "powers", 1);
  return SPVP_OK;
}

static const spvp_option raise_options[] = {
    {"minor", "The 3 of SPIR-V 1.3.", SPVP_OPTION_INT, "3", 0, 9},
    {"then", "What follows.", SPVP_OPTION_ENUM, "keep|roll-back|fail", 0, 0},
};

static spvp_status raise_version(spvp_module* m) {
  uint32_t savepoint = spvp_savepoint(m);
  if (!spvp_require_version(m, SPVP_VERSION_OF(1, spvp_get_option(m, "minor")->integer)))
    spvp_report(m, SPVP_NOTE, 0, "declined");
  int64_t then = spvp_get_option(m, "then")->integer;
  if (then == 1) spvp_roll_back(m, savepoint);
  return then == 2 ? SPVP_FAILED : SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "show", .run = show, .options = SPVP_ARRAY(show_options)},
    {.name = "tally", .run = tally, .options = SPVP_ARRAY(tally_options), .prepare = prepare_tally},
    {.name = "show-target", .run = show_target, .options = SPVP_ARRAY(target_options)},
    {.name = "add-power", .run_function = add_power},
    {.name = "may-add-power", .flags = SPVP_PASS_OPTIMIZES, .run_function = add_power},
    {.name = "add-power-anyway", .flags = SPVP_PASS_IGNORES_LACKS, .run_function = add_power},
    // The probes have a pass of this name too.
    {.name = "echo", .run = show, .options = SPVP_ARRAY(show_options)},
    {.name = "raise", .run = raise_version, .options = SPVP_ARRAY(raise_options)},
};

SPVP_PLUGIN(.name = "vendor", .version = "2.1", .passes = SPVP_ARRAY(passes));
