// Kinds that build composites and take them apart, noting the synonyms that result.
#include "plugins/fuzz-data/common.h"

uint32_t size_of(const spvp_module* m, spvp_inst composite) {
  return spvp_element_count(m, spvp_type_of(m, composite));
}

static bool is_composite(spvp_module* m, spvp_inst value) {
  return size_of(m, value) && is_plain(m, value);
}

static bool is_vector(spvp_module* m, spvp_inst value) {
  return spvp_lanes(m, spvp_type_of(m, value)) > 1 && is_plain(m, value);
}

// The relevant value that was put at this index of a composite, or 0.
static spvp_inst known_element(spvp_module* m, spvp_inst composite, uint32_t index) {
  enum { MOST_STEPS = 16 };
  for (int i = 0; i < MOST_STEPS && composite; i++) {
    if (is_irrelevant(m, composite) || spvp_is(m, composite, SPVP_DECORATED)) return 0;
    SpvOp opcode = spvp_opcode(m, composite);
    spvp_inst element = 0;
    if (opcode == SpvOpCompositeConstruct || opcode == SpvOpConstantComposite) {
      if (spvp_operand_count(m, composite) != size_of(m, composite)) return 0;
      element = spvp_operand(m, composite, index);
    } else if (opcode == SpvOpCompositeInsert && spvp_insert_indices(m, composite).count == 1) {
      if (spvp_insert_indices(m, composite).items[0] == index)
        element = spvp_insert_object(m, composite);
      composite = spvp_insert_composite(m, composite);
    } else if (opcode == SpvOpVectorShuffle) {
      spvp_lane from = spvp_shuffle_source(m, composite, index);
      composite = from.value;
      index = from.index;
    } else {
      return 0;
    }
    if (element) return is_relevant(m, element) ? element : 0;
  }
  return 0;
}

// composite-construct

bool propose_construct(spvp_module* m, construction* t) {
  t->before = random_site(m);
  spvp_list values = spvp_values_before(m, t->before);
  spvp_inst model = pick_from(m, &values, is_plain, 0);
  if (!model) return false;
  t->type = spvp_type_of(m, model);
  if (is_scalar(m, model)) t->type = spvp_vector_type(m, t->type, 2 + spvp_random(m, 3));
  spvp_list elements = {0};
  for (uint32_t i = 0; i < spvp_element_count(m, t->type); i++) {
    spvp_type type = spvp_element_type(m, t->type, i);
    spvp_inst element = pick_from(m, &values, is_plain, type);
    spvp_push(m, &elements, element ? element : spvp_zero(m, type));
  }
  t->elements = spvp_list_span(&elements);
  return true;
}

const char* check_construct(spvp_module* m, const construction* t) {
  uint32_t count = spvp_element_count(m, t->type);
  if (!count || count != t->elements.count || !is_plain_type(m, t->type)) {
    return "the type is no suitable composite with that many elements";
  }
  for (uint32_t i = 0; i < count; i++) {
    spvp_inst element = t->elements.items[i];
    if (!is_plain(m, element) || spvp_type_of(m, element) != spvp_element_type(m, t->type, i)) {
      return "an element has the wrong type";
    }
  }
  return check_site(m, t->before, t->elements);
}

void apply_construct(spvp_module* m, const construction* t) {
  spvp_cursor at = spvp_before(m, t->before);
  inherit_irrelevance(m, spvp_emit_span(m, at, SpvOpCompositeConstruct, t->type, t->elements));
}

// composite-extract

bool propose_extract(spvp_module* m, extraction* t) {
  if (!place(m, &t->composite, &t->before, is_composite)) return false;
  t->index = spvp_random(m, size_of(m, t->composite));
  return true;
}

const char* check_extract(spvp_module* m, const extraction* t) {
  if (!is_composite(m, t->composite) || t->index >= size_of(m, t->composite)) {
    return "the value is no suitable composite with that index";
  }
  return check_site(m, t->before, SPVP_WORDS(t->composite));
}

