// Everything a plugin needs, and the one header that it includes. A plugin links nothing from the
// host.
#ifndef SPVPASS_SPVPASS_H
#define SPVPASS_SPVPASS_H

#include <spvpass/accesses.h>
#include <spvpass/analysis.h>
#include <spvpass/build.h>
#include <spvpass/builder.h>
#include <spvpass/call_tree.h>
#include <spvpass/caller.h>
#include <spvpass/compiler.h>
#include <spvpass/compute.h>
#include <spvpass/constants.h>
#include <spvpass/containers.h>
#include <spvpass/control_flow.h>
#include <spvpass/declarations.h>
#include <spvpass/decorations.h>
#include <spvpass/edges.h>
#include <spvpass/edit.h>
#include <spvpass/functions.h>
#include <spvpass/fuzz.h>
#include <spvpass/fuzz_sites.h>
#include <spvpass/grammar.h>
#include <spvpass/induction.h>
#include <spvpass/iteration.h>
#include <spvpass/layout.h>
#include <spvpass/linking.h>
#include <spvpass/liveness.h>
#include <spvpass/memory.h>
#include <spvpass/module.h>
#include <spvpass/operands.h>
#include <spvpass/paths.h>
#include <spvpass/plugin.h>
#include <spvpass/ranges.h>
#include <spvpass/resources.h>
#include <spvpass/rule_matcher.h>
#include <spvpass/rules.h>
#include <spvpass/semantics.h>
#include <spvpass/splitting.h>
#include <spvpass/stages.h>
#include <spvpass/target.h>
#include <spvpass/tokens.h>
#include <spvpass/traits.h>
#include <spvpass/trips.h>
#include <spvpass/types.h>
#include <spvpass/uniformity.h>
#include <spvpass/unreachable.h>
#include <spvpass/variables.h>
#include <spvpass/writes.h>

// With SPVP_DEBUG defined, each call checks the handles that it is given, which catches a literal
// that is used as one. This comes last, because it wraps the functions of all the other headers.
#ifdef SPVP_DEBUG
#include <spvpass/debug_calls.h>
#endif

#endif
