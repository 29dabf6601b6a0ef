// The program starts its workers by running its own file again, which the kernel cannot do for an
// Arm program unless root has registered qemu with it. The test links this file in with
// --wrap=posix_spawn instead, so that each worker starts in an emulator of its own.
#include <spawn.h>

enum { MAX_WORDS = 64 };

typedef int spawner(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                    const posix_spawnattr_t* attributes, char* const words[],
                    char* const environment[]);

spawner spawn_natively __asm__("__real_posix_spawn");
spawner spawn_in_qemu __asm__("__wrap_posix_spawn");

int spawn_in_qemu(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                  const posix_spawnattr_t* attributes, char* const words[],
                  char* const environment[]) {
  char* command[MAX_WORDS] = {"/usr/bin/qemu-aarch64", "-0", words[0], (char*)path};
  for (int i = 1; words[i] && i + 4 < MAX_WORDS; i++) command[i + 3] = words[i];
  return spawn_natively(process, command[0], actions, attributes, command, environment);
}
