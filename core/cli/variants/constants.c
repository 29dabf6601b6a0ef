// Finds constants by name or SpecId, and reads each value as the type of its constant.
#include "core/cli/variants/constants.h"

#include <string.h>

#include "core/host/codec/literal.h"
#include "core/host/pipeline/plan.h"
#include "core/host/plugin/option_value.h"
#include "core/host/validate/load.h"

typedef struct constant {
  spvp_type type;
  uint32_t next;  // another constant with the same SpecId, as an index plus one; or 0
} constant;

typedef struct constant_name {
  const char* name;
  bool has_spec_id, is_ambiguous;
  uint32_t spec_id, other_spec_id;  // the second is set if the name is ambiguous
} constant_name;

struct spec_constants {
  const spvp_module* m;
  VEC(constant) list;
  VEC(constant_name) names;
  hash_map by_id, by_name;  // to an index into `list` or `names`, plus one
  word_vec spec_ids;        // each once
  bool has_named_spec_id;
};

// Reading the module

static void add_name(spec_constants* all, const char* name, spvp_inst decoration) {
  uint32_t* slot = hash_map_slot_bytes(&all->by_name, name, strlen(name));
  if (!*slot) {
    vec_push(all->by_name.heap, &all->names, (constant_name){.name = name});
    *slot = all->names.count;
  }
  if (!decoration) return;
  constant_name* entry = &all->names.items[*slot - 1];
  uint32_t spec_id = spvp_decoration_value(all->m, decoration);
  if (!entry->has_spec_id) entry->spec_id = spec_id;
  if (entry->spec_id != spec_id) {
    entry->is_ambiguous = true;
    entry->other_spec_id = spec_id;
  }
  entry->has_spec_id = all->has_named_spec_id = true;
}

static void add_constant(spec_constants* all, spvp_inst inst) {
  const spvp_module* m = all->m;
  bool is_scalar = spvp_has_trait(m, inst, SPVP_TRAIT_SPEC_SCALAR);
  spvp_inst decoration = is_scalar ? spvp_decoration(m, inst, SpvDecorationSpecId) : 0;
  spvp_foreach_attachment (m, inst, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpName) add_name(all, spvp_string(m, user, 1), decoration);
  }
  if (!decoration) return;
  uint32_t spec_id = spvp_decoration_value(m, decoration);
  uint32_t* first = hash_map_slot(&all->by_id, spec_id);
  if (!*first) vec_push(all->by_id.heap, &all->spec_ids, spec_id);
  vec_push(all->by_id.heap, &all->list, (constant){spvp_type_of(m, inst), *first});
  *first = all->list.count;
}

const spec_constants* spec_constants_read(arena* a, const pipeline* p, file_contents module,
                                          diag_sink* sink) {
  const pipeline_settings* settings = plan_of(p)->settings;
  input* in = ARENA_NEW(a, input, 1);
  if (!load_for_target(in, a->heap, module.bytes, module.size, &settings->validate, false, sink))
    return NULL;
  const ir_module* ir = validate_binary(&in->binary, &settings->validate_input, sink);
  if (!ir) return NULL;
  spec_constants* all = ARENA_NEW(a, spec_constants, 1);
  *all = (spec_constants){.m = &ir->view, .by_id.heap = a->heap, .by_name.heap = a->heap};
  spvp_foreach_in (all->m, SPVP_GLOBALS, inst) {
    SpvOp opcode = spvp_opcode(all->m, inst);
    if (opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp) add_constant(all, inst);
  }
  return all;
}

// Keys

// YAML 1.1 and assembly read 010 as eight, and YAML 1.2 reads it as ten.
static void refuse_leading_zero(const reader* r, const node* n) {
  const char* digits = n->text + (*n->text == '-' || *n->text == '+');
  if (digits[0] != '0' || !digits[1] || digits[strspn(digits, "0123456789")]) return;
  reader_fail(r, n->place, "'%s' could be octal or decimal. Write it without the leading zero.",
              n->text);
}

static const char* list_spec_ids(arena* a, const spec_constants* all) {
  enum { MOST_LISTED = 20 };
  if (!all->spec_ids.count) return "It has no specialisation constants.";
  text list = {.heap = a->heap};
  for (uint32_t i = 0; i < all->spec_ids.count && i < MOST_LISTED; i++)
    text_format(&list, "%s%u", i ? ", " : "", all->spec_ids.items[i]);
  return arena_format(a, "Its SpecIds %s %s.",
                      all->spec_ids.count > MOST_LISTED ? "include" : "are", text_string(&list));
}

