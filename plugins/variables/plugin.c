// The plugin's descriptor, and what its passes share.
#include "variables.h"

spvp_list local_variables(spvp_module* m, spvp_function function) {
  spvp_list variables = {0};
  spvp_foreach_in (m, spvp_entry_block(m, function), inst) {
    if (spvp_opcode(m, inst) == SpvOpUntypedVariableKHR) continue;
    if (spvp_opcode(m, inst) != SpvOpVariable) break;
    spvp_push(m, &variables, inst);
  }
  return variables;
}

static bool accesses_whole(const spvp_module* m, spvp_inst access, spvp_inst pointer) {
  spvp_inst value = spvp_opcode(m, access) == SpvOpStore ? spvp_operand(m, access, 1) : access;
  return spvp_is_plain_access(m, access) && spvp_type_of(m, value) == spvp_pointee_of(m, pointer);
}

bool list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers) {
  pointers->count = 0;
  spvp_push(m, pointers, variable);
  spvp_foreach (*pointers, pointer) {
    spvp_foreach_use (m, pointer, use) {
      spvp_inst user = spvp_user(m, use);
      if (spvp_use_index(m, use) != 0) return false;
      if (spvp_is_access_chain(m, user)) {
        spvp_push(m, pointers, user);
      } else if (!accesses_whole(m, user, pointer)) {
        return false;
      }
    }
    if (spvp_points_to_volatile(m, pointer)) return false;
  }
  return !m->failed;
}

void inherit(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags) {
  if (spvp_is(m, from, flags & SPVP_NON_UNIFORM)) spvp_decorate(m, to, SpvDecorationNonUniform);
  if (spvp_is(m, from, flags & SPVP_RELAXED_PRECISION)) {
    spvp_decorate(m, to, SpvDecorationRelaxedPrecision);
  }
}

static const spvp_option replacement_options[] = {{
    .name = "max-elements",
    .summary = "Larger aggregates that are also loaded or stored whole stay; 0 for no limit.",
    .type = SPVP_OPTION_INT,
    .default_value = "100",
    .max = UINT32_MAX,
}};

static const spvp_option reduction_options[] = {{
    .name = "threshold",
    .summary = "A load is narrowed when less than this share of its elements is used.",
    .type = SPVP_OPTION_FLOAT,
    .default_value = "0.9",
}};

static const spvp_pass passes[] = {
    {
        .name = "scalar-replacement",
        .summary = "Splits local structs and arrays that are indexed only by constants into one "
                   "variable for each element.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = replace_aggregates,
        .options = SPVP_ARRAY(replacement_options),
    },
    {
        .name = "convert-local-access-chains",
        .summary = "Turns accesses to parts of local variables into whole loads and stores with "
                   "extractions and insertions, for ssa-rewrite.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = convert_access_chains,
    },
    {
        .name = "combine-access-chains",
        .summary = "Joins an access chain to the one that it starts from.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = combine_access_chains,
    },
    {
        .name = "copy-propagate-arrays",
        .summary = "Reads memory that cannot change in place, instead of from a local copy.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = propagate_copies,
    },
    {
        .name = "reduce-load-size",
        .summary = "Loads only the used elements of a struct or array in read-only memory.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = reduce_loads,
        .options = SPVP_ARRAY(reduction_options),
    },
    {
        .name = "private-to-local",
        .summary = "Makes local the private variables that only entry points use.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = localise_privates,
    },
};

SPVP_PLUGIN(.name = "variables", .version = "1.0", .passes = SPVP_ARRAY(passes));
