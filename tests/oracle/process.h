// Child processes with time limits, and the files that they are given.
#ifndef TESTS_ORACLE_PROCESS_H_
#define TESTS_ORACLE_PROCESS_H_

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tests/oracle/job.h"

namespace oracle {

using Strings = std::vector<std::string>;

pid_t Fork();

// Ends this process after that much processor time, or twelve times as much on the clock, so that
// a busy machine is not taken for a hang. Zero lifts the limit.
void LimitTime(int milliseconds);

// "timed out", "crashed (...)" or "exited with N", for a wait status.
std::string DescribeExit(int status);

struct Finished {
  int status;          // A wait status: zero for success.
  std::string output;  // Standard output and standard error together.
};
Finished RunCommand(const Strings& command);

// The command as a shell would need it.
std::string QuoteCommand(const Strings& command);

// The non-empty parts of `text`.
Strings Split(const std::string& text, char separator);
std::string Join(const Strings& parts, std::string_view separator);

// A file that cannot be read is empty. One that cannot be written throws.
std::string ReadText(const std::filesystem::path& path);
Words ReadModule(const std::filesystem::path& path);
void WriteText(const std::filesystem::path& path, std::string_view text);
void WriteModule(const std::filesystem::path& path, const Words& module);

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  std::string File(const char* name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_PROCESS_H_
