// Finds the instructions that the fill shader could run, with the same result and with no undefined
// behaviour that the shader does not have already.
#include "plugins/uniforms/uniforms.h"

typedef struct search {
  precomputation* p;
  spvp_module* m;
  spvp_map* unfit_globals;
  spvp_map* always_run;  // the instructions that every invocation runs
  spvp_map* bound_size;  // by source: how many of its bytes are known to be bound
  bool floats_must_stay;
  spvp_list capabilities, extensions;
} search;

// A constant that is decorated WorkgroupSize would also set the size of the fill shader's
// workgroup.
static void find_unfit_globals(search* s) {
  spvp_module* m = s->m;
  spvp_list pending = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, global) {
    if (spvp_is(m, global, SPVP_EXPORTED) && spvp_mark(m, s->unfit_globals, global))
      spvp_push(m, &pending, global);
  }
  for (spvp_inst global; (global = spvp_pop(m, &pending));) {
    spvp_foreach_user (m, global, user) {
      if (spvp_is_global(m, user) && spvp_mark(m, s->unfit_globals, user))
        spvp_push(m, &pending, user);
    }
  }
}

// Front ends do not decorate all that a `precise` value is computed from, so one such value counts
// for the whole module. Float controls belong to an entry point, and the fill shader has none.
static bool floats_must_stay(const spvp_module* m) {
  static const SpvCapability controls[] = {
      SpvCapabilityDenormPreserve,  SpvCapabilityDenormFlushToZero,
      SpvCapabilityRoundingModeRTE, SpvCapabilitySignedZeroInfNanPreserve,
      SpvCapabilityRoundingModeRTZ, SpvCapabilityFloatControls2};
  for (size_t i = 0; i < SPVP_COUNT(controls); i++) {
    if (spvp_has_capability(m, controls[i])) return true;
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    if (spvp_decoration_kind(m, decoration) == SpvDecorationNoContraction) return true;
  }
  return false;
}

// Post-dominators do not see an invocation end inside a call, or stop counting after a demote.
static bool may_end_invocation(const spvp_module* m, spvp_inst inst) {
  uint32_t harmless = SPVP_TRAIT_MERGE | SPVP_TRAIT_BARRIER | SPVP_TRAIT_ATOMIC | SPVP_TRAIT_IMAGE;
  return spvp_is(m, inst, SPVP_EFFECTS) && !spvp_is(m, inst, SPVP_TERMINATOR) &&
         !spvp_has_trait(m, inst, harmless);
}

static const spvp_map* find_blocks_after_endings(spvp_module* m, spvp_function function) {
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  spvp_map* after = spvp_new_map(m);
  spvp_list pending = {0};
  spvp_foreach_inst (m, function, inst) {
    if (may_end_invocation(m, inst)) spvp_push(m, &pending, spvp_parent(m, inst));
  }
  for (spvp_block block; (block = spvp_pop(m, &pending));) {
    spvp_foreach_of (spvp_successors(cfg, block), next) {
      if (spvp_mark(m, after, next)) spvp_push(m, &pending, next);
    }
  }
  return after;
}

// A descriptor covers a buffer's first bytes, so reading one byte shows that all before it are
// there.
static void note_bound_bytes(search* s, spvp_inst load) {
  byte_range read = locate(s->p, spvp_load_pointer(s->m, load));
  uint32_t end = read.offset + (read.is_exact ? read.size : 1);
  if (read.variable && end > spvp_get(s->bound_size, read.variable))
    spvp_put(s->m, s->bound_size, read.variable, end);
}

static void find_what_always_runs(search* s, spvp_function function) {
  spvp_module* m = s->m;
  const spvp_map* after_endings = find_blocks_after_endings(m, function);
  const spvp_tree* post_dominators = spvp_get_post_dominators(m, function);
  spvp_block block = spvp_entry_block(m, function);
  for (; block && !spvp_get(after_endings, block);
       block = spvp_tree_parent(post_dominators, block)) {
    spvp_foreach_in (m, block, inst) {
      if (may_end_invocation(m, inst)) break;
      spvp_mark(m, s->always_run, inst);
      if (spvp_opcode(m, inst) == SpvOpLoad) note_bound_bytes(s, inst);
    }
  }
}

static bool is_available_to_fill(const search* s, spvp_inst input) {
  const spvp_module* m = s->m;
  if (!spvp_is_global(m, input)) return candidate_of(s->p, input) != NULL;
  if (spvp_get(s->unfit_globals, input)) return false;
  return spvp_is(m, input, SPVP_CONSTANT | SPVP_SPEC_CONSTANT) ||
         spvp_opcode(m, input) == SpvOpUndef || spvp_get(s->p->sources, input) ||
         spvp_set_of(m, input) == SPVP_SET_GLSL;
}

