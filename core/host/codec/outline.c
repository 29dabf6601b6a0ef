// A depth-first walk that visits merge blocks and continue targets first, so that they come last.
#include "core/host/codec/outline.h"

static const uint32_t NO_BLOCK = UINT32_MAX;
// Marks a pending block whose successors are done.
static const uint32_t FINISHED = 1U << 31;

static void split_blocks(outline* o, const binary* b, uint32_t first) {
  for (uint32_t i = first; i < b->inst_count && b->insts[i].opcode != SpvOpFunctionEnd; i++) {
    if (b->insts[i].opcode == SpvOpLabel) {
      vec_push(b->heap, &o->blocks, (outline_block){.first = i});
    }
    vec_last(&o->blocks).end = i + 1;
  }
}

static uint32_t block_labelled(const outline* o, const binary* b, uint32_t id) {
  const binary_inst* label = binary_definition(b, id);
  for (uint32_t low = 0, high = label ? o->blocks.count : 0; low < high;) {
    uint32_t middle = (low + high) / 2;
    const binary_inst* first = &b->insts[o->blocks.items[middle].first];
    if (first == label) return middle;
    if (first < label) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return NO_BLOCK;
}

// The first depth given to a block holds.
static uint32_t nest(outline* o, const binary* b, uint32_t id, uint32_t depth) {
  uint32_t index = block_labelled(o, b, id);
  if (index != NO_BLOCK && !o->blocks.items[index].has_depth) {
    o->blocks.items[index].depth = depth;
    o->blocks.items[index].has_depth = true;
  }
  return index;
}

static void schedule(outline* o, const binary* b, uint32_t index) {
  if (index != NO_BLOCK) vec_push(b->heap, &o->pending, index);
}

static void schedule_successors(outline* o, const binary* b, outline_block block) {
  const binary_inst* branch = &b->insts[block.end - 1];
  const binary_inst* header = block.end - block.first >= 3 ? branch - 1 : &b->insts[block.first];
  const uint32_t* words = binary_words(b, header);
  bool known = !binary_is_unknown(b, header);
  bool is_loop = known && header->opcode == SpvOpLoopMerge;
  bool merges = is_loop || (known && header->opcode == SpvOpSelectionMerge);
  uint32_t merge = merges ? nest(o, b, words[1], block.depth) : NO_BLOCK;
  uint32_t continuing = is_loop ? nest(o, b, words[2], block.depth + 1) : NO_BLOCK;

  bool chooses = branch->opcode == SpvOpBranchConditional || branch->opcode == SpvOpSwitch;
  if (chooses || branch->opcode == SpvOpBranch) {
    uint32_t depth = block.depth + (chooses || merges ? 2 : 0);
    for (uint32_t i = chooses ? 2 : 1; i < branch->word_count; i++) {
      if (!operand_is_id(binary_kinds(b, branch)[i])) continue;
      schedule(o, b, nest(o, b, binary_words(b, branch)[i], depth));
    }
  }
  schedule(o, b, continuing);
  schedule(o, b, merge);
}

void outline_build(outline* o, const binary* b, uint32_t first) {
  o->blocks.count = o->order.count = 0;
  split_blocks(o, b, first);
  o->blocks.items[0].has_depth = true;
  schedule(o, b, 0);
  while (o->pending.count) {
    uint32_t index = vec_pop(&o->pending);
    if (index & FINISHED) {
      vec_push(b->heap, &o->order, index ^ FINISHED);
    } else if (!o->blocks.items[index].reached) {
      o->blocks.items[index].reached = true;
      schedule(o, b, index | FINISHED);
      schedule_successors(o, b, o->blocks.items[index]);
    }
  }
  for (uint32_t low = 0, high = o->order.count - 1; low < high; low++, high--) {
    uint32_t moved = o->order.items[low];
    o->order.items[low] = o->order.items[high];
    o->order.items[high] = moved;
  }
  for (uint32_t i = 0; i < o->blocks.count; i++) {
    if (!o->blocks.items[i].reached) vec_push(b->heap, &o->order, i);
  }
}

void outline_free(outline* o, heap* h) {
  vec_free(h, &o->blocks);
  vec_free(h, &o->order);
  vec_free(h, &o->pending);
}
