// Keeps the descriptions of variables true when their types change.
//
// Nothing ties a debug type to a SPIR-V type but the variables that have both, and one debug type
// may serve several, of which only one changes. So each variable's debug type is walked beside its
// old and new types, and the parts that differ are copied. Where a change cannot be described, the
// variable shows as optimised away, which is better than showing one member's value for another's.
#include "core/host/edit/debug_types.h"

#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/placement.h"

enum { TYPE_QUALIFIER = 4, TYPE_ARRAY = 5, TYPEDEF = 7, TYPE_COMPOSITE = 10, TYPE_MEMBER = 11 };

// Operands, which are the same in the non-semantic set and in OpenCL's.
enum { BASE_TYPE = 2, NAMED_TYPE = 3, ARRAY_COUNTS = 3, GLOBAL_VARIABLE = 9, MEMBERS = 11 };

// What a part of a debug type becomes, unless it is a new instruction.
enum { UNCHANGED = 1, UNKNOWN = 2 };

typedef struct part {
  spvp_inst debug;  // 0 where the description is not understood
  spvp_type before, after;
} part;

typedef struct describer {
  spvp_module* m;
  const spvp_member_order* orders;
  spvp_small_map positions;  // from a struct to its place in `orders`, plus 1
  spvp_small_map results;    // by the hash of a part
  spvp_small_map done;       // the source variables that have their new types
  SPVP_VECTOR(part) pending;
} describer;

static uint32_t kind_of(const describer* d, spvp_inst debug) {
  return ir_debug_opcode(ir_of(d->m), debug);
}

static const spvp_member_order* order_of(const describer* d, spvp_type type) {
  uint32_t position = spvp_small_get(d->m, &d->positions, type);
  return position ? &d->orders[position - 1] : NULL;
}

static uint64_t key_of(const describer* d, part p) {
  return spvp_hash_words(d->m, 0, SPVP_WORDS(p.debug, p.before, p.after));
}

// The result for a part. If that is not known yet it is 0, and the part is queued.
static uint32_t result_of(describer* d, part p) {
  uint32_t result = spvp_small_get(d->m, &d->results, key_of(d, p));
  if (!result) spvp_append(d->m, &d->pending, p);
  return result;
}

static spvp_inst copy_with(describer* d, spvp_inst debug, uint32_t first, uint32_t count,
                           spvp_span words) {
  if (!debug) return UNKNOWN;
  spvp_inst copy = spvp_duplicate(d->m, debug, spvp_at_end(d->m, SPVP_GLOBALS));
  spvp_splice_operands(d->m, copy, first, count, words);
  return copy;
}

// For a member, a typedef or a qualifier, which stands for the type in one of its operands.
static uint32_t describe_wrapper(describer* d, part p, uint32_t at) {
  uint32_t inner = result_of(d, (part){spvp_operand(d->m, p.debug, at), p.before, p.after});
  return inner <= UNKNOWN ? inner : copy_with(d, p.debug, at, 1, SPVP_WORDS(inner));
}

// One DebugTypeArray may have the lengths of several nested arrays.
static uint32_t describe_array(describer* d, part p) {
  spvp_module* m = d->m;
  spvp_inst array = kind_of(d, p.debug) == TYPE_ARRAY ? p.debug : 0;
  spvp_list words = {0};
  spvp_push_all(m, &words, spvp_operands(m, array, BASE_TYPE));
  bool is_resized = false;
  uint32_t level = 0;
  do {
    if (!spvp_has_trait(m, p.before, SPVP_TRAIT_ARRAY_TYPE) ||
        spvp_opcode(m, p.before) != spvp_opcode(m, p.after)) {
      return UNKNOWN;
    }
    uint32_t length = spvp_element_count(m, p.after);
    if (length != spvp_element_count(m, p.before)) {
      is_resized = true;
      spvp_set_at(&words, 1 + level, spvp_uint(m, length));
    }
    p.before = spvp_array_element(m, p.before);
    p.after = spvp_array_element(m, p.after);
  } while (ARRAY_COUNTS + ++level < spvp_operand_count(m, array));
  uint32_t element = result_of(d, (part){spvp_at(&words, 0), p.before, p.after});
  if (!element || element == UNKNOWN || (element == UNCHANGED && !is_resized)) return element;
  if (element != UNCHANGED) spvp_set_at(&words, 0, element);
  return copy_with(d, array, BASE_TYPE, UINT32_MAX, spvp_list_span(&words));
}

