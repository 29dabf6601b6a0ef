// The time and memory that a command takes. One that fails throws std::runtime_error.
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <stdexcept>

#include "tests/corpus/flags.h"

namespace corpus {

using Strings = std::vector<std::string>;

inline double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline pid_t Spawn(const Strings& command, int input = STDIN_FILENO) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (input != STDIN_FILENO) posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  pid_t child = 0;
  int error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error) throw std::runtime_error("this did not start: " + Join(command, " "));
  return child;
}

inline rusage Await(pid_t child, const Strings& command) {
  rusage usage{};
  int status = 0;
  if (wait4(child, &status, 0, &usage) < 0 || status) {
    throw std::runtime_error("this failed: " + Join(command, " "));
  }
  return usage;
}

// Seconds on the clock for commands that run side by side.
inline double TimeCommands(const std::vector<Strings>& commands) {
  std::vector<pid_t> children;
  children.reserve(commands.size());
  double start = Now();
  for (const Strings& command : commands) children.push_back(Spawn(command));
  for (size_t i = 0; i < commands.size(); i++) Await(children[i], commands[i]);
  return Now() - start;
}

// Otherwise the kernel writes earlier outputs back during a later run, on a core that it may need.
inline void FlushFileSystem(const std::string& folder) {
  int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 || syncfs(descriptor)) throw std::runtime_error("cannot flush " + folder);
  close(descriptor);
}

// A child's peak starts at its parent's size. So a small shell forks the command and leaves it to
// this process, and the command waits on a pipe until the shell has gone.
inline double PeakMegabytes(const Strings& command) {
  Strings shell = {"/bin/sh", "-c", "exec 3<&0; (read -r _ <&3; exec \"$@\") &", "sh"};
  shell.insert(shell.end(), command.begin(), command.end());
  int gate[2];
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) || pipe2(gate, O_CLOEXEC)) {
    throw std::runtime_error("cannot measure memory here");
  }
  Await(Spawn(shell, gate[0]), shell);
  close(gate[0]);
  close(gate[1]);
  return static_cast<double>(Await(-1, command).ru_maxrss) / 1024;
}

}  // namespace corpus

#endif
