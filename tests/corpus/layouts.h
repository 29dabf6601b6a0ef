// Compares the blocks of two modules as an application's reflection sees them.
#ifndef TESTS_CORPUS_LAYOUTS_H
#define TESTS_CORPUS_LAYOUTS_H

#include "tests/corpus/words.h"

namespace corpus {

// Describes a block of `optimised` that `original` lacks: one with other members, types, offsets,
// strides or matrix order, or at another binding. Empty if there is none. Blocks may be removed.
std::string ChangedLayout(const Words& original, const Words& optimised);

}  // namespace corpus

#endif
