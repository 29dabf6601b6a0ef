// A signal handler takes no argument of ours, so this file's state is global.
#include "core/cli/commands/crash.h"

#include <string.h>

#include "core/cli/commands/cli.h"
#include "core/host/platform/process/fault.h"
#include "core/host/platform/process/watchdog.h"

static running_action running;
static const char* watched_input = "spvpass";
static const char* loading_plugin;
static int failure_status = CLI_FAILED;
static void (*crash_callback)(const void* data);
static const void* callback_data;
static volatile bool has_crashed;
static volatile uint32_t seconds_allowed, seconds_spent;

static void say(const char* start, const char* middle, const char* end) {
  const char* parts[] = {watched_input, ": error: ", start, middle, end, "\n"};
  fault_print(parts, COUNT_OF(parts));
}

// The crash may have damaged anything, so the callback may crash too. That must not change the exit
// status or add a second message.
static void report_crash(int signal) {
  if (has_crashed) fault_end_process(failure_status);
  has_crashed = true;
  watchdog_stop();
  char message[512];
  batch_describe_crash(message, sizeof message, running, signal);
  say(message, "", "");
  if (crash_callback) crash_callback(callback_data);
  fault_end_process(failure_status);
}

static void report_exit(void) {
  if (running) report_crash(0);
  if (loading_plugin) {
    say("The plugin '", loading_plugin, "' called exit while it was being loaded.");
  } else {
    say("A plugin called exit.", "", "");
  }
  fault_end_process(failure_status);
}

void crash_forbid_exit(void) { fault_catch_exits(report_exit); }

void crash_allow_exit(void) { fault_catch_exits(NULL); }

void crash_set_status(int status) { failure_status = status; }

const char** crash_loading_plugin(void) { return &loading_plugin; }

running_action* crash_watch(const char* input) {
  watched_input = strcmp(input, "-") ? input : "<stdin>";
  fault_catch_crashes(report_crash);
  return &running;
}

static void note_plugin(void* user, const pipeline_action* action) {
  *(running_action*)user = action;
}

pipeline_observer crash_observer(const char* input) {
  return (pipeline_observer){.user = (void*)crash_watch(input), .enter_plugin = note_plugin};
}

void crash_follow_with(void (*callback)(const void* data), const void* data) {
  crash_callback = callback;
  callback_data = data;
}

static void tick(void) {
  const pipeline_action* action = running;
  if (!action || ++seconds_spent < seconds_allowed) return;
  char message[512];
  batch_describe_hang(message, sizeof message, action, seconds_allowed);
  say(message, "", "");
  watchdog_stop();
  fault_end_process(failure_status);
}

void crash_limit_time(uint32_t seconds) {
  watchdog_stop();
  seconds_allowed = seconds;
  if (seconds) watchdog_start(tick);
}
