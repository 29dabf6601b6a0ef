// The list of this plugin's transformations. A file that includes it defines VARIANT and REWRITE
// first. Each entry ends with the kind's name, its summary and any other members of its
// spvp_transformation. The instances are in instances.inc.
//
//   KIND(kind, instance, ...)            has propose_KIND, check_KIND and apply_KIND.
//   VARIANT(kind, model, instance, ...)  has apply_KIND, and proposes and checks as `model` does.
//   REWRITE(kind, ...)                   has check_KIND and apply_KIND, which take one instruction.
//                                        Any instruction that passes the check may be proposed.
#define KIND(kind, instance, ...) VARIANT(kind, kind, instance, __VA_ARGS__)

KIND(constant_binary, constant_binary, "replace-boolean-constant-with-constant-binary",
     "Replaces a use of true or false by a comparison of two constants.")
KIND(uniform, uniform_use, "replace-constant-with-uniform",
     "Replaces a use of a constant by a load of a uniform that is stated to equal it.",
     .options = SPVP_ARRAY(uniform_options))
KIND(use_synonym, substitution, "replace-id-with-synonym",
     "Replaces a use of a value by one that is known to equal it.")
KIND(use_anything, substitution, "replace-irrelevant-id",
     "Replaces a use of an irrelevant value by any other of its type.")

KIND(local, new_local, "add-local-variable", "Adds a local variable whose contents are irrelevant.")
KIND(global, new_global, "add-global-variable",
     "Adds a private variable whose contents are irrelevant.")
KIND(chain, new_chain, "access-chain", "Adds an access chain, bringing run-time indices in bounds.")
REWRITE(toggle, "toggle-access-chain-instruction",
        "Switches between OpAccessChain and OpInBoundsAccessChain.")
KIND(load, reading, "load", "Adds a load from memory that is safe to read.")
KIND(store, writing, "store", "Adds a store to irrelevant memory, or in a dead block.")
VARIANT(copy_memory, load, reading, "add-copy-memory",
        "Copies memory into a new, irrelevant variable.")
REWRITE(split_copy, "replace-copy-memory-with-load-store",
        "Replaces OpCopyMemory by a load and a store.")
REWRITE(join_copy, "replace-load-store-with-copy-memory",
        "Replaces a load and its store by OpCopyMemory.")
VARIANT(push, copy, placed, "push-id-through-variable",
        "Makes a synonym by storing a value and loading it again.")
REWRITE(spill_copy, "replace-copy-object-with-store-load",
        "Replaces OpCopyObject by a store and a load.")

KIND(construct, construction, "composite-construct", "Builds a composite from available values.")
KIND(extract, extraction, "composite-extract",
     "Extracts an element, as a synonym of what was put there.")
KIND(insert, insertion, "composite-insert",
     "Inserts a value into a composite, or puts an element back.")
KIND(shuffle, shuffle, "vector-shuffle", "Shuffles two vectors; the identity makes a synonym.")

REWRITE(reduction, "expand-vector-reduction", "Spells out OpAny or OpAll lane by lane.")
REWRITE(split, "split-vector-operation",
        "Spells out an integer or logical vector operation lane by lane.")
REWRITE(algebra, "replace-linear-algebra-instruction",
        "Spells out a scaling, outer product or transpose, or a dead dot product, in scalars.")
KIND(widen, widening, "wrap-vector-synonym",
     "Makes a synonym by repeating a scalar operation in a vector.")
REWRITE(carry, "replace-add-sub-mul-with-carrying-extended",
        "Takes a sum, difference or product from its carrying or extended form.")
REWRITE(swap, "swap-commutable-operands",
        "Swaps the operands of a symmetric operation or a comparison.")
REWRITE(invert, "invert-comparison-operator",
        "Replaces a comparison by the negation of its opposite.")

KIND(copy, placed, "copy-object", "Makes a synonym by OpCopyObject.")
KIND(identity, identity, "add-synonym", "Makes a synonym by an identity, such as adding zero.")
KIND(equation, equation, "equation-instruction", "Makes a synonym by an operation and its inverse.")
KIND(bitcast, placed, "add-bitcast-synonym",
     "Makes a synonym by a bitcast to another type and back.")
KIND(select, choice, "add-select-synonym", "Makes a synonym by a select with a constant condition.")
KIND(slices, slicing, "add-bit-instruction-synonym",
     "Makes a synonym by rebuilding an integer from its bits.")
KIND(phi, new_phi, "add-op-phi-synonym", "Makes a synonym by a phi of synonyms.")
KIND(loop, counting_loop, "add-loop-to-create-int-constant-synonym",
     "Makes a synonym of an integer constant by a loop that counts up to it.")

KIND(mask, new_mask, "set-memory-operands-mask",
     "Toggles Nontemporal on a memory access, or adds Volatile.")
REWRITE(no_contraction, "add-no-contraction-decoration",
        "Adds NoContraction to integer or dead arithmetic.")
REWRITE(relaxed, "add-relaxed-decoration", "Adds RelaxedPrecision to a value in a dead block.")

#undef VARIANT
#undef REWRITE
