// Tables of pairs of modules, with the verdict that the interpreter must give on each.
#ifndef TESTS_INTERPRET_PAIRS_H_
#define TESTS_INTERPRET_PAIRS_H_

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/oracle/glsl.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/codec/input.h"
#include "core/host/interpret/interpret.h"
#include "core/host/validate/validate.h"
}

namespace pairs {

constexpr equiv_verdict kSame = EQUIV_SAME;
constexpr equiv_verdict kDifferent = EQUIV_DIFFERENT;
constexpr equiv_verdict kUndecided = EQUIV_UNDECIDED;

struct Pair {
  equiv_verdict verdict;
  std::string original, changed;
  const char* text = "";  // The report must contain it.
};

// Takes a binary or assembly, and returns null if it is invalid.
inline const ir_module* Load(GuardedHeap& h, const std::string& module,
                             const grammar* g = nullptr) {
  MessageLog log;
  validate_options rules = validate_defaults();
  input_options how = {};
  how.assembly.grammar = rules.grammar = g;
  const ir_module* ir = nullptr;
  h.Run([&] {
    input in;
    if (input_load(&in, &h, module.data(), module.size(), &how, &log)) {
      ir = validate_and_lift(&in.binary, &rules, &log);
    }
  });
  EXPECT_EQ(log.lines, "");
  return ir;
}

inline equiv_report Compare(const std::string& original, const std::string& changed,
                            const equiv_options& options = {}, const grammar* g = nullptr) {
  GuardedHeap h;
  const ir_module* a = Load(h, original, g);
  const ir_module* b = Load(h, changed, g);
  equiv_report report = {};
  if (a != nullptr && b != nullptr) interpret_equiv(a, b, &options, &report);
  return report;
}

// Makes a module of one side of a pair.
using Maker = std::function<std::string(const std::string&)>;

inline void Expect(const Maker& make, const std::vector<Pair>& all,
                   const equiv_options& options = {}, const grammar* g = nullptr) {
  for (const Pair& p : all) {
    SCOPED_TRACE(p.original + " against " + p.changed);
    const equiv_report report = Compare(make(p.original), make(p.changed), options, g);
    EXPECT_EQ(report.verdict, p.verdict) << report.text;
    EXPECT_THAT(std::string(report.text), testing::HasSubstr(p.text));
  }
}

inline std::string Bytes(const oracle::Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

// Each side is the body of `main`. Declarations of its own may come first, ended by an at sign.
inline Maker Glsl(SpvExecutionModel model, const std::string& declarations, int vulkan_minor = 3) {
  return [=](const std::string& side) {
    const size_t at = side.find('@');
    const std::string own = at == std::string::npos ? "" : side.substr(0, at);
    const oracle::Compiled compiled =
        oracle::CompileEntryPoint("#version 460\n" + declarations + "\n" + own + "\nvoid main() {" +
                                      side.substr(at + 1) + "}",
                                  {model, "main"}, vulkan_minor);
    EXPECT_FALSE(compiled.module.empty()) << compiled.log;
    return Bytes(compiled.module);
  };
}

// Each side is the decorations and then, after a bar, the code. They replace those words.
inline Maker Assembly(const std::string& frame) {
  return [=](const std::string& side) {
    const size_t bar = side.find('|');
    std::string module = frame;
    const auto replace = [&](const std::string& word, const std::string& with) {
      module.replace(module.find(word), word.size(), with);
    };
    replace("DECORATIONS", bar == std::string::npos ? "" : side.substr(0, bar));
    replace("CODE", side.substr(bar + 1));
    return module;
  };
}

}  // namespace pairs

#endif  // TESTS_INTERPRET_PAIRS_H_
