// replace-constant-with-uniform: hides a constant behind a uniform whose value the user states.
#include <string.h>

#include "plugins/fuzz-data/common.h"

bool is_uniform_buffer(const spvp_module* m, spvp_inst variable) {
  return spvp_opcode(m, variable) == SpvOpVariable &&
         spvp_storage_of(m, variable) == SpvStorageClassUniform &&
         spvp_decoration(m, spvp_pointee_of(m, variable), SpvDecorationBlock) &&
         !spvp_points_to_volatile(m, variable);
}

// 0 if there is none, or several share the binding and the indices could mean any.
static spvp_inst find_uniform_buffer(const spvp_module* m, const uniform_use* t) {
  spvp_inst found = 0;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_decorated_value(m, inst, SpvDecorationDescriptorSet, ~t->set) != t->set ||
        spvp_decorated_value(m, inst, SpvDecorationBinding, ~t->binding) != t->binding) {
      continue;
    }
    if (found) return 0;
    found = inst;
  }
  return is_uniform_buffer(m, found) ? found : 0;
}

// 0 if the module has no such uniform.
static spvp_type uniform_type(const spvp_module* m, const uniform_use* t) {
  spvp_type type = spvp_pointee_of(m, find_uniform_buffer(m, t));
  spvp_foreach (t->indices, index) {
    type = index < spvp_element_count(m, type) ? spvp_element_type(m, type, index) : 0;
  }
  return type;
}

// Reads a number and the character after it, which must be one of `ends`.
static bool read_index(spvp_module* m, const char** text, const char* ends, uint32_t* index) {
  size_t length = strcspn(*text, ":.= ");
  char end = (*text)[length];
  uint64_t bits = 0;
  if (!end || !strchr(ends, end)) return false;
  if (!spvp_parse_number(m, spvp_int_type(m, 32, false), *text, length, &bits)) return false;
  *index = (uint32_t)bits;
  *text += length + 1;
  return true;
}

// Reads one statement, and gives its value as a constant, or 0 if the module has no uniform of a
// type that could hold it: one option may serve a whole corpus. False if it is malformed.
static bool read_statement(spvp_module* m, const char* text, uniform_use* t, spvp_inst* constant) {
  if (!read_index(m, &text, ":", &t->set) || !read_index(m, &text, ":", &t->binding)) return false;
  spvp_list indices = {0};
  for (uint32_t index; text[-1] != '='; spvp_push(m, &indices, index)) {
    if (!read_index(m, &text, ".=", &index)) return false;
  }
  t->indices = spvp_list_span(&indices);
  spvp_type type = uniform_type(m, t);
  size_t length = strcspn(text, " ");
  uint64_t bits = 0;
  bool is_number = is_plain_type(m, type) && spvp_width(m, type) && spvp_lanes(m, type) == 1;
  bool fits = is_number && spvp_parse_number(m, type, text, length, &bits);
  *constant = fits ? spvp_constant(m, type, bits) : 0;
  return fits || spvp_parse_number(m, spvp_float_type(m, 32), text, length, &bits);
}

bool propose_uniform(spvp_module* m, uniform_use* t) {
  spvp_inst chosen = 0;
  uint32_t seen = 0;
  const char* text = spvp_get_option(m, "uniforms")->string;
  for (; text && *(text += strspn(text, " ")); text += strcspn(text, " ")) {
    uniform_use stated = {0};
    spvp_inst constant = 0;
    if (!read_statement(m, text, &stated, &constant)) {
      spvp_report(m, SPVP_ERROR, 0,
                  "cannot read '%.*s' in the option 'uniforms': write "
                  "set:binding:index.index=value, such as 0:1:2.0=1.5",
                  (int)strcspn(text, " "), text);
      return false;
    }
    if (!constant || spvp_random(m, ++seen)) continue;
    *t = stated;
    chosen = constant;
  }
  t->words = spvp_concat(m, spvp_operands(m, chosen, 0), (spvp_span){0});  // A copy outlasts edits.
  return chosen && pick_use(m, &t->use, is_number_constant, chosen);
}

const char* check_uniform(spvp_module* m, const uniform_use* t) {
  spvp_inst constant = used_value(m, t->use);
  if (!is_number_constant(m, constant)) return "the use is not of a constant number";
  if (!is_replaceable(m, t->use)) return NOT_REPLACEABLE;
  if (uniform_type(m, t) != spvp_type_of(m, constant)) {
    return "the set, binding and indices lead to no uniform of the constant's type";
  }
  spvp_span words = spvp_operands(m, constant, 0);
  if (words.count != t->words.count ||
      memcmp(words.items, t->words.items, words.count * sizeof(uint32_t)) != 0) {
    return "the constant differs from the uniform's stated value";
  }
  return NULL;
}

void apply_uniform(spvp_module* m, const uniform_use* t) {
  spvp_cursor at = spvp_before(m, needed_before(m, t->use));
  spvp_inst pointer = spvp_emit_constant_chain(m, at, find_uniform_buffer(m, t), t->indices);
  spvp_set_operand(m, t->use.user, t->use.index, spvp_emit_load(m, at, pointer));
}
