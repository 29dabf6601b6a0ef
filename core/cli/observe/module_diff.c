// Lists the second module with the first one's names for the ids that they share, and in the first
// one's order where order means nothing. The two listings are then compared as text, so a wrong
// pairing of ids can make the diff longer, but can never hide a difference.
#include "core/cli/observe/module_diff.h"

#include <stdlib.h>
#include <string.h>

#include "core/cli/observe/diff.h"
#include "core/cli/observe/pairing.h"
#include "core/host/codec/disassemble.h"
#include "core/host/support/printable.h"

// What may stand anywhere in its section: a function, or an instruction outside functions.
typedef struct unit {
  uint32_t head;         // the index of the instruction that it is about
  uint32_t rank;         // its place in the order of the first module
  size_t start, length;  // in the listing
} unit;

typedef struct listing {
  id_names names;
  text lines;
  VEC(unit) units;
} listing;

typedef struct comparison {
  struct arena arena;
  paired_module sides[2];
  listing listings[2];
} comparison;

// Names. Those that are made up here have a dot, so none is the name of anything else.

static const char* own_name(comparison* c, int side, const id_names* friendly, uint32_t id) {
  const char* name = id_names_get(c->sides[side].b->source_names, id);
  return name ? name : id_names_get(friendly, id);
}

static bool is_number(const char* name) { return !name[strspn(name, "0123456789")]; }

static void name_undefined_ids(comparison* c, int side) {
  const binary* b = c->sides[side].b;
  id_names* names = &c->listings[side].names;
  for (uint32_t at = 0, count = 0; at < b->word_count; at++) {
    uint32_t id = b->words[at];
    if (operand_is_id(b->kinds[at]) && !binary_definition(b, id) && !id_names_get(names, id))
      id_names_set(names, id, arena_format(&c->arena, "undefined.%u", ++count));
  }
}

static void name_first_side(comparison* c, const id_names* friendly, hash_map* taken) {
  const binary* b = c->sides[0].b;
  for (uint32_t at = 0; at < b->inst_count; at++) {
    uint32_t id = b->insts[at].result;
    const char* name = own_name(c, 0, friendly, id);
    if (!id) continue;
    if (!name) name = arena_format(&c->arena, "%u", id);
    id_names_set(&c->listings[0].names, id, name);
    *hash_map_slot_bytes(taken, name, strlen(name)) = true;
  }
}

static void name_second_side(comparison* c, const id_names* friendly, const hash_map* taken) {
  const binary* b = c->sides[1].b;
  for (uint32_t at = 0, count = 0; at < b->inst_count; at++) {
    uint32_t id = b->insts[at].result, partner = c->sides[1].partners[at];
    if (!id || binary_definition(b, id) != &b->insts[at]) continue;
    const char* name = own_name(c, 1, friendly, id);
    if (partner) {
      name = id_names_get(&c->listings[0].names, c->sides[0].b->insts[partner - 1].result);
    } else if (!name || is_number(name)) {
      name = arena_format(&c->arena, "new.%u", ++count);
    } else if (hash_map_get_bytes(taken, name, strlen(name))) {
      name = arena_format(&c->arena, "%s.new", name);
    }
    id_names_set(&c->listings[1].names, id, name);
  }
}

// Listings

static bool continues_previous(const binary_inst* inst) {
  return inst->opcode == SpvOpSourceContinued || inst->opcode == SpvOpTypeStructContinuedINTEL ||
         inst->opcode == SpvOpConstantCompositeContinuedINTEL ||
         inst->opcode == SpvOpSpecConstantCompositeContinuedINTEL;
}

static bool describes_next(const binary_inst* inst) {
  return inst->opcode == SpvOpLine || inst->opcode == SpvOpNoLine;
}

// A graph's instructions are not in a function, but their order matters all the same.
static bool is_in_graph(const binary_inst* previous, bool was_in_graph) {
  return previous->opcode == SpvOpGraphARM ||
         (was_in_graph && previous->opcode != SpvOpGraphEndARM);
}

static void list_units(comparison* c, int side) {
  const binary* b = c->sides[side].b;
  listing* l = &c->listings[side];
  text line = {.heap = c->arena.heap};
  bool in_graph = false;
  for (uint32_t at = 0; at < b->inst_count; at++) {
    const binary_inst* inst = &b->insts[at];
    in_graph = at && is_in_graph(inst - 1, in_graph);
    bool is_inner =
        at && (c->sides[side].fingerprints[at].is_local || in_graph || continues_previous(inst));
    if (!is_inner && !(at && describes_next(inst - 1)))
      vec_push(c->arena.heap, &l->units, (unit){at, l->units.count, l->lines.length, 0});
    unit* current = &vec_last(&l->units);
    if (!is_inner) current->head = at;
    line.length = 0;
    disassemble_inst(&line, b, &l->names, inst);
    printable_append(&l->lines, text_string(&line), line.length);
    text_add_char(&l->lines, '\n');
    current->length = l->lines.length - current->start;
  }
  text_free(&line);
}

