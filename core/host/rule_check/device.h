// The ways in which a device's floats may differ from the ideal ones of the checker.
#ifndef CORE_HOST_RULE_CHECK_DEVICE_H
#define CORE_HOST_RULE_CHECK_DEVICE_H

#include "core/host/rule_check/instance.h"

// Sets `approximated` and `flushed` of an instance that is otherwise complete.
void device_find_risks(rule_instance* r);

// An operand of the node, and its result, as the case's device has them.
uint64_t device_operand(const rule_instance* r, const rule_case* c, uint32_t node,
                        uint32_t operand);
uint64_t device_result(const rule_instance* r, const rule_case* c, uint32_t node, uint64_t bits);

#endif
