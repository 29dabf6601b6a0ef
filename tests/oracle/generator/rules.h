// The expressions that the generator can write, as patterns.
#ifndef TESTS_ORACLE_GENERATOR_RULES_H_
#define TESTS_ORACLE_GENERATOR_RULES_H_

#include <string_view>
#include <vector>

#include "tests/oracle/generator/types.h"

namespace oracle {

enum RuleFlag {
  kScalarOnly = 1 << 0,
  kVectorOnly = 1 << 1,
  k32BitOnly = 1 << 2,
  kNotHalf = 1 << 3,
  kDyadicOnly = 1 << 4,
  kArbitraryOnly = 1 << 5,
  kGrows = 1 << 6,  // The float result must be brought back into range.
  kPortableOnly = 1 << 7,
};

// A rule has a subject type: the type of its result or, for a comparison, of its operands.
// Its pattern is one of the alternatives that " ; " separates, with these holes:
//   $$ an expression of the subject type    $@ the same one each time   $& another such
//   $# a constant    $0 to $9 that number   $s a scalar expression      $T the type's name
//   $p a power of two    $d a divisor above zero    $k a shift count    $n bits - 1    $x largest
//   $b a bool    $B a bool per component    $I an int per component     $U a uint per component
//   $i an int    $f a float    $e any integers    $r any floats
//   $w a vector of some width    $m a matrix from that width to the subject's
//   $O the name of the type with the other signedness    $F that of as many floats
struct Rule {
  int families;
  int flags;
  int weight;
  const char* patterns;
};

const std::vector<Rule>& ValueRules();
const std::vector<Rule>& ComparisonRules();

// Whether naga translates what glslang makes of a pattern that is not kPortableOnly.
bool NagaTakes(std::string_view pattern, const Type* subject);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_RULES_H_
