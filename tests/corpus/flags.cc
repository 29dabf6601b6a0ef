// Takes both `--key value` and `--key=value`.
#include "tests/corpus/flags.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace corpus {
namespace {

[[noreturn]] void Refuse(const std::string& problem) {
  fprintf(stderr, "error: %s. See --help.\n", problem.c_str());
  exit(2);
}

[[noreturn]] void PrintHelp(const char* usage, const std::vector<Flag>& flags) {
  printf("usage: %s\n\n", usage);
  for (const Flag& flag : flags) printf("  %-20s %s\n", flag.name, flag.help);
  exit(0);
}

template <typename Number>
bool ParseNumber(const std::string& text, Number* number) {
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *number);
  return error == std::errc() && end == text.data() + text.size();
}

bool SetValue(const Flag& flag, const std::string& text) {
  if (auto* count = std::get_if<unsigned*>(&flag.value)) return ParseNumber(text, *count);
  if (auto* real = std::get_if<double*>(&flag.value)) return ParseNumber(text, *real);
  auto* string = std::get_if<std::string*>(&flag.value);
  if (string) **string = text;
  return string != nullptr;
}

}  // namespace

std::string ParseCommandLine(int argc, char** argv, const char* usage,
                             const std::vector<Flag>& flags) {
  std::vector<std::string> operands;
  for (int at = 1; at < argc; at++) {
    std::string argument = argv[at];
    if (argument == "--help") PrintHelp(usage, flags);
    if (argument[0] != '-') {
      operands.push_back(argument);
      continue;
    }
    size_t equals = argument.find('=');
    bool joined = equals != std::string::npos;
    std::string name = argument.substr(0, equals);
    auto flag = std::find_if(flags.begin(), flags.end(), [&](auto& f) { return name == f.name; });
    if (flag == flags.end()) Refuse("unknown flag " + name);
    if (auto* on = std::get_if<bool*>(&flag->value); on && !joined) {
      **on = true;
      continue;
    }
    if (!joined && ++at == argc) Refuse(name + " needs a value");
    std::string value = joined ? argument.substr(equals + 1) : argv[at];
    if (!SetValue(*flag, value)) Refuse(name + " cannot be '" + value + "'");
  }
  if (operands.size() != 1) Refuse("give one folder of modules");
  const char* folder = getenv("BUILD_WORKING_DIRECTORY");
  if (folder && chdir(folder) != 0) Refuse(std::string("cannot enter ") + folder);
  return operands[0];
}

std::vector<std::string> Split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

std::string Join(const std::vector<std::string>& parts, const char* separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

}  // namespace corpus