static bool lists_members(const describer* d, spvp_inst debug, uint32_t count) {
  spvp_span members = spvp_operands(d->m, debug, MEMBERS);
  if (kind_of(d, debug) != TYPE_COMPOSITE || members.count != count) return false;
  spvp_foreach (members, member) {
    if (kind_of(d, member) != TYPE_MEMBER) return false;
  }
  return true;
}

// A struct that is reordered has not been edited yet. Any other may have lost its last members.
static uint32_t describe_struct(describer* d, part p) {
  spvp_module* m = d->m;
  const spvp_member_order* order = order_of(d, p.before);
  uint32_t old_count = spvp_operand_count(m, p.before);
  uint32_t count = order ? order->members.count : spvp_operand_count(m, p.after);
  if (count > old_count) return UNKNOWN;
  spvp_inst composite = lists_members(d, p.debug, old_count) ? p.debug : 0;
  spvp_list members = {0};
  bool is_changed = count < old_count, is_waiting = false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t old = order ? order->members.items[i] : i;
    spvp_inst member = spvp_operand(m, composite, MEMBERS + old);
    uint32_t result =
        result_of(d, (part){member, spvp_operand(m, p.before, old), spvp_operand(m, p.after, old)});
    if (result == UNKNOWN) return UNKNOWN;
    is_waiting |= !result;
    is_changed |= old != i || result != UNCHANGED;
    spvp_push(m, &members, result == UNCHANGED ? member : result);
  }
  if (is_waiting) return 0;
  return is_changed ? copy_with(d, composite, MEMBERS, UINT32_MAX, spvp_list_span(&members))
                    : UNCHANGED;
}

// 0 if it has to wait for some of its own parts.
static uint32_t describe_part(describer* d, part p) {
  spvp_module* m = d->m;
  uint32_t kind = kind_of(d, p.debug);
  if (!spvp_has_trait(m, p.before, SPVP_TRAIT_AGGREGATE_TYPE)) {
    // An image is described only as a handle, which it stays when it is combined with a sampler.
    return p.before == p.after || spvp_opcode(m, p.before) == SpvOpTypeImage ? UNCHANGED : UNKNOWN;
  }
  if (kind == TYPE_MEMBER || kind == TYPEDEF) return describe_wrapper(d, p, NAMED_TYPE);
  if (kind == TYPE_QUALIFIER) return describe_wrapper(d, p, BASE_TYPE);
  if (spvp_opcode(m, p.before) != spvp_opcode(m, p.after)) return UNKNOWN;
  return spvp_opcode(m, p.before) == SpvOpTypeStruct ? describe_struct(d, p) : describe_array(d, p);
}

// A part is UNKNOWN while its own parts are worked on, which ends a description that is circular.
static uint32_t describe(describer* d, part whole) {
  spvp_module* m = d->m;
  result_of(d, whole);
  spvp_while (m, d->pending.count) {
    uint32_t at = d->pending.count - 1;
    uint64_t key = key_of(d, d->pending.items[at]);
    uint32_t result = spvp_small_get(m, &d->results, key);
    if (result == 0 || result == UNKNOWN) {
      *spvp_small_slot(m, &d->results, key) = UNKNOWN;
      result = describe_part(d, d->pending.items[at]);
    }
    if (!result) continue;
    *spvp_small_slot(m, &d->results, key) = result;
    d->pending.count = at;
  }
  return spvp_small_get(m, &d->results, key_of(d, whole));
}

// The oldest debug set has other operands.
static bool is_description(const describer* d, spvp_inst inst) {
  uint32_t kind = kind_of(d, inst);
  return ir_ext_set(ir_of(d->m), inst) != EXT_SET_DEBUG_INFO &&
         (kind == DEBUG_GLOBAL_VARIABLE || kind == DEBUG_DECLARE || kind == DEBUG_VALUE);
}

static bool is_global(const describer* d, spvp_inst description) {
  return kind_of(d, description) == DEBUG_GLOBAL_VARIABLE;
}

static bool is_of_a_part(const describer* d, spvp_inst description) {
  return !is_global(d, description) && spvp_operand_count(d->m, description) > RECORD_INDEXES;
}

