// A pass that does to its process what its option says. UNRULY_AT_LOAD does the same at load time.
#include <signal.h>
#include <spvpass/spvpass.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The pause is longer than a limit of one second lets a process sleep.
static void pause_for_a_while(void) {
  pid_t self = getpid(), waker = fork();
  if (!waker) {
    sleep(8);
    kill(self, SIGCONT);
    _exit(0);
  }
  raise(SIGSTOP);
  while (waitpid(waker, NULL, 0) != waker) {
  }
}

static spvp_status misbehave(const char* how) {
  if (!strcmp(how, "exit")) exit(0);
  if (!strcmp(how, "exit3")) exit(3);
  if (!strcmp(how, "_exit")) _exit(0);
  if (!strcmp(how, "_Exit")) _Exit(0);
  if (!strcmp(how, "quick_exit")) quick_exit(0);
  if (!strcmp(how, "fault")) *(volatile char*)"read-only" = 0;
  if (!strcmp(how, "pause")) pause_for_a_while();
  for (volatile bool spins = !strcmp(how, "spin"); spins;) {
  }
  if (strcmp(how, "malloc")) return SPVP_OK;
  void* volatile block = malloc(SIZE_MAX / 4);
  spvp_status status = block ? SPVP_OK : SPVP_FAILED;
  free(block);
  return status;
}

__attribute__((constructor)) static void load(void) {
  const char* how = getenv("UNRULY_AT_LOAD");
  if (how) misbehave(how);
}

static spvp_status run(spvp_module* m) { return misbehave(spvp_get_option(m, "how")->string); }

static const spvp_option options[] = {{"how", "What to do.", SPVP_OPTION_STRING, "nothing", 0, 0}};
static const spvp_pass passes[] = {
    {.name = "unruly", .run = run, .options = SPVP_ARRAY(options)},
    {.name = "unruly-optimizer",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = run,
     .options = SPVP_ARRAY(options)},
};

SPVP_PLUGIN(.name = "unruly", .passes = SPVP_ARRAY(passes));
