// What each operation of a rule means, as SMT-LIB terms with placeholders:
//
//   $a $b $c $d   the operands
//   $r            the result
//   $w $m         the result's width, and that less one
//   $f            the sizes of the result's exponent and significand
//   $h $H         2 to the power of $m and of $w, as real numbers
//   [...]         is repeated for each bit of the result, with $i counting up and $j down
#ifndef CORE_CLI_RULES_SMT_OPERATIONS_H
#define CORE_CLI_RULES_SMT_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct smt_operation {
  uint32_t operation;
  // NULL where the theory has no such function. The solver then knows only that equal operands give
  // equal results, and the `fact`.
  const char* value;
  const char* undefined;  // when the result is poison or an undefined value; NULL for never
  const char* fact;       // may be NULL
  bool is_behaviour;      // where it is undefined, so is the behaviour of the shader
  bool is_approximate;    // a device or the host may round otherwise than `value` does
} smt_operation;

typedef enum smt_theory { SMT_BIT_VECTORS, SMT_FLOATS, SMT_REALS, SMT_THEORY_COUNT } smt_theory;

// The theory is that of the operation's floats, if it has any. An operation that is not listed has
// no value and is always defined. Select and Bitcast are left to the caller.
smt_operation smt_find_operation(smt_theory theory, uint32_t operation);

#endif
