// Transformations that between them use every type of field, and a pass with a planted bug.
#include <signal.h>
#include <spvpass/fuzz.h>
#include <spvpass/spvpass.h>
#include <unistd.h>

static spvp_inst pick_code(spvp_module* m) {
  spvp_list code = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) spvp_push(m, &code, inst);
  }
  return spvp_pick(m, spvp_list_span(&code));
}

static const char* check_place(const spvp_module* m, spvp_inst before) {
  SpvOp opcode = spvp_opcode(m, before);
  spvp_inst merge = spvp_merge_inst(m, spvp_parent(m, before));
  bool fits =
      opcode != SpvOpPhi && opcode != SpvOpVariable && (!merge || spvp_next(m, merge) != before);
  return fits ? NULL : "nothing may stand there";
}

static spvp_inst some_number(spvp_module* m) {
  return spvp_intern(m, SpvOpConstant, spvp_intern(m, SpvOpTypeInt, 0, 32, 0), spvp_random(m, 8));
}

// Copies a used integer twice: once under a fresh id, and once under a spare one.
typedef struct copy {
  spvp_operand_use use;
  uint32_t fresh_id;
} copy;

static const spvp_field copy_fields[] = {
    SPVP_FIELD("use", copy, use, .type = SPVP_FIELD_USE),
    SPVP_FIELD("fresh-id", copy, fresh_id, .type = SPVP_FIELD_FRESH_ID),
};

static bool propose_copy(spvp_module* m, void* instance) {
  spvp_inst user = pick_code(m);
  ((copy*)instance)->use = (spvp_operand_use){user, spvp_random(m, 2)};
  return true;
}

static const char* check_copy(spvp_module* m, const void* instance) {
  spvp_operand_use use = ((const copy*)instance)->use;
  SpvOp opcode = spvp_opcode(m, use.user);
  bool is_free = opcode == SpvOpCopyObject || (opcode >= SpvOpSNegate && opcode <= SpvOpIMul);
  return is_free ? NULL : "the user is no copy or arithmetic";
}

static void apply_copy(spvp_module* m, const void* instance) {
  const copy* c = instance;
  spvp_inst value = spvp_operand(m, c->use.user, c->use.index);
  spvp_cursor at = spvp_before(m, c->use.user);
  spvp_inst inner = spvp_emit(m, at, SpvOpCopyObject, spvp_type_of(m, value), value);
  spvp_inst outer = spvp_emit(m, at, SpvOpCopyObject, spvp_type_of(m, value), inner);
  spvp_bind_id(m, outer, c->fresh_id);
  spvp_set_operand(m, c->use.user, c->use.index, outer);
  spvp_add_synonym(m, value, inner);
  spvp_add_synonym(m, outer, value);
  uint32_t savepoint = spvp_savepoint(m);
  spvp_add_fact(m, outer, SPVP_FACT_IRRELEVANT);
  spvp_forget_facts(m, inner);
  spvp_roll_back(m, savepoint);
}

// Adds unused arithmetic on pairs of constants.
typedef struct sum {
  uint32_t opcode, fresh_id;
  spvp_span pairs;
} sum;

typedef struct sums {
  spvp_inst before;
  spvp_groups groups;
  spvp_span notes, unused;
} sums;

static const spvp_field sum_fields[] = {
    SPVP_FIELD("opcode", sum, opcode, .type = SPVP_FIELD_OPCODE),
    SPVP_FIELD("fresh-id", sum, fresh_id, .type = SPVP_FIELD_FRESH_ID, .optional = true),
    SPVP_FIELD("pairs", sum, pairs, .type = SPVP_FIELD_ID_MAP),
};

static const spvp_field sums_fields[] = {
    SPVP_FIELD("before", sums, before, .type = SPVP_FIELD_INST),
    SPVP_FIELD("sums", sums, groups, .type = SPVP_FIELD_GROUPS, .group_size = sizeof(sum),
               .group = SPVP_ARRAY(sum_fields)),
    SPVP_FIELD("null", sums, notes, .type = SPVP_FIELD_NUMBERS),
    SPVP_FIELD("unused", sums, unused, .type = SPVP_FIELD_IDS, .optional = true),
};

static const spvp_option sums_options[] = {
    {"opcode", "The arithmetic, by number.", SPVP_OPTION_INT, "128", 0, 0},
};

