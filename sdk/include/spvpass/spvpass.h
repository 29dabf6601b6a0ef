// Everything a plugin needs, and the one header that it includes. A plugin links nothing from the
// host.
#ifndef SPVPASS_SPVPASS_H
#define SPVPASS_SPVPASS_H

#include <spvpass/analysis.h>
#include <spvpass/call_tree.h>
#include <spvpass/constants.h>
#include <spvpass/containers.h>
#include <spvpass/control_flow.h>
#include <spvpass/declarations.h>
#include <spvpass/decorations.h>
#include <spvpass/edit.h>
#include <spvpass/fuzz.h>
#include <spvpass/fuzz_sites.h>
#include <spvpass/grammar.h>
#include <spvpass/layout.h>
#include <spvpass/memory.h>
#include <spvpass/module.h>
#include <spvpass/plugin.h>
#include <spvpass/semantics.h>
#include <spvpass/splitting.h>
#include <spvpass/trips.h>
#include <spvpass/types.h>
#include <spvpass/unreachable.h>

#endif
