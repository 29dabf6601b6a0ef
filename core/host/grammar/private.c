// Turns a plugin's description of an extension into entries, and refuses what clashes.
#include "core/host/grammar/private.h"

#include <string.h>

#include "core/host/grammar/operands.h"

enum { FIRST_VENDOR_OPCODE = 4096, MAX_OPERANDS = 255 };

typedef struct extender {
  grammar* g;
  struct arena* arena;
  const char* plugin;
  extension needed;  // EXTENSION_COUNT for none
} extender;

// An entry that is yet to be added.
typedef struct draft {
  const char* what;
  grammar_entry entry;
  grammar_detail detail;
} draft;

static const char* copy_of(const extender* x, const char* string) {
  return arena_string(x->arena, string ? string : "", string ? strlen(string) : 0);
}

static draft new_draft(const extender* x, const char* what, const char* name, uint32_t value) {
  return (draft){
      what,
      {.value = value,
       .first_version = x->needed == EXTENSION_COUNT ? SPIRV_VERSION(1, 0) : SPIRV_VERSION_NONE,
       .last_version = SPIRV_VERSION_NONE,
       .extensions.count = x->needed != EXTENSION_COUNT,
       .plain_min = 1},
      {.name = copy_of(x, name), .plugin = x->plugin, .extension = (uint16_t)x->needed}};
}

static void add(const extender* x, private_table table, draft* d) {
  grammar* g = x->g;
  d->entry.name = GRAMMAR_PRIVATE | g->details.count;
  vec_push(x->arena->heap, &g->details, d->detail);
  vec_push(x->arena->heap, &g->tables[table], d->entry);
  grammar_entry* entries = g->tables[table].items;
  uint32_t at = g->tables[table].count - 1;
  for (; at && entries[at - 1].value > d->entry.value; at--) entries[at] = entries[at - 1];
  entries[at] = d->entry;
}

static const char* refuse(const extender* x, const draft* d, const char* why) {
  return arena_format(x->arena, "has a malformed grammar: the %s '%s' %s", d->what, d->detail.name,
                      why);
}

static const char* clash(const extender* x, const draft* d, const grammar_entry* other,
                         const char* in_what) {
  const char* owner =
      other && other->name & GRAMMAR_PRIVATE
          ? arena_format(x->arena, "the plugin '%s'", grammar_detail_of(x->g, other)->plugin)
          : "SPIR-V's grammar";
  return arena_format(x->arena, "declares the %s '%s', whose %s is that of '%s' in %s", d->what,
                      d->detail.name, in_what, other ? grammar_name(x->g, other) : d->detail.name,
                      owner);
}

