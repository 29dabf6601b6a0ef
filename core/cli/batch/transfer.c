// A reader loads a pipeline again from what its first load read, and opens shared memory by its id.
#include "core/cli/batch/transfer.h"

#include <string.h>

void transfer_saved_pipeline(archive* ar, saved_pipeline* saved) {
  archive_block(ar, &saved->bytes, &saved->size);
}

pipeline* transfer_restore(archive* ar, saved_pipeline saved) {
  pipeline* p = ar->has_failed ? NULL : pipeline_restore(saved, ar->sink);
  ar->has_failed = !p;
  return p;
}

void transfer_pipeline(archive* ar, const pipeline** p) {
  saved_pipeline saved = ar->is_reading ? (saved_pipeline){0} : pipeline_saved(*p);
  transfer_saved_pipeline(ar, &saved);
  if (ar->is_reading) *p = transfer_restore(ar, saved);
}

void transfer_shared_memory(archive* ar, os_shared_memory* memory) {
  ARCHIVE_VALUE(ar, memory->id);
  ARCHIVE_VALUE(ar, memory->size);
  int error = ar->is_reading ? os_shared_memory_open(memory, true) : 0;
  if (error) archive_fail(ar, "Cannot share memory: %s.", strerror(error));
}
