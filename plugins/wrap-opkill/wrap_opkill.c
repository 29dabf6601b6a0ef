// Moves OpKill and OpTerminateInvocation out of the functions that a continue construct calls, each
// into one small function of its own. A continue construct may not hold either, so only then can
// those callers be inlined.
#include <spvpass/spvpass.h>

static bool is_kill(SpvOp opcode) {
  return opcode == SpvOpKill || opcode == SpvOpTerminateInvocation;
}

static spvp_function add_wrapper(spvp_module* m, SpvOp opcode) {
  spvp_function function = spvp_add_function(m, spvp_at_end(m, SPVP_FUNCTIONS), spvp_void_type(m));
  spvp_block body = spvp_add_block(m, spvp_at_end(m, function));
  spvp_emit(m, spvp_at_end(m, body), opcode, 0);
  return function;
}

static void wrap(spvp_module* m, spvp_inst kill, spvp_function* wrapper) {
  if (!*wrapper) *wrapper = add_wrapper(m, spvp_opcode(m, kill));
  spvp_emit(m, spvp_before(m, kill), SpvOpFunctionCall, spvp_void_type(m), *wrapper);
  // The return never runs, so it stands for no line of the source.
  spvp_inst end = spvp_emit(m, spvp_located(spvp_after(m, kill), 0), SpvOpReturn, 0);
  spvp_type result = spvp_type_of(m, spvp_function_of(m, kill));
  if (spvp_opcode(m, result) != SpvOpTypeVoid) spvp_set_return(m, end, spvp_undef(m, result));
  spvp_remove(m, kill);
}

static spvp_status run(spvp_module* m) {
  spvp_list kills = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) {
      if (is_kill(spvp_opcode(m, spvp_last(m, block)))) spvp_push(m, &kills, spvp_last(m, block));
    }
  }
  if (!kills.count) return SPVP_OK;

  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_function wrappers[2] = {0};  // one for each of the two opcodes
  spvp_foreach (kills, kill) {
    if (spvp_function_is(calls, spvp_function_of(m, kill), SPVP_CALLED_FROM_CONTINUE)) {
      wrap(m, kill, &wrappers[spvp_opcode(m, kill) != SpvOpKill]);
    }
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {{
    .name = "wrap-opkill",
    .summary = "Turns OpKill and OpTerminateInvocation into calls in functions that a continue "
               "construct reaches, so that those can be inlined.",
    .flags = SPVP_PASS_OPTIMIZES,
    .run = run,
    .provides = "kills-wrapped",
    .invalidates = "single-return",
    .preferences =
        SPVP_PREFER({SPVP_BEFORE, "inlined", "The functions that it changes can then be inlined."}),
}};

SPVP_PLUGIN(.name = "wrap-opkill", .version = "1.0", .passes = SPVP_ARRAY(passes));
