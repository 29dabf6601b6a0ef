// Samples the CPU time and the state of a tree of processes, from Linux's /proc.
#include "core/host/platform/process/time_meter.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/host/platform/clock.h"

enum { MAX_MEMBERS = 1024 };

// The numbers that proc(5) gives to the fields of a `stat` file.
enum {
  FIELD_PARENT = 4,
  FIELD_GROUP,
  FIELD_FIRST_TIME = 14,  // user and system time, then the same for the children that have ended
  FIELD_LAST_TIME = 17,
  FIELD_THREADS = 20,
};

typedef struct task_status {
  bool is_asleep;
  long long fields[FIELD_THREADS + 1];
} task_status;

typedef struct sample {
  const time_meter* meter;
  int members[MAX_MEMBERS];
  int member_count;
  long long ticks;
  bool is_asleep;
} sample;

static double seconds_of(long long ticks) { return (double)ticks / (double)sysconf(_SC_CLK_TCK); }

// False if the process or thread has gone.
static bool read_status(const char* folder, int id, task_status* status) {
  char path[64], line[512] = "";
  snprintf(path, sizeof path, "%s/%d/stat", folder, id);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  // The state follows the program's name, which is in brackets and may hold any character.
  char* at = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
  close(file);
  if (!at || strlen(at) < strlen(") S")) return false;
  status->is_asleep = at[2] == 'S' || at[2] == 'Z';
  at += strlen(") S");
  for (int i = FIELD_PARENT; i <= FIELD_THREADS; i++) status->fields[i] = strtoll(at, &at, 10);
  return true;
}

typedef void id_visitor(sample* s, const char* folder, int id);

// Visits the entries that are named by a number.
static void visit_ids(sample* s, const char* folder, id_visitor* visit) {
  int listing = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (listing < 0) return;
  _Alignas(struct dirent64) char entries[4096];
  for (ssize_t size; (size = getdents64(listing, entries, sizeof entries)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const struct dirent64* entry = (const struct dirent64*)(entries + at);
      int id = (int)strtol(entry->d_name, NULL, 10);
      if (id) visit(s, folder, id);
      at += entry->d_reclen;
    }
  }
  close(listing);
}

static void add_thread(sample* s, const char* folder, int id) {
  task_status status;
  if (read_status(folder, id, &status)) s->is_asleep &= status.is_asleep;
}

static bool belongs(const sample* s, int id, const task_status* status) {
  const time_meter* meter = s->meter;
  if (id == meter->process || (meter->group && status->fields[FIELD_GROUP] == meter->group))
    return true;
  for (int i = 0; i < s->member_count; i++) {
    if (s->members[i] == status->fields[FIELD_PARENT]) return id != getpid();
  }
  return false;
}

static void add_process(sample* s, const char* folder, int id) {
  task_status status;
  if (!read_status(folder, id, &status) || !belongs(s, id, &status)) return;
  if (s->member_count < MAX_MEMBERS) s->members[s->member_count++] = id;
  for (int i = FIELD_FIRST_TIME; i <= FIELD_LAST_TIME; i++) s->ticks += status.fields[i];
  s->is_asleep &= status.is_asleep;
  if (!s->is_asleep || status.fields[FIELD_THREADS] < 2) return;
  char threads[32];
  snprintf(threads, sizeof threads, "%s/%d/task", folder, id);
  visit_ids(s, threads, add_thread);
}

static void add_before_wrap(sample* s, const char* folder, int id) {
  if (id >= s->meter->process) add_process(s, folder, id);
}

static void add_after_wrap(sample* s, const char* folder, int id) {
  if (id < s->meter->process) add_process(s, folder, id);
}

// Ids are handed out in rising order and wrap around, so this meets each parent before its
// children. A child that ends meanwhile may be missed, but is never counted in its parent as well.
static void take_sample(sample* s) {
  visit_ids(s, "/proc", add_before_wrap);
  visit_ids(s, "/proc", add_after_wrap);
}

time_meter time_meter_for_child(int process, int group) {
  double now = os_clock();
  return (time_meter){process, group, .started = now, .sampled = now};
}

time_meter time_meter_for_task(int process, double now) {
  return (time_meter){process, .earlier_cpu = -1, .started = now, .sampled = now};
}

double time_meter_read(time_meter* meter, double now) {
  // A sample reads a file for each process on the machine, so long runs are sampled less often.
  double interval = fmin(fmax((meter->sampled - meter->started) / 16, 0.1), 1);
  double elapsed = now - meter->sampled;
  if (elapsed < interval) return time_meter_total(meter);
  sample s = {.meter = meter, .is_asleep = true};
  take_sample(&s);
  if (meter->earlier_cpu < 0) meter->earlier_cpu = seconds_of(s.ticks);
  meter->cpu = fmax(meter->cpu, seconds_of(s.ticks) - meter->earlier_cpu);
  // One sample may catch two processes as they hand work over, so it takes two in a row. After a
  // long gap, in which the reader was paused, nothing is known about most of the time.
  if (s.is_asleep && meter->was_asleep) meter->asleep += fmin(elapsed, 2 * interval);
  meter->was_asleep = s.is_asleep;
  meter->sampled = now;
  return time_meter_total(meter);
}
