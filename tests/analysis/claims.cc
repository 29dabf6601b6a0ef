// Asks the analyses everything about a module.
#include "tests/analysis/claims.h"

namespace {

Scope WidestScope(const std::function<bool(SpvScope)>& holds) {
  if (holds(SPVP_SCOPE_DRAW)) return kDraw;
  if (holds(SpvScopeWorkgroup)) return kWorkgroup;
  if (holds(SpvScopeSubgroup)) return kSubgroup;
  return holds(SPVP_SCOPE_QUAD) ? kQuad : kNoScope;
}

ValueClaims ClaimsOf(spvp_module* m, spvp_inst value, spvp_inst at) {
  Scope uniform = WidestScope([&](SpvScope scope) {
    return spvp_is_uniform(m, value, scope) || spvp_is_uniform_at(m, value, at, scope);
  });
  return {value, spvp_int_range_at(m, value, at), spvp_float_range_at(m, value, at), uniform};
}

// An invocation that ends inside a call, or once it is demoted, skips the post-dominators.
bool MayEndInABlock(spvp_module* m) {
  if (spvp_has_capability(m, SpvCapabilityDemoteToHelperInvocation)) return true;
  spvp_foreach_function (m, function) {
    if (!spvp_is_internal_function(m, function)) continue;
    spvp_foreach_block (m, function, block) {
      spvp_inst end = spvp_last(m, block);
      if (!spvp_successors(spvp_get_cfg(m, function), block).count &&
          !spvp_has_trait(m, end, SPVP_TRAIT_RETURN) && spvp_opcode(m, end) != SpvOpUnreachable) {
        return true;
      }
    }
  }
  return false;
}

void GatherFlow(spvp_module* m, spvp_function function, bool always_ends, Claims& claims) {
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  const spvp_loops* loops = spvp_get_loops(m, function);
  spvp_foreach (loops->headers, header) {
    claims.max_trips[header] = spvp_max_trips(m, header);
    spvp_foreach_of (spvp_predecessors(cfg, header), from) {
      InstClaims& branch = claims.of[spvp_last(m, from)];
      bool is_inside = spvp_tree_contains(&loops->nesting, header, from);
      (is_inside ? branch.repeats : branch.enters).push_back(header);
    }
  }
  spvp_foreach (cfg->order, block) {
    spvp_block after = spvp_tree_parent(spvp_get_post_dominators(m, function), block);
    if (always_ends && spvp_successors(cfg, after).count) {
      claims.of[spvp_last(m, block)].followed_by = spvp_last(m, after);
    }
  }
}

void GatherValues(spvp_module* m, spvp_inst inst, InstClaims& claims) {
  if (spvp_type_of(m, inst)) claims.values.push_back(ClaimsOf(m, inst, inst));
  claims.induction = spvp_induction_of(m, inst);
  if (spvp_opcode(m, inst) == SpvOpFunctionParameter) return;
  claims.flow = WidestScope([&](SpvScope scope) { return spvp_is_uniform_flow(m, inst, scope); });
  if (spvp_opcode(m, inst) == SpvOpPhi) return;
  spvp_foreach_input (m, inst, operand) {
    if (spvp_type_of(m, operand) && !spvp_is_global(m, operand)) {
      claims.values.push_back(ClaimsOf(m, operand, inst));
    }
  }
}

}  // namespace

Claims GatherClaims(TestModule& module) {
  spvp_module* m = module.m;
  Claims claims;
  claims.of.resize(m->handle_bound);
  module.ir->settings = SPVP_TARGET_VULKAN;
  pass_outcome outcome = module.Run([&] {
    bool always_ends = !MayEndInABlock(m);
    spvp_foreach_function (m, function) {
      if (!spvp_entry_block(m, function)) continue;
      spvp_foreach_parameter (m, function, parameter)
        GatherValues(m, parameter, claims.of[parameter]);
      spvp_foreach_inst (m, function, inst) GatherValues(m, inst, claims.of[inst]);
      GatherFlow(m, function, always_ends, claims);
    }
    const spvp_liveness* live = spvp_get_liveness(m);
    claims.live.assign(live->of, live->of + live->count);
  });
  EXPECT_EQ(outcome, PASS_UNCHANGED) << module.errors;
  return claims;
}

void CheckInEachForm(const Words& module, uint32_t runs, Verdicts& verdicts,
                     const corpus::Target& target) {
  for (const std::string& assembly :
       {AssemblyAfter(module, {}, "", target), AssemblyAfter(module, {"ssa-rewrite"}, "", target),
        AssemblyAfter(module, {}, "performance", target)}) {
    TestModule t(assembly, false);
    ASSERT_TRUE(t.m) << t.errors;
    CheckClaims(t, GatherClaims(t), runs, verdicts);
  }
}