void apply_extract(spvp_module* m, const extraction* t) {
  spvp_inst result = spvp_emit_extract(m, spvp_before(m, t->before), t->composite, t->index);
  spvp_inst known = known_element(m, t->composite, t->index);
  if (!inherit_irrelevance(m, result) && known) spvp_add_synonym(m, known, result);
}

// composite-insert

static spvp_type type_at(const spvp_module* m, const insertion* t) {
  return spvp_element_type(m, spvp_type_of(m, t->composite), t->index);
}

bool propose_insert(spvp_module* m, insertion* t) {
  if (!propose_extract(m, t)) return false;
  if (spvp_random(m, 2)) t->object = pick_value(m, t->before, is_plain, type_at(m, t));
  return true;
}

const char* check_insert(spvp_module* m, const insertion* t) {
  const char* fault = check_extract(m, t);
  if (fault || !t->object) return fault;
  if (!is_plain(m, t->object) || spvp_type_of(m, t->object) != type_at(m, t)) {
    return "the object does not have the element's type";
  }
  return check_site(m, t->before, SPVP_WORDS(t->object));
}

void apply_insert(spvp_module* m, const insertion* t) {
  spvp_cursor at = spvp_before(m, t->before);
  spvp_inst object = t->object ? t->object : spvp_emit_extract(m, at, t->composite, t->index);
  if (!t->object) inherit_irrelevance(m, object);
  spvp_inst result = spvp_emit(m, at, SpvOpCompositeInsert, spvp_type_of(m, t->composite), object,
                               t->composite, t->index);
  if (!inherit_irrelevance(m, result) && !t->object) spvp_add_synonym(m, t->composite, result);
}

// vector-shuffle

bool propose_shuffle(spvp_module* m, shuffle* t) {
  if (!place(m, &t->first, &t->before, is_vector)) return false;
  uint32_t size = size_of(m, t->first);
  bool keeps_order = spvp_random(m, 2);
  t->second =
      keeps_order ? t->first : pick_value(m, t->before, is_plain, spvp_type_of(m, t->first));
  spvp_list components = {0};
  for (uint32_t i = 0, count = keeps_order ? size : 2 + spvp_random(m, 3); i < count; i++) {
    spvp_push(m, &components,
              keeps_order ? i + size * spvp_random(m, 2) : spvp_random(m, 2 * size));
  }
  t->components = spvp_list_span(&components);
  return true;
}

const char* check_shuffle(spvp_module* m, const shuffle* t) {
  if (!is_vector(m, t->first) || !is_vector(m, t->second) ||
      spvp_type_of(m, t->first) != spvp_type_of(m, t->second)) {
    return "the operands are not vectors of one type";
  }
  if (t->components.count < 2 || t->components.count > 4) return "there must be 2 to 4 components";
  spvp_foreach (t->components, component) {
    if (component >= 2 * size_of(m, t->first)) return "a component is out of range";
  }
  return check_site(m, t->before, SPVP_WORDS(t->first, t->second));
}

void apply_shuffle(spvp_module* m, const shuffle* t) {
  uint32_t size = size_of(m, t->first);
  spvp_type scalar = spvp_scalar_type(m, spvp_type_of(m, t->first));
  spvp_type type = spvp_vector_type(m, scalar, t->components.count);
  spvp_span operands = spvp_concat(m, SPVP_WORDS(t->first, t->second), t->components);
  spvp_inst result =
      spvp_emit_span(m, spvp_before(m, t->before), SpvOpVectorShuffle, type, operands);
  bool is_same = t->components.count == size;
  for (uint32_t i = 0; is_same && i < size; i++) {
    uint32_t component = t->components.items[i];
    is_same = component == i || (component == i + size && t->first == t->second);
  }
  if (!inherit_irrelevance(m, result) && is_same) spvp_add_synonym(m, t->first, result);
}
