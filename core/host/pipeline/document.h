// YAML files as trees that know their places, and the checks of a strict schema.
//
// Everything here that finds a mistake reports it and abandons the job, so it runs under
// heap_guard_reporting.
#ifndef CORE_HOST_PIPELINE_DOCUMENT_H
#define CORE_HOST_PIPELINE_DOCUMENT_H

#include "core/host/support/arena.h"
#include "core/host/support/diag.h"
#include "core/host/support/file_log.h"
#include "core/host/support/suggest.h"

enum {
  DOCUMENT_MAX_BYTES = 1 << 20,
  DOCUMENT_MAX_DEPTH = 100,
  DOCUMENT_MAX_NODES = 200000,  // with aliases expanded
};

typedef enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node {
  node_kind kind;
  diag_place place;
  const char* text;           // of a scalar
  uint32_t count;             // of a list's items or a map's entries
  const struct node** items;  // for a map, each key and then its value; keys are distinct scalars
  bool is_quoted;             // a scalar that its file marks as a string
} node;

typedef struct reader {
  struct arena* arena;
  diag_sink* sink;
} reader;

// `path` must outlive the tree. An empty document is a null. Merge keys (`<<`) are resolved.
const node* document_parse(const reader* r, const char* bytes, size_t size, const char* path);
// The same, with `scale` times the limit on bytes, and one more node allowed for each byte.
const node* document_parse_large(const reader* r, const char* bytes, size_t size, const char* path,
                                 uint32_t scale);
// The same, for a caller that has limited the bytes itself.
const node* document_parse_within(const reader* r, const char* bytes, size_t size, const char* path,
                                  uint32_t max_nodes);
// Errors in reading the file are reported at `named_at`, unless that is unknown.
// `log` is as in file_log.h, and may be NULL.
const node* document_read(const reader* r, archive* log, const char* path, diag_place named_at);

// A scalar that was not in a file.
const node* node_scalar(const reader* r, const char* text);

static inline const node* node_key(const node* map, uint32_t i) { return map->items[2 * i]; }
static inline const node* node_value(const node* map, uint32_t i) { return map->items[2 * i + 1]; }
// NULL if the key is absent.
const node* node_get(const node* map, const char* key);
// A scalar's text, or a list or map on one line, for people to read.
const char* node_spelling(arena* a, const node* n);

// A sink for the faults of a file, which reports them where it was named, unless that is unknown.
diag_sink* reader_sink_at(const reader* r, diag_place named_at);
// For an error that has been reported.
__attribute__((noreturn)) void reader_stop(const reader* r);
__attribute__((noreturn, format(printf, 3, 4))) void reader_fail(const reader* r, diag_place place,
                                                                 const char* format, ...);

// In these, `what` names the value in messages. An absent or null map or list is an empty one, and
// a scalar is a list of one. Lists of words end with NULL.
const char* expect_text(const reader* r, const node* n, const char* what);
const node* expect_map(const reader* r, const node* n, const char* what);
const node* expect_list(const reader* r, const node* n, const char* what);
uint32_t expect_number(const reader* r, const node* n, const char* what, uint32_t min,
                       uint32_t max);
bool expect_bool(const reader* r, const node* n, const char* what);
uint32_t expect_word(const reader* r, const node* n, const char* what, const char* const* words);
void expect_keys(const reader* r, const node* map, const char* const* keys);
// Checks the key `version`, if it is there.
void expect_version(const reader* r, const node* map);

#endif
