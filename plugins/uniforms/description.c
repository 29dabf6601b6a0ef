// Writes the JSON that tells an application what to bind, and when to fill the buffer again.
// docs/precomputing.md describes the format.
#include <stdlib.h>

#include "plugins/uniforms/uniforms.h"

enum { FORMAT_VERSION = 1 };

typedef struct document {
  spvp_module* m;
  SPVP_VECTOR(char) text;
} document;

__attribute__((format(printf, 2, 3))) static void print(document* d, const char* format, ...) {
  char piece[128];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(piece, sizeof piece, format, arguments);
  va_end(arguments);
  for (const char* c = piece; *c; c++) spvp_append(d->m, &d->text, *c);
}

// The bytes from `start` up to `end` at one binding. For push constants, both numbers are 0.
typedef struct input_bytes {
  uint32_t set, binding, start, end;
} input_bytes;

typedef SPVP_VECTOR(input_bytes) input_list;

static int compare_words(uint32_t a, uint32_t b) { return a < b ? -1 : a > b; }

static int compare_inputs(const void* first, const void* second) {
  const input_bytes *a = first, *b = second;
  if (a->set != b->set) return compare_words(a->set, b->set);
  if (a->binding != b->binding) return compare_words(a->binding, b->binding);
  return compare_words(a->start, b->start);
}

static bool have_same_binding(const input_bytes* a, const input_bytes* b) {
  return a->set == b->set && a->binding == b->binding;
}

// The result is sorted, and no two of its ranges touch.
static input_list list_inputs(const precomputation* p, SpvStorageClass storage) {
  spvp_module* m = p->m;
  input_list inputs = {0};
  spvp_foreach_item (p->candidates, candidate, c) {
    spvp_inst variable = c->read.variable;
    if (!c->is_in_fill || spvp_storage_of(m, variable) != storage) continue;
    spvp_append(m, &inputs,
                (input_bytes){spvp_decorated_value(m, variable, SpvDecorationDescriptorSet, 0),
                              spvp_decorated_value(m, variable, SpvDecorationBinding, 0),
                              c->read.offset, c->read.offset + c->read.size});
  }
  if (!inputs.count) return inputs;
  qsort(inputs.items, inputs.count, sizeof *inputs.items, compare_inputs);
  input_bytes* last = inputs.items;
  spvp_foreach_item (inputs, input_bytes, next) {
    if (!have_same_binding(last, next) || next->start > last->end) *++last = *next;
    if (next->end > last->end) last->end = next->end;
  }
  inputs.count = (uint32_t)(last - inputs.items) + 1;
  return inputs;
}

// Prints the ranges of one binding from `first` on, and returns the index after them.
static uint32_t print_ranges(document* d, input_list inputs, uint32_t first) {
  uint32_t i = first;
  print(d, "[");
  for (; i < inputs.count && have_same_binding(&inputs.items[first], &inputs.items[i]); i++) {
    const input_bytes* range = &inputs.items[i];
    print(d, "%s{\"offset\": %u, \"size\": %u}", i > first ? ", " : "", range->start,
          range->end - range->start);
  }
  print(d, "]");
  return i;
}

static void print_uniform_buffers(document* d, input_list inputs) {
  print(d, "[");
  for (uint32_t i = 0; i < inputs.count;) {
    print(d, "%s\n    {\"set\": %u, \"binding\": %u, \"ranges\": ", i ? "," : "",
          inputs.items[i].set, inputs.items[i].binding);
    i = print_ranges(d, inputs, i);
    print(d, "}");
  }
  print(d, inputs.count ? "\n  ]" : "]");
}

static int compare_ids(const void* a, const void* b) {
  return compare_words(*(const uint32_t*)a, *(const uint32_t*)b);
}

static void print_spec_ids(document* d, const precomputation* p) {
  spvp_module* m = p->m;
  spvp_map* seen = spvp_new_map(m);
  spvp_list pending = {0}, ids = {0};
  spvp_foreach_item (p->candidates, candidate, c) {
    if (c->is_in_fill && spvp_mark(m, seen, c->inst)) spvp_push(m, &pending, c->inst);
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &pending));) {
    spvp_inst id = spvp_decoration(m, inst, SpvDecorationSpecId);
    if (id) spvp_push(m, &ids, spvp_decoration_value(m, id));
    spvp_foreach_input (m, inst, input) {
      if (spvp_mark(m, seen, input)) spvp_push(m, &pending, input);
    }
  }
  if (ids.count) qsort(ids.items, ids.count, sizeof *ids.items, compare_ids);
  print(d, "[");
  for (uint32_t i = 0; i < ids.count; i++) {
    if (!i || ids.items[i] != ids.items[i - 1]) print(d, "%s%u", i ? ", " : "", ids.items[i]);
  }
  print(d, "]");
}

void hand_back_description(precomputation* p) {
  document d = {.m = p->m};
  print(&d, "{\n  \"version\": %d,\n", FORMAT_VERSION);
  print(&d, "  \"buffer\": {\"set\": %u, \"binding\": %u, \"size\": %u},\n", p->set, p->binding,
        p->size);
  print(&d, "  \"uniform_buffers\": ");
  print_uniform_buffers(&d, list_inputs(p, SpvStorageClassUniform));
  print(&d, ",\n  \"push_constants\": ");
  print_ranges(&d, list_inputs(p, SpvStorageClassPushConstant), 0);
  print(&d, ",\n  \"spec_constants\": ");
  print_spec_ids(&d, p);
  print(&d, "\n}\n");
  spvp_hand_back(p->m, "uniforms.json", d.text.items, d.text.count);
}
