// Passes that show what the host does with them, many of them broken on purpose.
#include <spvpass/spvpass.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static spvp_inst named(const spvp_module* m, const char* name) {
  spvp_foreach_in (m, SPVP_NAMES, inst) {
    if (!strcmp(spvp_string(m, inst, 1), name)) return spvp_operand(m, inst, 0);
  }
  return 0;
}

static uint32_t counter(const spvp_module* m) { return spvp_operand(m, named(m, "counter"), 0); }

static spvp_status do_nothing(spvp_module* m) {
  (void)m;
  return SPVP_OK;
}

static spvp_status count_down(spvp_module* m) {
  if (counter(m)) spvp_set_operand(m, named(m, "counter"), 0, counter(m) - 1);
  return SPVP_OK;
}

static const spvp_option echo_options[] = {
    {"count", "How many.", SPVP_OPTION_INT, "1", 1, 8},
    {"flag", "Whether.", SPVP_OPTION_BOOL, "false", 0, 0},
    {"scale", "How much.", SPVP_OPTION_FLOAT, "0.5", 0, 0},
    {"label", "What.", SPVP_OPTION_STRING, "none", 0, 0},
};

static spvp_status echo(spvp_module* m) {
  spvp_report(m, SPVP_NOTE, 0, "count=%d flag=%d scale=%g label=%s exact=%d vulkan=%d",
              (int)spvp_get_option(m, "count")->integer, (int)spvp_get_option(m, "flag")->integer,
              spvp_get_option(m, "scale")->real, spvp_get_option(m, "label")->string,
              spvp_has_setting(m, SPVP_FLOAT_EXACT), spvp_has_setting(m, SPVP_TARGET_VULKAN));
  return SPVP_OK;
}

static spvp_status add_variable(spvp_module* m) {
  spvp_type pointer = spvp_pointer_type(m, SpvStorageClassPrivate, spvp_bool_type(m));
  spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpVariable, pointer, SpvStorageClassPrivate);
  return SPVP_OK;
}

static spvp_status fail_halfway(spvp_module* m) {
  count_down(m);
  add_variable(m);
  spvp_remove(m, named(m, "unused_input"));
  return spvp_fail(m, named(m, "sum"), "it gave up");
}

static spvp_status break_types(spvp_module* m) {
  spvp_set_operand(m, named(m, "sum"), 1, named(m, "counter"));
  return SPVP_OK;
}

static spvp_status write_around(spvp_module* m) {
  ((uint32_t*)spvp_operands(m, named(m, "counter"), 0).items)[0] = 99;
  return SPVP_OK;
}

static const spvp_option crash_options[] = {
    {"how", "fault, abort, exit, spin or sleep.", SPVP_OPTION_STRING, "fault", 0, 0}};

// Only on a module whose counter is 13.
static spvp_status crash(spvp_module* m) {
  if (counter(m) != 13) return SPVP_OK;
  const char* how = spvp_get_option(m, "how")->string;
  spvp_report(m, SPVP_WARNING, 0, "last words");
  if (!strcmp(how, "exit")) exit(0);
  if (!strcmp(how, "abort")) abort();
  for (volatile bool spins = !strcmp(how, "spin"); spins;) {
  }
  while (!strcmp(how, "sleep")) pause();
  *(volatile char*)how = 0;  // the default is in read-only memory
  return SPVP_OK;
}

static const spvp_option edit_options[] = {
    {"target", "The name of a global.", SPVP_OPTION_STRING, NULL, 0, 0},
    {"action", "What to do to it.", SPVP_OPTION_STRING, "remove", 0, 0},
};

static void raise_decorations(spvp_module* m, spvp_inst target, SpvDecoration kind) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) != kind) continue;
    uint32_t last = spvp_operand_count(m, decoration) - 1;
    spvp_set_operand(m, decoration, last, spvp_operand(m, decoration, last) + 16);
  }
}

