// Passes that prefer orders, undo each other, and talk to the program that runs them.
#include <spvpass/spvpass.h>
#include <string.h>

static spvp_status do_nothing(spvp_module* m) {
  (void)m;
  return SPVP_OK;
}

static spvp_status replace_opcode(spvp_module* m, SpvOp from, SpvOp to) {
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) != from) continue;
    spvp_rewrite(m, inst, to, spvp_type_of(m, inst), spvp_operand(m, inst, 0),
                 spvp_operand(m, inst, 1));
  }
  return SPVP_OK;
}

static spvp_status lower(spvp_module* m) { return replace_opcode(m, SpvOpFAdd, SpvOpFSub); }
static spvp_status restore(spvp_module* m) { return replace_opcode(m, SpvOpFSub, SpvOpFAdd); }

static const spvp_option tell_options[] = {
    {"label", "What to hand back.", SPVP_OPTION_STRING, "none", 0, 0},
    {"data", "A file to hand back.", SPVP_OPTION_PATH, "", 0, 0},
    {"then-fail", "Whether to fail afterwards.", SPVP_OPTION_BOOL, "false", 0, 0},
};

static void hand_back_text(spvp_module* m, const char* name, const char* text) {
  if (text) spvp_hand_back(m, name, text, strlen(text));
}

static const void* announce(spvp_module* m) {
  spvp_report(m, SPVP_NOTE, 0, "prepared %s", spvp_get_option(m, "label")->string);
  return spvp_get_option(m, "label")->string;
}

static spvp_status tell(spvp_module* m) {
  spvp_inst entry = spvp_chosen_entry_point(m);
  hand_back_text(m, "label", spvp_prepared(m));
  hand_back_text(m, "data", spvp_get_option(m, "data")->bytes);
  hand_back_text(m, "user", spvp_pass_user(m));
  hand_back_text(m, "entry", entry ? spvp_string(m, entry, 2) : NULL);
  if (entry) spvp_add_to_counter(m, "model", spvp_entry_model(m, entry));
  if (spvp_has_setting(m, SPVP_FLOAT_EXACT)) spvp_add_to_counter(m, "exact", 1);
  spvp_add_to_counter(m, "runs", 1);
  return spvp_get_option(m, "then-fail")->integer ? SPVP_FAILED : SPVP_OK;
}

#define OPTIMISER(pass_name) .name = (pass_name), .flags = SPVP_PASS_OPTIMIZES, .run = do_nothing

static const spvp_pass passes[] = {
    {.name = "tell",
     .flags = SPVP_PASS_ALWAYS_RUNS,
     .run = tell,
     .options = SPVP_ARRAY(tell_options),
     .prepare = announce},
    {.name = "lower", .run = lower},
    {.name = "restore", .run = restore},
    {OPTIMISER("idle")},
    {OPTIMISER("wash"), .provides = "clean"},
    {OPTIMISER("soil"), .invalidates = "clean"},
    {OPTIMISER("wear"), .needs = "clean"},
    {OPTIMISER("dry"), .preferences = SPVP_PREFER({SPVP_AFTER, "clean", "Washing wets."})},
    {OPTIMISER("sort"), .preferences = SPVP_PREFER({SPVP_BEFORE, "driver:wash", "Colours run."})},
    {OPTIMISER("rinse"), .invalidates = "clean",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "wear", "Soap itches."})},
    {OPTIMISER("fold"), .preferences = SPVP_PREFER({SPVP_AFTER_OPTIMIZING, NULL, "It creases."})},
    {OPTIMISER("you"), .preferences = SPVP_PREFER({SPVP_AFTER, "me", "After you."})},
    {OPTIMISER("me"), .preferences = SPVP_PREFER({SPVP_AFTER, "you", "No, after you."})},
    {.name = "label", .flags = SPVP_PASS_REORDERABLE, .run = do_nothing},
    {.name = "dye", .run = do_nothing, .preferences = SPVP_PREFER({SPVP_AFTER, "wash", "Grease."})},
};

SPVP_PLUGIN(.name = "driver", .version = "1.0", .passes = SPVP_ARRAY(passes));
