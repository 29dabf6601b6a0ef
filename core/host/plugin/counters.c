// Keeps counters by name.
#include "core/host/plugin/counters.h"

#include <string.h>

void counters_add(counter_set* set, heap* h, const char* name, int64_t amount) {
  size_t length = strlen(name);
  set->named.heap = h;
  uint32_t number = hash_map_get_bytes(&set->named, name, length);
  if (!number) {
    const char* copy = memcpy(heap_resize(h, NULL, length + 1), name, length + 1);
    vec_push(h, &set->list, (counter){copy, 0});
    number = *hash_map_slot_bytes(&set->named, copy, length) = set->list.count;
  }
  set->list.items[number - 1].value += amount;
}