static spvp_status edit(spvp_module* m) {
  static const struct {
    const char* action;
    SpvDecoration kind;
  } raises[] = {{"binding", SpvDecorationBinding},
                {"location", SpvDecorationLocation},
                {"spec-id", SpvDecorationSpecId},
                {"offset", SpvDecorationOffset},
                {"stride", SpvDecorationArrayStride}};
  spvp_inst target = named(m, spvp_get_option(m, "target")->string);
  const char* action = spvp_get_option(m, "action")->string;
  for (size_t i = 0; i < sizeof raises / sizeof *raises; i++) {
    if (!strcmp(action, raises[i].action)) raise_decorations(m, target, raises[i].kind);
  }
  if (!strcmp(action, "value")) spvp_set_operand(m, target, 0, spvp_operand(m, target, 0) + 1);
  if (!strcmp(action, "retype")) spvp_set_operand(m, target, 0, spvp_int_type(m, 32, true));
  if (!strcmp(action, "flat")) spvp_decorate(m, target, SpvDecorationFlat);
  if (!strcmp(action, "replace")) {
    spvp_clone(m, SPVP_WORDS(target), spvp_after(m, target), spvp_new_map(m), 0);
  }
  if (!strcmp(action, "remove") || !strcmp(action, "replace")) spvp_remove(m, target);
  return SPVP_OK;
}

static spvp_status drop_unused(spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    bool is_candidate =
        spvp_opcode(m, inst) == SpvOpVariable || spvp_is(m, inst, SPVP_SPEC_CONSTANT);
    if (is_candidate && !spvp_is_used(m, inst) && !spvp_is_preserved(m, inst)) spvp_remove(m, inst);
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "a", .run = do_nothing},
    {.name = "b", .run = do_nothing},
    {.name = "c", .run = do_nothing},
    {.name = "x", .run = do_nothing},
    {.name = "y", .run = do_nothing},
    {.name = "always", .flags = SPVP_PASS_ALWAYS_RUNS, .run = do_nothing},
    {.name = "count-down",
     .summary = "Lowers the counter.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = count_down},
    {.name = "echo", .run = echo, .options = SPVP_ARRAY(echo_options)},
    {.name = "add-variable", .run = add_variable},
    {.name = "fail-halfway", .run = fail_halfway},
    {.name = "break-types", .run = break_types},
    {.name = "write-around", .run = write_around},
    {.name = "crash", .run = crash, .options = SPVP_ARRAY(crash_options)},
    {.name = "edit", .run = edit, .options = SPVP_ARRAY(edit_options)},
    {.name = "edit-on-purpose",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = edit,
     .options = SPVP_ARRAY(edit_options)},
    {.name = "drop-unused", .run = drop_unused},
    {.name = "make-flat", .run = do_nothing, .provides = "flat"},
    {.name = "fail-flat", .run = fail_halfway, .provides = "flat"},
    {.name = "use-flat", .run = do_nothing, .needs = "flat"},
    {.name = "spoil-flat", .run = do_nothing, .invalidates = "flat"},
    {.name = "make-tidy", .run = do_nothing, .needs = "flat", .provides = "tidy"},
    {.name = "use-tidy", .run = do_nothing, .needs = "tidy"},
    {.name = "make-wide", .run = do_nothing, .provides = "wide", .invalidates = "flat"},
    {.name = "use-both", .run = do_nothing, .needs = "flat wide"},
    {.name = "hen", .run = do_nothing, .needs = "egg", .provides = "hen"},
    {.name = "egg", .run = do_nothing, .needs = "hen", .provides = "egg"},
    {.name = "use-magic", .run = do_nothing, .needs = "magic"},
};

static const spvp_option range_options[] = {
    {"min", "The least.", SPVP_OPTION_INT, "0", 0, 0},
    {"max", "The most.", SPVP_OPTION_INT, "100", 0, 0},
};

static void counter_range(spvp_module* m) {
  if (counter(m) < spvp_get_option(m, "min")->integer ||
      counter(m) > spvp_get_option(m, "max")->integer) {
    spvp_report(m, SPVP_ERROR, named(m, "counter"), "the counter is out of range");
  }
}

static const spvp_check checks[] = {
    {"counter-range", "Bounds the counter.", counter_range, SPVP_ARRAY(range_options)},
};

SPVP_PLUGIN(.name = "probes", .version = "1.2", .passes = SPVP_ARRAY(passes),
            .checks = SPVP_ARRAY(checks));
