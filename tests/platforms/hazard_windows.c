// A pass for Windows that does to its process what its option says, if the module has an XOR.
#include <spvpass/spvpass.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int overflow(volatile char* outer) {
  volatile char frame[1024] = {*outer};
  return *outer ? overflow(frame) + frame[0] : 0;
}

// This is what a plugin calls if MSVC has built it.
static void call_other_library(const char* name) {
  ((void (*)(int))(void*)GetProcAddress(GetModuleHandleA("ucrtbase.dll"), name))(0);
}

static void misbehave(const char* how) {
  if (!strcmp(how, "fault")) *(volatile char*)"read-only" = 0;
  if (!strcmp(how, "overflow")) overflow(&(char){1});
  if (!strcmp(how, "abort")) abort();
  if (!strcmp(how, "exit")) exit(0);
  if (!strcmp(how, "ExitProcess")) ExitProcess(0);
  if (!strncmp(how, "ucrt-", 5)) call_other_library(how + 5);
  if (!strcmp(how, "sleep")) Sleep(INFINITE);
  for (volatile bool spins = !strcmp(how, "spin"); spins;) {
  }
}

static spvp_status run(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    if (spvp_opcode(m, inst) == SpvOpBitwiseXor) misbehave(spvp_get_option(m, "how")->string);
  }
  return SPVP_OK;
}

static const spvp_option options[] = {{"how", "What to do.", SPVP_OPTION_STRING, "nothing", 0, 0}};
static const spvp_pass passes[] = {
    {.name = "hazard", .run_function = run, .options = SPVP_ARRAY(options)}};

SPVP_PLUGIN(.name = "hazard", .passes = SPVP_ARRAY(passes));
