// A pass that imports functions by name, and calls each from the first entry point.
#include <spvpass/spvpass.h>

static const spvp_option options[] = {
    {"library", "A module.", SPVP_OPTION_MODULE, "", 0, 0},
    {"names", "Functions that take values or nothing.", SPVP_LIST_OF(SPVP_OPTION_STRING), "", 0, 0},
    {"undo", "Whether to import each once in vain.", SPVP_OPTION_BOOL, "false", 0, 0},
};

static void import_in_vain(spvp_module* m, const spvp_module* library, const char* name) {
  uint32_t savepoint = spvp_savepoint(m);
  spvp_import_function(m, library, name);
  spvp_roll_back(m, savepoint);
  // These take the handles that the copies had.
  for (uint32_t i = 0; i < 200; i++) spvp_uint(m, 1000 + i);
}

static spvp_status run(spvp_module* m) {
  const spvp_module* library = spvp_get_option(m, "library")->module;
  const spvp_value* names = spvp_get_option(m, "names");
  spvp_function main = spvp_entry_function(m, spvp_first(m, SPVP_ENTRY_POINTS));
  for (uint32_t i = 0; i < names->count; i++) {
    if (spvp_get_option(m, "undo")->integer) import_in_vain(m, library, names->items[i]->string);
    spvp_function function = spvp_import_function(m, library, names->items[i]->string);
    spvp_list words = {0};
    spvp_push(m, &words, function);
    spvp_foreach_parameter (m, function, parameter) {
      spvp_push(m, &words, spvp_zero(m, spvp_type_of(m, parameter)));
    }
    spvp_emit_span(m, spvp_before(m, spvp_last(m, spvp_entry_block(m, main))), SpvOpFunctionCall,
                   spvp_type_of(m, function), spvp_list_span(&words));
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {{.name = "import", .run = run, .options = SPVP_ARRAY(options)}};

SPVP_PLUGIN(.name = "importer", .version = "1.0", .passes = SPVP_ARRAY(passes));