// What assembly can spell bare.
static bool is_word(const char* name) {
  static const char allowed[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  return *name && !strchr("0123456789", *name) && !name[strspn(name, allowed)];
}

static const char* check_new(const extender* x, const draft* d, const grammar_entry* namesake,
                             const grammar_entry* same_number) {
  if (!is_word(d->detail.name)) return refuse(x, d, "needs a name of letters, digits and '_'");
  if (namesake) return clash(x, d, namesake, "name");
  if (!same_number) return NULL;
  return clash(x, d, same_number, arena_format(x->arena, "number %u", d->entry.value));
}

static const char* check_room(const extender* x, const draft* d, private_table table) {
  if (x->g->tables[table].count < GRAMMAR_PRIVATE_LIMIT) return NULL;
  return arena_format(x->arena, "declares the %s '%s', but all plugins together may add only %d",
                      d->what, d->detail.name, GRAMMAR_PRIVATE_LIMIT);
}

static const char* add_extension(extender* x, const char* name) {
  const grammar* g = x->g;
  draft d =
      new_draft(x, "extension", name, EXTENSION_COUNT + 1 + g->tables[PRIVATE_EXTENSIONS].count);
  extension known = grammar_extension_named(g, name, strlen(name));
  if (known < EXTENSION_COUNT) return clash(x, &d, NULL, "name");
  const grammar_entry* namesake =
      known == EXTENSION_COUNT ? NULL
                               : &g->tables[PRIVATE_EXTENSIONS].items[known - EXTENSION_COUNT - 1];
  const char* problem = check_new(x, &d, namesake, NULL);
  if (!problem) problem = check_room(x, &d, PRIVATE_EXTENSIONS);
  if (problem) return problem;
  add(x, PRIVATE_EXTENSIONS, &d);
  x->needed = (extension)d.entry.value;
  return NULL;
}

static const grammar_entry* capability_named(const grammar* g, const char* name) {
  return grammar_enumerant_named(g, OPERAND_Capability, name, strlen(name));
}

static const char* add_capability(const extender* x, const spvp_capability* capability) {
  draft d = new_draft(x, "capability", capability->name, capability->number);
  const char* problem = check_new(x, &d, capability_named(x->g, d.detail.name),
                                  grammar_enumerant(x->g, OPERAND_Capability, d.entry.value));
  if (!problem && d.entry.value > UINT16_MAX) problem = refuse(x, &d, "has a number above 65535");
  if (!problem) problem = check_room(x, &d, PRIVATE_CAPABILITIES);
  if (!problem) add(x, PRIVATE_CAPABILITIES, &d);
  return problem;
}

// Steps past the next word if it is `word`, or that with a quantifier.
static bool take(const char** at, const char* word) {
  const char* start = *at + strspn(*at, " ");
  if (strcspn(start, " ?*") != strlen(word) || memcmp(start, word, strlen(word)) != 0) return false;
  *at = start + strlen(word);
  return true;
}

static bool take_kind(const char** at, uint8_t* kind) {
  static const char names[][20] = {
      [OPERAND_ID] = "IdRef",
      [OPERAND_SCOPE_ID] = "IdScope",
      [OPERAND_SEMANTICS_ID] = "IdMemorySemantics",
      [OPERAND_LITERAL] = "LiteralInteger",
      [OPERAND_FLOAT] = "LiteralFloat",
      [OPERAND_STRING] = "LiteralString",
  };
  for (*kind = 0; *kind < OPERAND_KIND_COUNT; ++*kind) {
    const char* name = *kind < COUNT_OF(names) ? names[*kind] : "";
    if (operand_is_enum(*kind)) name = grammar_kind_name(NULL, *kind);
    if (*name && take(at, name)) return true;
  }
  return false;
}

static const char* read_operands(const extender* x, draft* d, const char* at) {
  grammar_operand* operands = ARENA_NEW(x->arena, grammar_operand, strlen(at) / 2 + 1);
  uint16_t count = 0;
  for (quantifier last = QUANTIFIER_ONE; *(at += strspn(at, " ")); count++) {
    grammar_operand* operand = &operands[count];
    if (!take_kind(&at, &operand->kind)) {
      int length = (int)strcspn(at, " ");
      return refuse(x, d, arena_format(x->arena, "cannot have '%.*s' as an operand", length, at));
    }
    if (*at == '?' || *at == '*')
      operand->quantifier = *at++ == '?' ? QUANTIFIER_OPTIONAL : QUANTIFIER_ANY;
    if (last == QUANTIFIER_ANY || operand->quantifier < last)
      return refuse(x, d, "must have its optional operands last, and a repeated one after those");
    if (count == MAX_OPERANDS) return refuse(x, d, "has more than 255 operands");
    last = operand->quantifier;
  }
  d->detail.operands = operands;
  d->entry.operands.count = count;
  return NULL;
}

static const char* read_instruction(const extender* x, draft* d, const spvp_instruction* inst,
                                    bool is_opcode) {
  const char* at = inst->operands ? inst->operands : "";
  bool has_result = !is_opcode || take(&at, "IdResultType");
  if (is_opcode && has_result != take(&at, "IdResult"))
    return refuse(x, d, "must start with both IdResultType and IdResult, or with neither");
  if ((unsigned)inst->behavior > SPVP_BEHAVIOR_CONVERGENT)
    return refuse(x, d, "has an unknown behaviour");
  if (inst->behavior != SPVP_BEHAVIOR_ANY && !has_result)
    return refuse(x, d, "has no result, so its behaviour must be SPVP_BEHAVIOR_ANY");
  if (inst->compute && inst->behavior != SPVP_BEHAVIOR_PURE &&
      inst->behavior != SPVP_BEHAVIOR_ANCHORED) {
    return refuse(x, d, "has a `compute` function, so its behaviour must be PURE or ANCHORED");
  }
  d->detail.behavior = (uint8_t)inst->behavior;
  d->detail.compute = inst->compute;
  d->detail.data = inst->data;
  d->entry.has_type = d->entry.has_result = is_opcode && has_result;
  d->entry.op_class = is_opcode ? CLASS_Reserved : 0;
  if (inst->capability) {
    const grammar_entry* capability = capability_named(x->g, inst->capability);
    if (!capability) {
      return refuse(x, d,
                    arena_format(x->arena, "needs the unknown capability '%s'", inst->capability));
    }
    d->detail.capability = (uint16_t)capability->value;
    d->entry.capabilities.count = 1;
  }
  return read_operands(x, d, at);
}

static const char* add_opcode(const extender* x, const spvp_instruction* inst) {
  draft d = new_draft(x, "opcode", inst->name, inst->number);
  const char* name = d.detail.name;
  const char* problem = check_new(x, &d, grammar_opcode_named(x->g, name, strlen(name)),
                                  grammar_opcode(x->g, inst->number));
  if (problem) return problem;
  if (strncmp(name, "Op", 2) != 0 || name[2] < 'A' || name[2] > 'Z' || !strcmp(name, "OpUnknown"))
    return refuse(x, &d, "needs a name of its own that starts with 'Op' and a capital");
  if (inst->number < FIRST_VENDOR_OPCODE || inst->number > UINT16_MAX)
    return refuse(x, &d, "needs a number from 4096 to 65535");
  problem = read_instruction(x, &d, inst, true);
  if (!problem) add(x, PRIVATE_OPCODES, &d);
  return problem;
}

static const char* add_set_instruction(const extender* x, ext_set set,
                                       const spvp_instruction* inst) {
  draft d = new_draft(x, "extended instruction", inst->name, inst->number);
  const char* name = d.detail.name;
  const char* problem = check_new(x, &d, grammar_ext_inst_named(x->g, set, name, strlen(name)),
                                  grammar_ext_inst(x->g, set, inst->number));
  if (!problem) problem = read_instruction(x, &d, inst, false);
  if (!problem) add(x, PRIVATE_FIRST_SET + set - EXT_SET_COUNT, &d);
  return problem;
}

static const char* add_set(const extender* x, const char* name, spvp_array instructions) {
  ext_set set = EXT_SET_COUNT + x->g->tables[PRIVATE_SETS].count;
  draft d = new_draft(x, "instruction set", name, set);
  if (!*d.detail.name) return refuse(x, &d, "needs a name, in `set`");
  ext_set known = grammar_ext_set_named(x->g, d.detail.name, strlen(d.detail.name));
  if (known == EXT_SET_UNKNOWN_NON_SEMANTIC)
    return refuse(x, &d, "is non-semantic, and such a set needs no grammar");
  if (known >= EXT_SET_COUNT)
    return clash(x, &d, &x->g->tables[PRIVATE_SETS].items[known - EXT_SET_COUNT], "name");
  if (known != EXT_SET_UNKNOWN) return clash(x, &d, NULL, "name");
  const char* problem = check_room(x, &d, PRIVATE_SETS);
  if (!problem) add(x, PRIVATE_SETS, &d);
  for (uint32_t i = 0; !problem && i < instructions.count; i++) {
    problem = add_set_instruction(x, set, (const spvp_instruction*)instructions.items + i);
  }
  return problem;
}

const char* grammar_extend(grammar* g, arena* a, const char* plugin, const spvp_extension* added) {
  extender x = {g, a, arena_string(a, plugin, strlen(plugin)), EXTENSION_COUNT};
  const char* problem = added->name ? add_extension(&x, added->name) : NULL;
  for (uint32_t i = 0; !problem && i < added->capabilities.count; i++) {
    problem = add_capability(&x, (const spvp_capability*)added->capabilities.items + i);
  }
  for (uint32_t i = 0; !problem && i < added->opcodes.count; i++) {
    problem = add_opcode(&x, (const spvp_instruction*)added->opcodes.items + i);
  }
  if (problem || (!added->set && !added->set_instructions.count)) return problem;
  return add_set(&x, added->set, added->set_instructions);
}
