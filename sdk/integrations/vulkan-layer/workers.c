// Starts workers, hands each one shader at a time, and drops those that have died.
#include "workers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

#define DEFAULT_SECONDS "10"

typedef struct worker {
  system_channel channel;
  struct worker* next;
} worker;

struct workers {
  FILE* log;
  worker* idle;
  // The workers' command line. It is fixed at the start, since the Vulkan program may change its
  // environment and its working folder.
  char program[SYSTEM_PATH_SIZE], pipeline[SYSTEM_PATH_SIZE], folder[SYSTEM_PATH_SIZE], seconds[8];
};

static void keep(workers* pool, worker* idle) {
  system_lock();
  idle->next = pool->idle;
  pool->idle = idle;
  system_unlock();
}

static worker* take(workers* pool) {
  system_lock();
  worker* idle = pool->idle;
  if (idle) pool->idle = idle->next;
  system_unlock();
  return idle;
}

static system_ending finish(worker* ended) {
  system_ending ending = system_finish(&ended->channel);
  free(ended);
  return ending;
}

// A fork of the program starts workers of its own. If it shared its parent's, each process could
// get the other's shader.
static worker* take_own(workers* pool) {
  worker* idle = take(pool);
  for (; idle && system_is_inherited(&idle->channel); idle = take(pool)) finish(idle);
  return idle;
}

// Logs the worker's texts until its answer comes. If it dies first, it is freed and the result is
// false.
static bool await_answer(workers* pool, worker* busy, const char* name, message* answer) {
  while (message_receive(&busy->channel, answer)) {
    if (answer->kind != MESSAGE_TEXT) return true;
    log_write(pool->log, "%s: %s", name, (const char*)answer->bytes);
    free(answer->bytes);
  }
  system_ending ending = finish(busy);
  if (ending == SYSTEM_TIMED_OUT) {
    log_write(pool->log,
              "%s: error: the pipeline took more than %s s. SPVPASS_TIMEOUT sets that limit.", name,
              pool->seconds);
  } else {
    log_write(pool->log, "%s: error: the pipeline %s.", name,
              ending == SYSTEM_CRASHED ? "crashed" : "ended its process without an answer");
  }
  return false;
}

static worker* start(workers* pool, const char* name) {
  const char* arguments[] = {pool->program, pool->pipeline, pool->folder, pool->seconds, NULL};
  worker* started = malloc(sizeof *started);
  if (!started || !system_start(arguments, &started->channel)) {
    log_write(pool->log, "%s: error: cannot start %s: %s.", name, pool->program, strerror(errno));
    free(started);
    return NULL;
  }
  message answer;
  if (!await_answer(pool, started, name, &answer)) return NULL;
  free(answer.bytes);
  if (answer.kind == MESSAGE_MODULE) return started;
  finish(started);
  return NULL;
}

static void read_time_limit(workers* pool) {
  const char* seconds = getenv("SPVPASS_TIMEOUT");
  if (!seconds || !*seconds) seconds = DEFAULT_SECONDS;
  if (seconds[strspn(seconds, "0123456789")] || strlen(seconds) >= sizeof pool->seconds) {
    log_write(pool->log,
              "warning: SPVPASS_TIMEOUT is '%s', which is not a whole number of seconds below "
              "10000000. The limit is " DEFAULT_SECONDS " s.",
              seconds);
    seconds = DEFAULT_SECONDS;
  }
  snprintf(pool->seconds, sizeof pool->seconds, "%s", seconds);
}

workers* workers_start(const char* pipeline, FILE* log) {
  workers* pool = calloc(1, sizeof *pool);
  if (!pool || !system_worker_path(pool->program) || !system_working_folder(pool->folder)) {
    log_write(log, "error: cannot prepare to run the pipeline: %s.", strerror(errno));
    free(pool);
    return NULL;
  }
  pool->log = log;
  snprintf(pool->pipeline, sizeof pool->pipeline, "%s", pipeline);
  read_time_limit(pool);
  worker* first = start(pool, "SPVPASS_PIPELINE");
  if (!first) {
    free(pool);
    return NULL;
  }
  keep(pool, first);
  return pool;
}

void workers_stop(workers* pool) {
  if (!pool) return;
  for (worker* idle; (idle = take(pool));) finish(idle);
  free(pool);
}

bool workers_run(workers* pool, const char* name, const void* code, size_t size, message* output) {
  worker* busy = take_own(pool);
  if (!busy) busy = start(pool, name);
  if (!busy) return false;
  // If the worker has gone, waiting for its answer finds out how.
  message_send(&busy->channel, MESSAGE_MODULE, code, size);
  if (!await_answer(pool, busy, name, output)) return false;
  keep(pool, busy);
  if (output->kind == MESSAGE_MODULE) return true;
  free(output->bytes);
  return false;
}