static bool has_only_harmless_decorations(const spvp_module* m, spvp_inst inst) {
  spvp_foreach_decoration (m, inst, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind != SpvDecorationRelaxedPrecision && kind != SpvDecorationNoSignedWrap &&
        kind != SpvDecorationNoUnsignedWrap)
      return false;
  }
  return true;
}

// Whether it is a scalar, vector or matrix of booleans or of 32-bit numbers.
static bool is_plain_type(const spvp_module* m, spvp_type type) {
  type = spvp_column_type(m, type);
  return spvp_is_bool(m, type) || spvp_width(m, type) == 32;
}

static bool has_floats(const spvp_module* m, spvp_inst value) {
  return spvp_is_float(m, spvp_column_type(m, spvp_type_of(m, value)));
}

static bool only_moves_bits(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return spvp_class_of(m, inst) == SPVP_CLASS_COMPOSITE || opcode == SpvOpBitcast ||
         opcode == SpvOpSelect || opcode == SpvOpUndef;
}

// An instruction of some other capability may be meant for one stage, or for none.
static bool is_in_every_shader(search* s, spvp_inst inst) {
  s->capabilities.count = s->extensions.count = 0;
  spvp_list_enablers(s->m, inst, &s->capabilities, &s->extensions);
  spvp_foreach (s->capabilities, capability) {
    if (capability == SpvCapabilityShader || capability == SpvCapabilityMatrix) return true;
  }
  return !s->capabilities.count && !s->extensions.count;
}

static bool is_fit_computation(search* s, spvp_inst inst) {
  spvp_module* m = s->m;
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT)) return false;
  // Some front ends load a whole block and take it apart.
  if (spvp_opcode(m, inst) == SpvOpCompositeExtract) return true;
  if (!is_plain_type(m, spvp_type_of(m, inst)) || !is_in_every_shader(s, inst)) return false;
  bool uses_floats = has_floats(m, inst);
  spvp_foreach_input (m, inst, input) {
    if (spvp_opcode(m, input) == SpvOpExtInstImport) continue;
    if (!is_plain_type(m, spvp_type_of(m, input))) return false;
    uses_floats |= has_floats(m, input);
  }
  if (!uses_floats || only_moves_bits(m, inst)) return true;
  return !s->floats_must_stay && !spvp_float_limits(m, inst);
}

static bool is_known_to_be_bound(const search* s, byte_range read) {
  if (!read.is_constant) return false;
  return spvp_get_option(s->m, "fully-bound")->integer ||
         read.offset + read.size <= spvp_get(s->bound_size, read.variable);
}

static void consider(search* s, spvp_inst inst) {
  spvp_module* m = s->m;
  precomputation* p = s->p;
  if (!spvp_type_of(m, inst) || !has_only_harmless_decorations(m, inst)) return;
  candidate found = {.inst = inst};
  spvp_foreach_input (m, inst, input) {
    if (!is_available_to_fill(s, input)) return;
    const candidate* earlier = candidate_of(p, input);
    found.reads_memory |= earlier && earlier->reads_memory;
  }
  bool may_run = spvp_get(s->always_run, inst) || spvp_may_speculate(m, inst);
  if (spvp_opcode(m, inst) == SpvOpLoad) {
    found.read = locate(p, spvp_load_pointer(m, inst));
    found.reads_memory = true;
    if (!found.read.variable || !spvp_is_plain_access(m, inst)) return;
    may_run = may_run || is_known_to_be_bound(s, found.read);
  } else if (!spvp_is_access_chain(m, inst) && !is_fit_computation(s, inst)) {
    return;
  }
  if (!may_run) return;
  spvp_append(m, &p->candidates, found);
  spvp_put(m, p->numbers, inst, p->candidates.count);
}

void find_candidates(precomputation* p, spvp_function entry_function) {
  spvp_module* m = p->m;
  search s = {.p = p,
              .m = m,
              .unfit_globals = spvp_new_map(m),
              .always_run = spvp_new_map(m),
              .bound_size = spvp_new_map(m),
              .floats_must_stay = floats_must_stay(m)};
  find_unfit_globals(&s);
  find_sources(p, s.unfit_globals);
  find_what_always_runs(&s, entry_function);
  spvp_map* called = spvp_new_map(m);
  spvp_mark_call_tree(m, spvp_get_call_graph(m), entry_function, called);
  spvp_foreach_function (m, function) {
    if (!spvp_get(called, function) || !spvp_entry_block(m, function)) continue;
    spvp_foreach_of (spvp_get_cfg(m, function)->order, block) {
      spvp_foreach_in (m, block, inst) consider(&s, inst);
    }
  }
}