static spvp_type described_type(const describer* d, spvp_inst description) {
  spvp_inst value =
      spvp_operand(d->m, description, is_global(d, description) ? GLOBAL_VARIABLE : RECORD_VALUE);
  spvp_type type = spvp_type_of(d->m, value);
  bool is_address = spvp_is_physical_pointer(d->m, type);
  return spvp_pointee(d->m, type) && !is_address ? spvp_pointee(d->m, type) : type;
}

static void withdraw(describer* d, spvp_inst description) {
  if (is_global(d, description)) {
    spvp_set_operand(d->m, description, GLOBAL_VARIABLE,
                     ir_debug_info_none(ir_of(d->m), description));
  } else {
    spvp_remove(d->m, description);
  }
}

// Updates the indices of a record of one part of a variable. False if that part has been removed.
static bool renumber(describer* d, spvp_inst record, spvp_type type) {
  spvp_module* m = d->m;
  for (uint32_t at = RECORD_INDEXES; at < spvp_operand_count(m, record); at++) {
    uint32_t old = (uint32_t)spvp_constant_bits(m, spvp_operand(m, record, at));
    const spvp_member_order* order = order_of(d, type);
    type = spvp_element_type(m, type, old);
    if (!order) continue;
    uint32_t index = 0;
    while (index < order->members.count && order->members.items[index] != old) index++;
    if (index == order->members.count) return false;
    spvp_set_operand(m, record, at, spvp_uint(m, index));
  }
  return type == described_type(d, record);
}

// For a description of a whole variable. Its other records must fit the type that it then has.
static void redescribe(describer* d, spvp_inst description, spvp_type before, spvp_type after) {
  spvp_module* m = d->m;
  spvp_inst source = is_global(d, description)
                         ? description
                         : spvp_operand(m, description, RECORD_SOURCE_VARIABLE);
  if (spvp_small_get(m, &d->done, source)) return;
  uint32_t result = describe(d, (part){spvp_operand(m, source, NAMED_TYPE), before, after});
  if (result == UNKNOWN) withdraw(d, description);
  if (result <= UNKNOWN) return;
  *spvp_small_slot(m, &d->done, source) = true;
  spvp_set_operand(m, source, NAMED_TYPE, result);
  spvp_foreach_user (m, source, record) {
    if (record == description || !spvp_is(m, record, IR_DEBUG_RECORD)) continue;
    if (!renumber(d, record, before)) withdraw(d, record);
  }
}

// The source variable's type cannot be updated from a record of one part of it.
static void withdraw_if_changed(describer* d, spvp_inst record, spvp_type before, spvp_type after) {
  spvp_inst source = spvp_operand(d->m, record, RECORD_SOURCE_VARIABLE);
  if (!spvp_small_get(d->m, &d->done, source) && describe(d, (part){0, before, after}) != UNCHANGED)
    withdraw(d, record);
}

void edit_describe_retyping(spvp_module* m, spvp_inst variable, spvp_type type) {
  describer d = {.m = m};
  spvp_type before = spvp_pointee_of(m, variable);
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (before == type || !is_description(&d, user)) continue;
    (is_of_a_part(&d, user) ? withdraw_if_changed : redescribe)(&d, user, before, type);
  }
}

void edit_describe_reordering(spvp_module* m, const spvp_member_order* orders, uint32_t count) {
  describer d = {.m = m, .orders = orders};
  spvp_foreach_index (m, count, i) *spvp_small_slot(m, &d.positions, orders[i].type) = i + 1;
  spvp_list wholes = {0}, parts = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (is_description(&d, inst) && is_global(&d, inst)) spvp_push(m, &wholes, inst);
  }
  if (ir_of(m)->has_debug_records) {
    spvp_foreach_inst_in_module (m, inst) {
      spvp_foreach_in (m, inst, record) {
        if (is_description(&d, record))
          spvp_push(m, is_of_a_part(&d, record) ? &parts : &wholes, record);
      }
    }
  }
  spvp_foreach (wholes, whole) {
    spvp_type type = described_type(&d, whole);
    if (!spvp_is_removed(m, whole)) redescribe(&d, whole, type, type);
  }
  spvp_foreach (parts, record) {
    spvp_type type = described_type(&d, record);
    if (!spvp_is_removed(m, record)) withdraw_if_changed(&d, record, type, type);
  }
}
