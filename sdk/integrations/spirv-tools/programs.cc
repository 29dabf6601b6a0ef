// What spirv-opt, spirv-val, spirv-as and spirv-link take from the libraries beyond their headers.
// A build that preloads the stand-in for its compiler preloads it for these programs too, and they
// would not start without these functions.
#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "sdk/integrations/spirv-tools/environments.h"

// For a program's help: the names between bars, from column `indent` to column `width`.
std::string spvTargetEnvList(int indent, int width) {
  std::string list;
  int column = indent;
  for (const char* name : spvpass::EnvironmentNames()) {
    int length = static_cast<int>(std::strlen(name)) + 1;
    if (!list.empty() && column + length > width) {
      list += "\n" + std::string(static_cast<size_t>(std::max(indent, 0)), ' ');
      column = indent;
    }
    list += (list.empty() ? "" : "|") + std::string(name);
    column += length;
  }
  return list;
}

// Finds "; Version: 1.3" among the comments with which assembly starts.
bool spvReadEnvironmentFromText(const std::vector<char>& text, spv_target_env* env) {
  constexpr std::string_view kLabel = "; Version: ";
  std::string_view rest(text.data(), text.size());
  for (size_t start = 0; (start = rest.find_first_not_of(" \t\r\n")) != rest.npos;) {
    rest.remove_prefix(start);
    if (rest[0] != ';') return false;
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size());
    if (line.substr(0, kLabel.size()) != kLabel) continue;
    line.remove_prefix(kLabel.size());
    std::string name = "spv" + std::string(line.substr(0, line.find_first_not_of("0123456789.")));
    if (spvParseTargetEnv(name.c_str(), nullptr)) return spvParseTargetEnv(name.c_str(), env);
  }
  return false;
}

namespace spvtools::utils {

// Splits "--NAME=VALUE" into the name and the value.
std::pair<std::string, std::string> SplitFlagArgs(const std::string& flag) {
  std::string rest = flag.substr(std::min({flag.find_first_not_of('-'), flag.size(), size_t{2}}));
  size_t equals = rest.find('=');
  return {rest.substr(0, equals), equals == rest.npos ? "" : rest.substr(equals + 1)};
}

}  // namespace spvtools::utils
