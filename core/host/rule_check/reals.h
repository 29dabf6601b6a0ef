// Tests a rule over the real numbers with doubles, by keeping a bound on the error of each value.
#ifndef CORE_HOST_RULE_CHECK_REALS_H
#define CORE_HOST_RULE_CHECK_REALS_H

#include "core/host/rule_check/operation.h"

// Whether the number is so far from overflow and underflow that a product of two is safe from them.
bool reals_is_moderate(double value);

// How far the real number that a literal stands for, such as log2(e), may be from its digits.
double reals_literal_error(const rule_instance* r, uint32_t node);

// Sets the error of a node from those of its operands. It returns false if doubles cannot tell what
// the operation gives for real numbers. Its bits are changed and restored.
bool reals_bound_error(const rule_instance* r, rule_case* c, uint32_t node, computed result);

#endif
