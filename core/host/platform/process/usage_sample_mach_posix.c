// Samples the CPU time and the state of a tree of processes, with the libproc of macOS.
#include "core/host/platform/process/usage_sample_internal.h"

#ifdef __APPLE__

#include <libproc.h>
#include <mach/mach_time.h>
#include <sys/proc.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_MEMBERS = 1024 };

typedef struct process_list {
  int ids[MAX_MEMBERS];
  int count;
} process_list;

static void add_once(process_list* list, int id) {
  for (int i = 0; i < list->count; i++) {
    if (list->ids[i] == id) return;
  }
  if (id && id != getpid() && list->count < MAX_MEMBERS) list->ids[list->count++] = id;
}

static void add_related(process_list* list, uint32_t relation, int id) {
  int found[MAX_MEMBERS];
  int size = proc_listpids(relation, (uint32_t)id, found, sizeof found);
  for (int i = 0; i < size / (int)sizeof *found; i++) add_once(list, found[i]);
}

// This includes the children that have ended.
static double cpu_seconds(int id) {
  struct rusage_info_v2 used;
  mach_timebase_info_data_t tick;
  if (proc_pid_rusage(id, RUSAGE_INFO_V2, (rusage_info_t*)&used) || mach_timebase_info(&tick))
    return 0;
  uint64_t ticks =
      used.ri_user_time + used.ri_system_time + used.ri_child_user_time + used.ri_child_system_time;
  return (double)ticks * tick.numer / tick.denom * 1e-9;
}

static bool is_asleep(int id) {
  struct proc_taskallinfo info;
  return proc_pidinfo(id, PROC_PIDTASKALLINFO, 0, &info, sizeof info) != sizeof info ||
         (!info.ptinfo.pti_numrunning && info.pbsd.pbi_status != SSTOP);
}

usage_sample usage_sample_take(int process, int group) {
  process_list members = {{process}, 1};
  if (group) add_related(&members, PROC_PGRP_ONLY, group);
  usage_sample sample = {.is_asleep = true};
  for (int i = 0; i < members.count; i++) {
    sample.cpu += cpu_seconds(members.ids[i]);
    sample.is_asleep &= is_asleep(members.ids[i]);
    add_related(&members, PROC_PPID_ONLY, members.ids[i]);
  }
  return sample;
}

#endif
