// Packs data into bytes that hold no pointer, for another process of the same program, and unpacks
// it there. One function describes a structure for both directions, so the two cannot disagree:
//
//   static void transfer_order(archive* ar, order* o) {
//     ARCHIVE_VALUE(ar, o->quantity);
//     archive_string(ar, &o->customer);
//     ARCHIVE_VEC(ar, &o->lines);
//     for (uint32_t i = 0; i < o->lines.count; i++) archive_string(ar, &o->lines.items[i].text);
//   }
//
// The bytes are not a file format: they depend on the build. Everything here needs a heap_guard.
#ifndef CORE_HOST_SUPPORT_ARCHIVE_H
#define CORE_HOST_SUPPORT_ARCHIVE_H

#include "core/host/support/file.h"
#include "core/host/support/text.h"

typedef struct archive {
  bool is_reading;
  text packed;  // what has been written

  // For reading.
  const char *next, *end;
  struct arena* arena;  // gets the arrays
  diag_sink* sink;
  bool has_failed;  // the sink has been told why, and all that is read from now on is zero
} archive;

archive archive_writer(heap* h);
// Strings and blocks that are read point into `bytes`.
archive archive_reader(const char* bytes, size_t size, arena* a, diag_sink* sink);

// For a number, or a structure or array that holds no pointer.
void archive_bytes(archive* ar, void* bytes, size_t size);
#define ARCHIVE_VALUE(ar, value) archive_bytes(ar, &(value), sizeof(value))

// The pointer may be NULL. A block that is read has a zero byte after its last, and no alignment.
void archive_block(archive* ar, const char** bytes, size_t* size);
// A reader gets an aligned copy on the arena's heap, as from file_read.
void archive_contents(archive* ar, file_contents* contents);
void archive_string(archive* ar, const char** string);
void archive_strings(archive* ar, path_vec* strings);

// Transfers the length of an array, and returns the array. A reader gets a new, zeroed one. The
// caller then transfers each item.
void* archive_array(archive* ar, const void* items, uint32_t* count, size_t item_size);
// The same for a VEC. One that has been read is in the arena, so it cannot grow.
#define ARCHIVE_VEC(ar, v) \
  ((v)->items = archive_array(ar, (v)->items, &(v)->count, sizeof(__typeof__(*(v)->items))))

// Makes a reader fail, with that error unless it has failed before.
__attribute__((format(printf, 2, 3))) void archive_fail(archive* ar, const char* format, ...);

#endif
