// Reads the rule cases in tests/validate/rules. docs/contributing/validator.md has their format:
//
//   == module                 a module for the cases that follow, which must be valid as it stands
//   ; env: vulkan1.1          its settings are the cases' defaults
//   OpCapability Shader
//   @types                    a hole
//   @end OpReturn             a hole with a default
//   == a wide integer         a case
//   ; error: needs the capability Int64
//   @types %long = OpTypeInt 64 0
//   %more = OpTypeInt 64 1    continues the hole above
#ifndef TESTS_VALIDATE_RULE_CASES_H
#define TESTS_VALIDATE_RULE_CASES_H

#include "tests/corpus/words.h"

namespace validation {

struct RuleCase {
  std::string name;  // with its file and line
  corpus::Target target = {"spv1.5", {}};
  std::string text;
  std::vector<std::string> errors;  // "; error:"; none for a module, or after "; valid"
  bool peer_differs = false;        // "; peer differs: REASON"
  bool is_module = false;
};

// Throws std::runtime_error for a malformed file.
std::vector<RuleCase> ReadRuleCases(const std::string& folder);

}  // namespace validation

#endif
