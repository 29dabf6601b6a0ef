// Samples the CPU time and the state of a tree of processes, from the /proc of Linux and Android.
#include "core/host/platform/process/usage_sample_internal.h"

#ifndef __APPLE__

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
  int process, group;
  int members[MAX_MEMBERS];
  int member_count;
  long long ticks;
  bool is_asleep;
} sample;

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
  DIR* listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent* entry; (entry = readdir(listing));) {
    int id = (int)strtol(entry->d_name, NULL, 10);
    if (id) visit(s, folder, id);
  }
  closedir(listing);
}

static void add_thread(sample* s, const char* folder, int id) {
  task_status status;
  if (read_status(folder, id, &status)) s->is_asleep &= status.is_asleep;
}

static bool belongs(const sample* s, int id, const task_status* status) {
  if (id == s->process || (s->group && status->fields[FIELD_GROUP] == s->group)) return true;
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
  if (id >= s->process) add_process(s, folder, id);
}

static void add_after_wrap(sample* s, const char* folder, int id) {
  if (id < s->process) add_process(s, folder, id);
}

usage_sample usage_sample_take(int process, int group) {
  sample s = {.process = process, .group = group, .is_asleep = true};
  // Ids are handed out in rising order and wrap around, so this meets each parent before its
  // children. A child that ends meanwhile may be missed, but is never counted in its parent too.
  visit_ids(&s, "/proc", add_before_wrap);
  visit_ids(&s, "/proc", add_after_wrap);
  return (usage_sample){(double)s.ticks / (double)sysconf(_SC_CLK_TCK), s.is_asleep};
}

#endif
