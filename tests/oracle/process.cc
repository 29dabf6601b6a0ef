// Child processes and files, over POSIX.
#include "tests/oracle/process.h"

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>

namespace oracle {
namespace {

constexpr int kCommandLimitMs = 20'000;
constexpr int kClockTimeFactor = 12;

[[noreturn]] void ThrowErrno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

void SetTimer(int timer, long milliseconds) {
  const itimerval value = {{0, 0}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
  setitimer(timer, &value, nullptr);
}

[[noreturn]] void Become(Strings command, int output) {
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  LimitTime(kCommandLimitMs);
  execvp(arguments[0], arguments.data());
  perror(arguments[0]);
  _exit(127);
}

std::string Quote(const std::string& word) {
  constexpr char kPlain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

pid_t Fork() {
  const pid_t child = fork();
  if (child < 0) ThrowErrno("fork");
  return child;
}

void LimitTime(int milliseconds) {
  SetTimer(ITIMER_PROF, milliseconds);
  SetTimer(ITIMER_REAL, long{milliseconds} * kClockTimeFactor);
}

std::string DescribeExit(int status) {
  if (WIFEXITED(status)) return "exited with " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM) return "timed out";
  return std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
}

Finished RunCommand(const Strings& command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) ThrowErrno("pipe");
  const pid_t child = Fork();
  if (child == 0) Become(command, ends[1]);
  close(ends[1]);
  Finished finished = {0, ""};
  char chunk[4096];
  for (ssize_t size = 0; (size = read(ends[0], chunk, sizeof chunk)) > 0;) {
    finished.output.append(chunk, size);
  }
  close(ends[0]);
  waitpid(child, &finished.status, 0);
  return finished;
}

std::string QuoteCommand(const Strings& command) {
  Strings quoted;
  for (const std::string& word : command) quoted.push_back(Quote(word));
  return Join(quoted, " ");
}

Strings Split(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

std::string Join(const Strings& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string ReadText(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Words ReadModule(const std::filesystem::path& path) {
  const std::string bytes = ReadText(path);
  Words module(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(module.data()), module.size() * sizeof(uint32_t));
  return module;
}

void WriteText(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text << std::flush)) ThrowErrno("cannot write " + path.string());
}

void WriteModule(const std::filesystem::path& path, const Words& module) {
  WriteText(path, {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(uint32_t)});
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "spvpass-oracle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) ThrowErrno("cannot create " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace oracle
