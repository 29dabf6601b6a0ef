// Each result is a file, which appears whole by a rename. It ends with a digest of its key and its
// contents, so that one that is damaged or misplaced is not believed.
#include "core/cli/metrics/result_cache.h"

#include <inttypes.h>
#include <string.h>

#include "core/host/platform/process/program.h"
#include "core/host/support/digest.h"
#include "core/host/support/text.h"

void cache_key_add(cache_key* key, const void* bytes, size_t size) {
  for (size_t i = 0; i < COUNT_OF(key->halves); i++)
    key->halves[i] = digest_bytes(key->halves[i], bytes, size);
}

const char* cache_default_folder(arena* a, const char* name) {
  static const struct {
    const char *variable, *below;
  } places[] = {{"XDG_CACHE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", "/.cache"}};
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    const char* folder = program_variable(places[i].variable);
    if (folder && *folder) return arena_format(a, "%s%s/spvpass/%s", folder, places[i].below, name);
  }
  return NULL;
}

bool cache_prepare(arena* a, const char* folder, diag_sink* sink) {
  if (!file_make_parents(arena_format(a, "%s/result", folder), sink)) return false;
  if (file_is_folder(folder) && !os_check_writable(folder)) return true;
  diag_error(sink, "The cache '%s' is not a folder that can be written to.", folder);
  return false;
}

// The first two digits name a subfolder, which keeps each folder small.
static const char* path_of(arena* a, const char* folder, cache_key key) {
  const char* digits = arena_format(a, "%016" PRIx64 "%016" PRIx64, key.halves[0], key.halves[1]);
  return arena_format(a, "%s/%.2s/%s", folder, digits, digits + 2);
}

static uint64_t checksum_of(cache_key key, const void* result, size_t size) {
  return digest_bytes(digest_mix(key.halves[0], key.halves[1]), result, size);
}

bool cache_load(const char* folder, cache_key key, heap* h, void* result, size_t size) {
  if (!folder) return false;
  arena a = {.heap = h};
  file_contents file;
  uint64_t checksum = 0;
  bool is_read = file_read_at_most(h, path_of(&a, folder, key), size + sizeof checksum, &file,
                                   &(diag_sink){0});
  arena_release(&a);
  if (!is_read) return false;
  bool is_whole = file.size == size + sizeof checksum;
  if (is_whole) {
    memcpy(result, file.bytes, size);
    memcpy(&checksum, file.bytes + size, sizeof checksum);
  }
  heap_free(h, file.bytes);
  return is_whole && checksum == checksum_of(key, result, size);
}

void cache_store(const char* folder, cache_key key, heap* h, const void* result, size_t size) {
  if (!folder) return;
  arena a = {.heap = h};
  uint64_t checksum = checksum_of(key, result, size);
  char* bytes = ARENA_RAW(&a, char, size + sizeof checksum);
  memcpy(bytes, result, size);
  memcpy(bytes + size, &checksum, sizeof checksum);
  const char* path = path_of(&a, folder, key);
  diag_sink silent = {0};
  if (file_make_parents(path, &silent)) file_write(path, bytes, size + sizeof checksum, &silent);
  arena_release(&a);
}