static const char* advise_on_name(arena* a, const spec_constants* all, const char* typed) {
  if (strpbrk(typed, ":="))
    return " Write a constant as `NAME: VALUE`, with a space after the colon.";
  if (!all->has_named_spec_id) {
    return arena_format(a, " %s%s", list_spec_ids(a, all),
                        all->spec_ids.count ? " None has a name, as in a stripped module." : "");
  }
  suggestion nearest = {.typed = typed, .length = strlen(typed)};
  for (uint32_t i = 0; i < all->names.count; i++) {
    if (all->names.items[i].has_spec_id) suggestion_offer(&nearest, all->names.items[i].name);
  }
  return suggestion_hint(&nearest, a);
}

static uint32_t expect_name(const reader* r, const spec_constants* all, const node* key) {
  uint32_t found = hash_map_get_bytes(&all->by_name, key->text, strlen(key->text));
  if (!found) {
    reader_fail(r, key->place, "The module has no specialisation constant named '%s'.%s", key->text,
                advise_on_name(r->arena, all, key->text));
  }
  const constant_name* entry = &all->names.items[found - 1];
  if (!entry->has_spec_id)
    reader_fail(r, key->place, "The constant '%s' has no SpecId, so it cannot be set.", key->text);
  if (entry->is_ambiguous) {
    reader_fail(
        r, key->place,
        "The constants with SpecIds %u and %u are both named '%s'. Give the SpecId instead.",
        entry->spec_id, entry->other_spec_id, key->text);
  }
  return entry->spec_id;
}

uint32_t expect_spec_id(const reader* r, const spec_constants* constants, const node* key) {
  refuse_leading_zero(r, key);
  uint64_t spec_id = 0;
  literal_fault fault = literal_parse(LITERAL_UNSIGNED, key->text, strlen(key->text), &spec_id);
  if (fault == LITERAL_MALFORMED) return expect_name(r, constants, key);
  if (fault || !hash_map_get(&constants->by_id, spec_id)) {
    reader_fail(r, key->place, "The module has no constant with SpecId %s. %s", key->text,
                list_spec_ids(r->arena, constants));
  }
  return (uint32_t)spec_id;
}

// Values

static const char* describe_key(arena* a, const node* key) {
  return arena_format(a, hex_digit_value(*key->text) < 10 ? "SpecId %s" : "'%s'", key->text);
}

static uint64_t read_boolean(const reader* r, const node* key, const node* value) {
  if (!strcmp(value->text, "0") || !strcmp(value->text, "1")) return *value->text == '1';
  spvp_value parsed;
  if (option_parse(&(spvp_option){.type = SPVP_OPTION_BOOL}, value->text, &parsed))
    return (uint64_t)parsed.integer;
  reader_fail(r, value->place, "Expected true or false for %s, but found '%s'.",
              describe_key(r->arena, key), value->text);
}

static uint64_t read_number(const reader* r, literal_type type, const node* key,
                            const node* value) {
  if (!type.is_float) refuse_leading_zero(r, value);
  uint64_t bits = 0;
  literal_fault fault = literal_parse(type, value->text, strlen(value->text), &bits);
  if (!fault) return bits;
  const char* integer = type.is_signed ? "signed integer" : "unsigned integer";
  reader_fail(r, value->place, "Expected %s %u-bit %s for %s, but found '%s'%s.",
              type.width == 8 ? "an" : "a", type.width, type.is_float ? "float" : integer,
              describe_key(r->arena, key), value->text,
              fault == LITERAL_OUT_OF_RANGE ? ", which is out of range" : "");
}

static uint64_t read_value(const reader* r, const spvp_module* m, spvp_type type, const node* key,
                           const node* value) {
  if (spvp_is_bool(m, type)) return read_boolean(r, key, value);
  SpvOp opcode = spvp_opcode(m, type);
  if (opcode != SpvOpTypeInt && opcode != SpvOpTypeFloat) {
    reader_fail(r, key->place, "The module is invalid, as %s is neither a boolean nor a number.",
                describe_key(r->arena, key));
  }
  uint32_t count = spvp_operand_count(m, type);
  uint32_t declaration[] = {(count + 2) << 16 | opcode, 0, spvp_operand(m, type, 0),
                            count > 1 ? spvp_operand(m, type, 1) : 0};
  return read_number(r, literal_type_of(declaration), key, value);
}

// As in Vulkan, all the constants that have one SpecId get the same bits.
uint64_t expect_spec_bits(const reader* r, const spec_constants* constants, uint32_t spec_id,
                          const node* key, const node* value) {
  if (value->kind != NODE_SCALAR) expect_text(r, value, describe_key(r->arena, key));
  const constant* c = &constants->list.items[hash_map_get(&constants->by_id, spec_id) - 1];
  uint64_t bits = read_value(r, constants->m, c->type, key, value);
  while (c->next) {
    c = &constants->list.items[c->next - 1];
    if (read_value(r, constants->m, c->type, key, value) == bits) continue;
    reader_fail(r, value->place,
                "Constants of several types have SpecId %u, and '%s' has other bits in each. Give "
                "them SpecIds of their own in the shader.",
                spec_id, value->text);
  }
  return bits;
}