static bool propose_sums(spvp_module* m, void* instance) {
  sums* s = instance;
  sum* groups = spvp_alloc(m, sum, 2);
  spvp_list constants = {0};
  for (int i = 0; i < 4; i++) spvp_push(m, &constants, some_number(m));
  if (m->failed) return false;
  for (size_t i = 0; i < 2; i++) {
    groups[i] = (sum){(uint32_t)spvp_get_option(m, "opcode")->integer, i ? spvp_fresh_id(m) : 0,
                      spvp_span_of(constants.items + 2 * i, 2)};
  }
  s->before = pick_code(m);
  s->groups = (spvp_groups){groups, 1 + spvp_random(m, 2)};
  s->unused = spvp_span_of(constants.items, spvp_random(m, 3));
  if (spvp_donor(m, 0)) s->notes = spvp_span_of(&spvp_donor(m, 0)->version, 1);
  return true;
}

static const char* check_sums(spvp_module* m, const void* instance) {
  return check_place(m, ((const sums*)instance)->before);
}

static void apply_sums(spvp_module* m, const void* instance) {
  const sums* s = instance;
  for (uint32_t i = 0; i < s->groups.count; i++) {
    const sum* group = (const sum*)s->groups.items + i;
    for (uint32_t at = 0; at < group->pairs.count; at += 2) {
      const spvp_inst* pair = group->pairs.items + at;
      spvp_inst result = spvp_emit(m, spvp_before(m, s->before), group->opcode,
                                   spvp_type_of(m, pair[0]), pair[0], pair[1]);
      spvp_bind_id(m, result, at ? 0 : group->fresh_id);
      spvp_add_fact(m, result, SPVP_FACT_IRRELEVANT);
    }
  }
}

// Changes nothing, and holds if a value has that many synonyms and is relevant.
typedef struct expectation {
  spvp_inst value;
  uint32_t synonyms;
} expectation;

static const spvp_field expectation_fields[] = {
    SPVP_FIELD("value", expectation, value, .type = SPVP_FIELD_ID),
    SPVP_FIELD("synonyms", expectation, synonyms, .type = SPVP_FIELD_NUMBER),
};

static bool propose_expectation(spvp_module* m, void* instance) {
  ((expectation*)instance)->value = pick_code(m);
  return true;
}

static const char* check_expectation(spvp_module* m, const void* instance) {
  const expectation* e = instance;
  if (spvp_has_fact(m, e->value, SPVP_FACT_IRRELEVANT)) return "the value is irrelevant";
  uint32_t count = 0;
  for (spvp_inst at = e->value; (at = spvp_next_synonym(m, at)) != e->value;) count++;
  return count == e->synonyms ? NULL : "the synonyms differ";
}

static void apply_expectation(spvp_module* m, const void* instance) {
  (void)m;
  (void)instance;
}

static const spvp_transformation transformations[] = {
    {"toy-copy",
     "",
     sizeof(copy),
     SPVP_ARRAY(copy_fields),
     propose_copy,
     check_copy,
     apply_copy,
     {0}},
    {"toy-sums", "", sizeof(sums), SPVP_ARRAY(sums_fields), propose_sums, check_sums, apply_sums,
     SPVP_ARRAY(sums_options)},
    {"toy-expect",
     "",
     sizeof(expectation),
     SPVP_ARRAY(expectation_fields),
     propose_expectation,
     check_expectation,
     apply_expectation,
     {0}},
};

static const spvp_option bug_options[] = {
    {"how", "crash, hang or break", SPVP_OPTION_STRING, "break", 0, 0},
};

// The bug needs an unused addition whose second operand is a copy.
static spvp_status run_bug(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) != SpvOpIAdd || spvp_is_used(m, inst)) continue;
    if (spvp_opcode(m, spvp_operand(m, inst, 1)) != SpvOpCopyObject) continue;
    char how = *spvp_get_option(m, "how")->string;
    if (how == 'c') raise(SIGKILL);
    if (how == 'h') pause();
    spvp_rewrite(m, inst, SpvOpFNegate, spvp_type_of(m, inst), spvp_operand(m, inst, 0));
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "planted-bug", .run_function = run_bug, .options = SPVP_ARRAY(bug_options)},
};

SPVP_PLUGIN(.name = "toys", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .transformations = SPVP_ARRAY(transformations));
