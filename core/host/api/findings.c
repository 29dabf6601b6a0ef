// Sums the counters of each pass, and keeps the latest data under each of its names.
#include "core/host/api/findings.h"

#include "core/host/support/text.h"

static spvp_pass_result* finding_for(findings* f, const char* kind, const char* pass,
                                     const char* name) {
  text key = {.heap = f->heap};
  text_format(&key, "%s %s %s", kind, pass, name);
  f->numbers.heap = f->heap;
  uint32_t number = hash_map_get_bytes(&f->numbers, key.bytes, key.length);
  if (number) {
    text_free(&key);
    return &f->list.items[number - 1];
  }
  vec_push(f->heap, &f->list, (spvp_pass_result){.pass = pass, .name = name});
  *hash_map_slot_bytes(&f->numbers, key.bytes, key.length) = f->list.count;
  return &vec_last(&f->list);
}

static void add_counters(void* f, const pipeline_action* pass, counter_set counters) {
  for (uint32_t i = 0; i < counters.list.count; i++) {
    const counter* c = &counters.list.items[i];
    finding_for(f, "counter", pass->name, c->name)->count += c->value;
  }
}

static void keep_data(void* user, const pipeline_action* pass, handed_data data) {
  findings* f = user;
  spvp_pass_result* finding = finding_for(f, "data", pass->name, data.name);
  heap_free(f->heap, (void*)finding->bytes);
  finding->bytes = data.bytes;
  finding->size = data.size;
}

pipeline_observer findings_observer(findings* f) {
  return (pipeline_observer){.user = f, .counted = add_counters, .handed_back = keep_data};
}
