# `lacks` tells `emulate` what to replace. It also keeps the second `performance`, which inlines the
# calls, from making a subtraction of a + -b again.
version: 1
name: emulated
plugins: [emulation]
target:
  lacks: [OpFSub, Pow]
passes:
  - include: performance
  - {pass: emulate, options: {library: library.spvasm}}
  - include: performance
