// Short loops in a row over a few shared variables. Once optimised, they are little more than phis
// that feed each other and index loads, which is where translators to other languages go wrong.
#include <utility>

#include "tests/oracle/generator/expressions.h"
#include "tests/oracle/generator/statements.h"

namespace oracle {
namespace {

// In the patterns, A, B and C are the indices, in an order that is drawn for each pattern. Like the
// counter I and its limit N, they stay below 16, so that they can index a table with no mask in
// between. S is a sum and K a key, and both may be anything. T is a new name, and @X a load at X.
constexpr const char* kStatements[] = {
    "uint T = A; A = B; B = T;",
    "uint T = A; A = B; B = T;",
    "uint T = A; A = B; B = C; C = T;",
    "uint T = (A + B) & 15u; A = B; B = T;",
    "A = I;",
    "A = I;",
    "A = B; B = I;",
    "A = @A & 15u;",
    "A = @I & 15u;",
    "S += @I;",
    "S += @I;",
    "S = @I;",
    "S = S * 3u + @A;",
    "S += A * I;",
    "S += A - S + K;",
    "if (@I > K) A = I;",
    "if ((@A & 7u) == 0u) break;",
};

constexpr const char* kIndexCycles[] = {
    "uint T = @A & 15u; A = @B & 15u; B = T;",
    "uint T = @A & 15u; A = @B & 15u; B = @C & 15u; C = T;",
    "uint T = @A; A = B; B = T & 15u;",
};

constexpr const char* kConditions[] = {"((K - A) & 3u) != 0u", "(I * 3u ^ K) != 5u", "A != B",
                                       "(@A & 7u) != 0u", "(S & 7u) != 1u"};

// A loop's body goes between its two lines, and ? stands for a condition.
constexpr struct Form {
  const char* open;
  const char* close;
} kForms[] = {
    {"for (uint I = 0u; I < N; I++) {", "}"},
    {"for (uint I = 0u; I < N; I++) {", "}"},
    {"for (uint I = 0u; I < N; I++, S += A * I) {", "}"},
    {"for (uint I = 0u; I < N; S ^= @A + B, I++) {", "}"},
    {"for (I = 0u; I < N && ?; I++) {", "}"},
    {"for (I = N; I != 0u; I--) {", "}"},
    {"I = 0u; do {", "} while (++I < N && ?);"},
    {"I = 0u; do {", "} while (++I < N && ?);"},
    {"I = 0u; do {", "} while (++I < N);"},
    {"I = 0u; do { A = I;",
     "} while (++I < N && ?); for (I = 0u; I < N; I++) S += (A ^ B ^ C) * I;"},
};

constexpr Form kHeaderLoads[] = {
    {"I = 0u; while (true) { K = @I; if (I == N) break; I++;", "}"},
    {"for (I = 0u; S = @A, I < N; I++) {", "}"},
};

// Each has the text before an index and the text after it.
constexpr std::pair<const char*, const char*> kTables[] = {
    {"table.of[", "]"}, {"table.of[", "]"}, {"table.of[", " + ID]"}, {"rows.of[", "].y"}};

class ShortLoops {
 public:
  explicit ShortLoops(State& state) : state_(state), suffix_(state.NewName("")) {}

  void Write() {
    Random& random = state_.random;
    const Type* uint = state_.types.Basic(kUint);
    state_.Line(Cat({"uint n", suffix_, " = (hash + ID) % 6u + 2u;"}));
    state_.Line(Cat({"uint k", suffix_, " = ", Expression(state_, uint, 0), ";"}));
    state_.Line(Cat({"uint s", suffix_, " = 0u, i", suffix_, " = 0u;"}));
    for (const char* index : {"a", "b", "c"}) {
      const std::string start = random.Percent(50) ? std::to_string(random.Below(16)) + "u"
                                                   : Expression(state_, uint, 0) + " & 15u";
      state_.Line(Cat({"uint ", index, suffix_, " = ", start, ";"}));
    }
    for (int i = random.Between(1, 3); i > 0; i--) WriteOneLoop();
    // What is left out of the hash dies, and that gives loops with fewer phis.
    for (const char* name : {"s", "k", "i", "a", "b", "c"}) {
      if (!random.Percent(*name == 's' ? 100 : 55)) continue;
      state_.Line(Cat({"hash = hash * 31u + ", name, suffix_, ";"}));
      state_.variables.push_back({name + suffix_, uint, false, 4});
    }
  }

 private:
  void WriteOneLoop() {
    Random& random = state_.random;
    const Form form =
        state_.header_loads && random.Percent(30) ? random.Pick(kHeaderLoads) : random.Pick(kForms);
    state_.Line(Expand(form.open));
    state_.depth++;
    for (int i = random.Pick({1, 1, 1, 2, 2, 3}); i > 0; i--) {
      const bool cycle = state_.index_cycles && random.Percent(25);
      state_.Line(Expand(cycle ? random.Pick(kIndexCycles) : random.Pick(kStatements)));
    }
    state_.depth--;
    state_.Line(Expand(form.close));
    state_.current.size += 20;
  }

  std::string Expand(std::string pattern) {
    Random& random = state_.random;
    const size_t condition = pattern.find('?');
    if (condition != std::string::npos) pattern.replace(condition, 1, random.Pick(kConditions));
    std::string indices = "abc";
    std::swap(indices[0], indices[random.Below(3)]);
    std::swap(indices[1], indices[random.Between(1, 2)]);
    const std::string temporary = state_.NewName("t");
    const auto spell = [&](char code) -> std::string {
      if (code >= 'A' && code <= 'C') return indices[code - 'A'] + suffix_;
      if (code == 'T') return temporary;
      if (code >= 'A' && code <= 'Z') return static_cast<char>(code - 'A' + 'a') + suffix_;
      return {code};
    };
    std::string text;
    for (size_t i = 0; i < pattern.size(); i++) {
      if (pattern[i] == '@') {
        const auto [before, after] = random.Pick(kTables);
        text += Cat({before, spell(pattern[++i]), after});
      } else {
        text += spell(pattern[i]);
      }
    }
    return text;
  }

  State& state_;
  std::string suffix_;  // Ends the name of each variable.
};

}  // namespace

void WriteShortLoops(State& state) { ShortLoops(state).Write(); }

}  // namespace oracle
