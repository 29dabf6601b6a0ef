// spvpass, in process, with the plugins and pipelines of the staged tree.
#ifndef TESTS_CORPUS_PRODUCT_H
#define TESTS_CORPUS_PRODUCT_H

#include <memory>

#include "tests/corpus/words.h"

namespace corpus {

// A shipped pipeline's name or a path, or else a list of passes.
struct Recipe {
  std::string pipeline;
  std::vector<std::string> passes;
  std::string verify;  // overrides the pipeline's, unless empty
  bool checked = false;
  std::string donors = "";              // for a fuzz step, unless empty
  std::string record = "";              // a fuzz record to replay first, unless empty
  std::string floats = "";              // overrides the pipeline's `float`, unless empty
  std::vector<std::string> lacks = {};  // for the target
  std::string plugin_path = "";         // folders to search before the installation
  bool skips_finishers = false;
};

struct Fuzzed {
  Words words;
  std::string record;
  std::vector<unsigned> applied, invalid;  // in the order of Product::Kinds
};

enum class Verdict { kNone, kSame, kDifferent, kUndecided };

class Product {
 public:
  // Throws std::runtime_error for an unknown environment or flag.
  explicit Product(const Target& target);
  ~Product();

  bool Assemble(const std::string& text, bool keep_numeric_ids, Words* out);
  bool Disassemble(const Words& words, bool friendly_names, std::string* out);
  bool Validate(const Words& words);

  // Loads the pipeline, which then serves any number of runs.
  bool Prepare(const Recipe& recipe);
  bool Optimize(const Words& words, Words* out);
  bool Fuzz(const Words& words, unsigned variant, Fuzzed* out);
  std::vector<std::string> Kinds() const;  // of the pipeline's fuzz steps

  // As `spvpass equiv`; kNone if either module is invalid.
  Verdict Compare(const Words& original, const Words& changed, std::string* reason,
                  bool fast_floats = false);

  // Every diagnostic so far.
  const std::string& messages() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The folder that holds bin/, lib/ and share/. The program needs //:stage as data.
std::string StagedTree();
std::vector<std::string> InstalledPasses();

}  // namespace corpus

#endif
