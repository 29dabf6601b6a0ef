#include "tests/analysis/programs.h"

#include <random>
#include <vector>

#include "tests/analysis/shader.h"

namespace {

// A grammar in which `$` and a letter stand for one of that letter's alternatives. The first of
// each is taken once the nesting is too deep.
using Alternatives = std::vector<const char*>;

const Alternatives kVariables = {"a", "b", "c", "d"};
const Alternatives kNumbers = {"1u", "0u", "2u", "3u", "5u", "8u", "15u", "100u", "0x7fffffffu"};
const Alternatives kExpressions = {"$n",
                                   "$v",
                                   "$v",
                                   "$v",
                                   "$v",
                                   "$n",
                                   "(u & 7)",
                                   "(v.x % 5)",
                                   "v.y",
                                   "(id & 3)",
                                   "id / 4",
                                   "(gl_WorkGroupID.x & 3)",
                                   "gl_SubgroupID",
                                   "($e + $e)",
                                   "($e + $n)",
                                   "($e - $n)",
                                   "($e * $n)",
                                   "($e & $n)",
                                   "($e >> 1)",
                                   "min($e, $e)",
                                   "uint(max(int($e), -2))",
                                   "($c ? $e : $e)",
                                   "(table[$e & 3] & 7)",
                                   "subgroupBroadcastFirst($e)",
                                   "subgroupMax($e)",
                                   "subgroupBallotBitCount(subgroupBallot($c))",
                                   "uint(min(abs($r), 50.0))",
                                   "$f($e, $v)"};
const Alternatives kReals = {"0.5",           "x",         "x",         "float($e & 15)",
                             "($r * $r)",     "($r - $r)", "fract($r)", "clamp($r, -1.0, 2.0)",
                             "sqrt(abs($r))", "($r / 3.0)"};
const Alternatives kConditions = {
    "u > 2",    "$v < $n",        "$v < $e",    "$v >= $n",          "$v == $e",
    "$v != $n", "int($v) < 2",    "id % 3 < 1", "id % 4 > ($v & 3)", "(id & 1) == 0",
    "s > 0",    "($v & 1) == 0",  "x < $r",     "($c && $c)",        "($c || $c)",
    "!($c)",    "subgroupAny($c)"};
const Alternatives kStatements = {
    "$v = $e;",
    "$v = $e;",
    "$v += $n;",
    "$v++;",
    "x = clamp($r, -99.0, 99.0);",
    "words[id] += $v;",
    "{ uint $i = 1; $v = $f(2u, $i) + 1; $v = $i + 1; }",
    "{ uint $i = 0; while (++$i < 3 && $c) {$l} $v = $i + 1; }",
    "{ uint $i = 0; while ($i < id % 3) $i++; $v = $i * 2; }",
    "if ($c) {$b}",
    "if ($c) {$b} else {$b}",
    "if ($c) {$b $j}",
    "if ($c) $j",
    "switch ($e & 3) { case 0: {$b} case 1: {$b break;} case 2: {$b break;} }",
    "for (uint $i = $e & 3; $i < ($e & 7); $i++) {$v = $i; $l}",
    "for (int $i = 4; $i > 0; $i -= 2) {$l $v += 3;}",
    "{ uint $i = 0; do {$l} while (++$i < 4 && $c); $v = $i; }",
    "for (uint $i = 0;; $i++) {if ($i > 3 || $c) {$v = $e; break;} $l}"};

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  std::string Shader() {
    std::string text = kDeclarations;
    // The first is short, so that one branch or store decides whether its results are uniform.
    for (std::string body : {"b = $n; if ($c) return $n; return a;", "$b$b return $e;"}) {
      text += "uint f" + std::to_string(functions_) + "(uint a, inout uint b) {\n" +
              Expand("uint c = 1, d = u & 3; float x = 0.25;\n" + body, 0) + "}\n";
      functions_++;
    }
    is_main_ = true;
    return text + Expand(
                      "void main() {\nuint a = 0, b = u & 3, c = 2, d = 7; float x = 1;\n$b$b$b"
                      "words[id] += a + b + c + d + uint(x > 0); }\n",
                      0);
  }

 private:
  std::string Expand(const std::string& pattern, int depth) {
    std::string text, counter = "i" + std::to_string(counters_++);
    for (size_t at = 0; at < pattern.size(); at++) {
      if (pattern[at] != '$') {
        text += pattern[at];
      } else {
        text += pattern[++at] == 'i' ? counter : Fill(pattern[at], depth);
      }
    }
    return text;
  }

  std::string Choose(const Alternatives& alternatives, int depth) {
    bool is_too_deep = depth > 3 + static_cast<int>(random_() % 3);
    return Expand(alternatives[is_too_deep ? 0 : random_() % alternatives.size()], depth + 1);
  }

  std::string Fill(char letter, int depth) {
    switch (letter) {
      case 'v':
        return Choose(kVariables, 0);
      case 'n':
        return Choose(kNumbers, 0);
      case 'e':
        return Choose(kExpressions, depth);
      case 'r':
        return Choose(kReals, depth);
      case 'c':
        return Choose(kConditions, depth);
      case 'f':
        return functions_ ? "f" + std::to_string(random_() % functions_) : "max";
      case 'j':
        if (loops_ && random_() % 4) return random_() % 2 ? "break;" : "continue;";
        return is_main_ ? "return;" : Expand("return $e;", depth);
      default:
        return Block(letter == 'l', depth);
    }
  }

  std::string Block(bool is_loop, int depth) {
    loops_ += is_loop;
    std::string text;
    for (uint64_t count = 1 + random_() % 2; count; count--) {
      text += (depth < 3 ? Choose(kStatements, depth) : Expand(kStatements[0], depth)) + "\n";
    }
    loops_ -= is_loop;
    return text;
  }

  std::mt19937_64 random_;
  int functions_ = 0, loops_ = 0, counters_ = 0;
  bool is_main_ = false;
};

}  // namespace

std::string GenerateDivergentShader(uint64_t seed) { return Generator(seed).Shader(); }