// The order of the second listing

static int compare_units(const void* left, const void* right) {
  const unit *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  return a->start < b->start ? -1 : 1;
}

static opcode_class class_of(const binary* b, const unit* u) {
  return grammar_opcode(b->grammar, b->insts[u->head].opcode)->op_class;
}

// Gives each unit that the first module has too the rank of that one, and the others UINT32_MAX.
static void rank_shared_units(comparison* c) {
  const listing *first = &c->listings[0], *second = &c->listings[1];
  // These hold ranks plus one. Units that have the same text form a list.
  uint32_t* by_head = ARENA_NEW(&c->arena, uint32_t, c->sides[0].b->inst_count);
  uint32_t* next_equal = ARENA_NEW(&c->arena, uint32_t, first->units.count);
  hash_map by_text = {.heap = c->arena.heap};
  for (uint32_t rank = first->units.count; rank--;) {
    const unit* u = &first->units.items[rank];
    uint32_t* slot = hash_map_slot_bytes(&by_text, first->lines.bytes + u->start, u->length);
    next_equal[rank] = *slot;
    *slot = by_head[u->head] = rank + 1;
  }
  for (unit* u = second->units.items; u < second->units.items + second->units.count; u++) {
    uint32_t* equal = hash_map_slot_bytes(&by_text, second->lines.bytes + u->start, u->length);
    uint32_t partner = c->sides[1].partners[u->head];
    u->rank = (*equal ? *equal : partner ? by_head[partner - 1] : 0) - 1;
    if (*equal) *equal = next_equal[*equal - 1];
  }
  hash_map_free(&by_text);
}

// A new unit follows the one before it, or if that is of another class, all those before it.
static void sort_second_listing(comparison* c) {
  const binary* b = c->sides[1].b;
  unit* units = c->listings[1].units.items;
  uint32_t count = c->listings[1].units.count;
  if (!count) return;
  rank_shared_units(c);
  for (uint32_t i = 0, highest = 0; i < count; i++) {
    if (units[i].rank == UINT32_MAX) {
      bool is_alike = i && class_of(b, &units[i]) == class_of(b, &units[i - 1]);
      units[i].rank = is_alike ? units[i - 1].rank : highest;
    }
    if (units[i].rank > highest) highest = units[i].rank;
  }
  qsort(units, count, sizeof *units, compare_units);
}

// Frees the listing.
static text join_units(comparison* c, int side) {
  listing* l = &c->listings[side];
  uint32_t version = c->sides[side].b->version;
  text whole = {.heap = c->arena.heap};
  text_format(&whole, "; Version: %u.%u\n", SPIRV_MAJOR(version), SPIRV_MINOR(version));
  for (uint32_t i = 0; i < l->units.count; i++)
    text_append(&whole, l->lines.bytes + l->units.items[i].start, l->units.items[i].length);
  id_names_free(&l->names);
  text_free(&l->lines);
  vec_free(c->arena.heap, &l->units);
  return whole;
}

static void list_both(comparison* c) {
  heap* h = c->arena.heap;
  id_names friendly[2];
  for (int side = 0; side < 2; side++) {
    c->listings[side] = (listing){.names = {.arena.heap = h, .of_id.heap = h}, .lines.heap = h};
    id_names_build(&friendly[side], c->sides[side].b);
    name_undefined_ids(c, side);
  }
  hash_map taken = {.heap = h};
  name_first_side(c, &friendly[0], &taken);
  name_second_side(c, &friendly[1], &taken);
  hash_map_free(&taken);
  for (int side = 0; side < 2; side++) list_units(c, side);
  for (int side = 0; side < 2; side++) id_names_free(&friendly[side]);
}

bool diff_modules(text* out, const binary* before, const binary* after, diff_style style) {
  comparison c = {.arena.heap = out->heap, .sides = {{.b = before}, {.b = after}}};
  pair_ids(c.sides, &c.arena);
  list_both(&c);
  sort_second_listing(&c);
  text first = join_units(&c, 0);
  text second = join_units(&c, 1);
  arena_release(&c.arena);
  size_t length = out->length;
  if (style.side_by_side) {
    diff_columns(out, text_string(&first), text_string(&second), style.colour);
  } else {
    diff_lines(out, text_string(&first), text_string(&second), style.colour);
  }
  text_free(&first);
  text_free(&second);
  return out->length > length;
}
