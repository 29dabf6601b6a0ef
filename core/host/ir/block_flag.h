// A bit of spvp_node.flags that the host keeps up to date with those for other decorations.
#ifndef CORE_HOST_IR_BLOCK_FLAG_H
#define CORE_HOST_IR_BLOCK_FLAG_H

// A struct that is decorated Block. Every access to a buffer asks this, and a search would have to
// pass the names and offsets of all the members.
enum { IR_BLOCK = 1 << 27 };

#endif
