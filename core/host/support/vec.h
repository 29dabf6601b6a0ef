// Growable arrays on a heap. A zeroed one is empty. Growing needs a heap_guard and moves the items.
#ifndef CORE_HOST_SUPPORT_VEC_H
#define CORE_HOST_SUPPORT_VEC_H

#include "core/host/support/heap.h"

#define VEC(type)             \
  struct {                    \
    __typeof__(type)* items;  \
    uint32_t count, capacity; \
  }

typedef VEC(uint32_t) word_vec;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void* vec_grow(heap* h, void* items, uint32_t* capacity, size_t needed, size_t item_size);

// Makes room for `extra` more items.
#define vec_reserve(h, v, extra)                                                                \
  ((size_t)(v)->count + (extra) > (v)->capacity                                                 \
       ? (void)((v)->items = (__typeof__((v)->items))vec_grow(h, (v)->items, &(v)->capacity,    \
                                                              (size_t)(v)->count + (extra),     \
                                                              sizeof(__typeof__(*(v)->items)))) \
       : (void)0)

// The item is evaluated first, so it may be read from the array itself.
#define vec_push(h, v, ...)                          \
  do {                                               \
    __typeof__(*(v)->items) vec_item_ = __VA_ARGS__; \
    vec_reserve(h, v, 1);                            \
    (v)->items[(v)->count++] = vec_item_;            \
  } while (0)

#define vec_pop(v) ((v)->items[--(v)->count])
#define vec_last(v) ((v)->items[(v)->count - 1])
#define vec_free(h, v) (heap_free(h, (v)->items), (v)->items = NULL, (v)->count = (v)->capacity = 0)

#endif
