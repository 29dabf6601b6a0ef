// SPIRV-Tools, in process.
#ifndef TESTS_CORPUS_PEER_H
#define TESTS_CORPUS_PEER_H

#include <memory>

#include "tests/corpus/words.h"

namespace corpus {

class Peer {
 public:
  // Throws std::runtime_error for an unknown environment or flag.
  explicit Peer(const Target& target);
  ~Peer();

  bool Assemble(const std::string& text, Words* out);
  bool Validate(const Words& words);

  // Takes spirv-opt's flags, such as "-O" or "--ccp". Each run uses up its passes.
  void Prepare(const std::vector<std::string>& flags);
  // Validates the input, runs the prepared passes and writes the result.
  bool Optimize(const Words& words, Words* out);

  const std::string& messages() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corpus

#endif
