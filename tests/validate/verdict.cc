#include "tests/validate/verdict.h"

#include <stdexcept>

namespace validation {

validate_options OptionsFor(const corpus::Target& target) {
  validate_options options = validate_defaults();
  options.env = environment_named(target.env.c_str());
  if (!options.env) throw std::runtime_error("unknown environment " + target.env);
  const std::vector<std::string>& flags = target.flags;
  for (size_t i = 0; i < flags.size(); i++) {
    std::string name = flags[i].substr(2);
    bool has_value = i + 1 < flags.size() && flags[i + 1][0] != '-';
    if (!validate_set_flag(&options, name.c_str(), has_value ? flags[++i].c_str() : "")) {
      throw std::runtime_error("unknown or unfit flag --" + name);
    }
  }
  return options;
}

ir_module* Load(GuardedHeap& memory, const corpus::Words& words, const validate_options& options,
                MessageLog& log) {
  ir_module* ir = nullptr;
  bool finished = memory.Run([&] {
    binary decoded;
    if (binary_decode(&decoded, &memory, words.data(), words.size(), nullptr, &log)) {
      ir = validate_and_lift(&decoded, &options, &log);
    }
  });
  if (!finished) throw std::bad_alloc();
  return ir;
}

std::string Validate(const corpus::Words& words, const validate_options& options) {
  GuardedHeap memory;
  MessageLog log;
  if (!Load(memory, words, options, log) != !log.lines.empty()) {
    throw std::logic_error("the verdict does not match the diagnostics: " + log.lines);
  }
  return log.lines;
}

}  // namespace validation
