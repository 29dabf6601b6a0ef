# Every kind that version 1 ships, but the one that case.spvasm holds.
version: 1
transformations:
  - kind: wrap-region-in-selection
    start: {base: 96, opcode: OpSLessThan, skip: 0}
    end: {base: 97, opcode: OpAny, skip: 0}
    condition: 1
    spare-ids: {first: 129, count: 4}
  - kind: add-copy-memory
    pointer: 88
    before: {base: 66, opcode: OpLoad, skip: 0}
    spare-ids: {first: 133, count: 1}
  - kind: replace-copy-memory-with-load-store
    instruction: {base: 65, opcode: OpCopyMemory, skip: 0}
    spare-ids: {first: 136, count: 1}
  - kind: replace-boolean-constant-with-constant-binary
    use: {id: 44, base: 92, opcode: OpBranchConditional, skip: 0, operand: 0}
    lhs: 93
    rhs: 53
    opcode: OpINotEqual
    fresh-id: 137
  - kind: add-loop-to-create-int-constant-synonym
    constant: 63
    step: 95
    trips: 8
    block: 110
    spare-ids: {first: 138, count: 11}
  - kind: copy-object
    value: 75
    before: {base: 52, opcode: OpLoad, skip: 0}
    spare-ids: {first: 149, count: 1}
  - kind: add-bitcast-synonym
    value: 82
    before: {base: 83, opcode: OpCompositeConstruct, skip: 0}
    spare-ids: {first: 150, count: 2}
  - kind: wrap-region-in-selection
    start: {base: 128, opcode: OpStore, skip: 0}
    end: {base: 128, opcode: OpReturn, skip: 0}
    condition: 1
    spare-ids: {first: 152, count: 2}
  - kind: load
    pointer: 88
    before: {base: 103, opcode: OpFNegate, skip: 0}
    spare-ids: {first: 154, count: 1}
  - kind: permute-function-parameters
    function: 11
    permutation: [0, 1]
  - kind: invert-comparison-operator
    instruction: {base: 54, opcode: OpSLessThan, skip: 0}
    spare-ids: {first: 155, count: 1}
  - kind: replace-load-store-with-copy-memory
    instruction: {base: 70, opcode: OpStore, skip: 0}
  - kind: replace-id-with-synonym
    use: {id: 63, base: 118, opcode: OpAccessChain, skip: 0, operand: 1}
    replacement: 145
  - kind: duplicate-region-with-selection
    start: {base: 76, opcode: OpIAdd, skip: 0}
    end: {base: 76, opcode: OpBranch, skip: 0}
    condition: 0
    spare-ids: {first: 161, count: 5}
  - kind: permute-phi-operands
    phi: 141
    permutation: [1, 0]
  - kind: set-memory-operands-mask
    instruction: {base: 154, opcode: OpLoad, skip: 0}
    mask: 4
  - kind: swap-commutable-operands
    instruction: {base: 37, opcode: OpIAdd, skip: 0}
  - kind: replace-copy-object-with-store-load
    instruction: {base: 149, opcode: OpCopyObject, skip: 0}
    spare-ids: {first: 169, count: 1}
  - kind: vector-shuffle
    first: 83
    second: 83
    components: [0, 3]
    before: {base: 87, opcode: OpStore, skip: 1}
    spare-ids: {first: 170, count: 1}
  - kind: replace-id-with-synonym
    use: {id: 145, base: 118, opcode: OpAccessChain, skip: 0, operand: 1}
    replacement: 63
  - kind: composite-construct
    type: 55
    elements: [121, 121]
    before: {base: 65, opcode: OpAccessChain, skip: 0}
    spare-ids: {first: 172, count: 1}
  - kind: access-chain
    pointer: 79
    indices: [150]
    before: {base: 87, opcode: OpLoad, skip: 0}
    spare-ids: {first: 174, count: 3}
  - kind: swap-conditional-branch-operands
    block: 138
    spare-ids: {first: 178, count: 1}
  - kind: wrap-region-in-selection
    start: {base: 33, opcode: OpLoad, skip: 0}
    end: {base: 37, opcode: OpIAdd, skip: 0}
    condition: 1
    spare-ids: {first: 180, count: 4}
  - kind: expand-vector-reduction
    instruction: {base: 97, opcode: OpAny, skip: 0}
    spare-ids: {first: 186, count: 2}
  - kind: add-dead-block
    before: {base: 119, opcode: OpLoad, skip: 0}
    condition: 0
    spare-ids: {first: 189, count: 2}
  - kind: add-bitcast-synonym
    value: 52
    before: {base: 103, opcode: OpBranch, skip: 0}
    spare-ids: {first: 193, count: 2}
  - kind: function-call
    before: {base: 190, opcode: OpBranch, skip: 0}
    callee: 18
    spare-ids: {first: 195, count: 3}
  - kind: move-block-down
    block: 24
  - kind: add-bitcast-synonym
    value: 84
    before: {base: 170, opcode: OpStore, skip: 0}
    spare-ids: {first: 198, count: 2}
  - kind: add-bitcast-synonym
    value: 53
    before: {base: 137, opcode: OpINotEqual, skip: 0}
    spare-ids: {first: 202, count: 2}
  - kind: toggle-access-chain-instruction
    instruction: {base: 118, opcode: OpAccessChain, skip: 0}
  - kind: inline-function
    value: 89
    spare-ids: {first: 204, count: 11}
  - kind: equation-instruction
    value: 75
    opcode: OpSNegate
    before: {base: 51, opcode: OpStore, skip: 0}
    spare-ids: {first: 215, count: 2}
  - kind: wrap-region-in-loop
    start: {base: 88, opcode: OpStore, skip: 1}
    end: {base: 199, opcode: OpBranch, skip: 0}
    condition: 0
    spare-ids: {first: 218, count: 4}
  - kind: wrap-region-in-selection
    start: {base: 73, opcode: OpFAdd, skip: 0}
    end: {base: 73, opcode: OpStore, skip: 0}
    condition: 1
    spare-ids: {first: 222, count: 3}
  - kind: donate-code
    before: {base: 164, opcode: OpBranch, skip: 0}
    code: [1, 22, 0, 0, 0, 0, 0, 1, 22, 0, 0, 0, 0, 0, 177, 12, 2, 0, 1, 0, 0, 1, 11, 0, 0, 0, 0, 0, 1, 11, 0, 0, 0, 0, 0, 167, 11, 2, 3, 4, 0, 0, 1, 41, 0, 0, 0, 0, 0, 127, 41, 1, 6, 0, 0, 0, 1, 41, 0, 0, 0, 0, 0, 43, 41, 1, 1091567616, 0, 0, 0, 186, 11, 2, 8, 9, 0, 0, 1, 42, 0, 0, 0, 0, 0, 1, 41, 0, 0, 0, 0, 0, 142, 42, 2, 11, 12, 0, 0, 1, 21, 0, 0, 0, 0, 0, 43, 21, 1, 2, 0, 0, 0, 173, 11, 2, 14, 15, 0, 0, 43, 41, 1, 1065353216, 0, 0, 0, 43, 41, 1, 1056964608, 0, 0, 0, 169, 41, 3, 16, 17, 18, 0, 1, 21, 0, 0, 0, 0, 0, 111, 41, 1, 20, 0, 0, 0, 81, 41, 2, 13, 0, 0, 0, 81, 41, 2, 13, 1, 0, 0, 80, 44, 4, 22, 23, 19, 21, 1, 41, 0, 0, 0, 0, 0, 1, 41, 0, 0, 0, 0, 0, 184, 11, 2, 25, 26, 0, 0, 1, 41, 0, 0, 0, 0, 0, 133, 41, 2, 28, 18, 0, 0, 1, 21, 0, 0, 0, 0, 0, 1, 21, 0, 0, 0, 0, 0, 132, 21, 2, 30, 31, 0, 0, 1, 21, 0, 0, 0, 0, 0, 128, 21, 2, 33, 32, 0, 0]
    spare-ids: {first: 227, count: 16}
  - kind: duplicate-region-with-selection
    start: {base: 137, opcode: OpINotEqual, skip: 0}
    end: {base: 137, opcode: OpSelectionMerge, skip: 0}
    condition: 1
    spare-ids: {first: 243, count: 5}
  - kind: wrap-region-in-selection
    start: {base: 203, opcode: OpBitcast, skip: 0}
    end: {base: 186, opcode: OpCompositeExtract, skip: 0}
    condition: 1
    spare-ids: {first: 249, count: 3}
  - kind: replace-linear-algebra-instruction
    instruction: {base: 231, opcode: OpVectorTimesScalar, skip: 0}
    spare-ids: {first: 252, count: 4}
  - kind: function-call
    before: {base: 197, opcode: OpBranch, skip: 0}
    callee: 18
    spare-ids: {first: 256, count: 3}
  - kind: set-function-control
    function: 18
    control: 0
  - kind: outline-function
    start: {base: 103, opcode: OpFNegate, skip: 0}
    end: {base: 193, opcode: OpBitcast, skip: 0}
    spare-ids: {first: 262, count: 7}
  - kind: push-id-through-variable
    value: 247
    before: {base: 247, opcode: OpSelectionMerge, skip: 0}
    spare-ids: {first: 271, count: 2}
  - kind: swap-two-functions
    first: 264
    second: 4
  - kind: split-block
    before: {base: 33, opcode: OpLoad, skip: 0}
    spare-ids: {first: 273, count: 1}
  - kind: wrap-early-terminator-in-function
    block: 109
    spare-ids: {first: 274, count: 3}
  - kind: propagate-instruction-up
    value: 172
    spare-ids: {first: 279, count: 2}
  - kind: vector-shuffle
    first: 280
    second: 279
    components: [1, 0, 0]
    before: {base: 69, opcode: OpAccessChain, skip: 0}
    spare-ids: {first: 282, count: 2}
  - kind: declare
    opcode: OpTypeVector
    fresh-id: 285
    operands: [62, 4]
  - kind: composite-construct
    type: 285
    elements: [176, 148, 176, 146]
    before: {base: 218, opcode: OpBranch, skip: 0}
    spare-ids: {first: 286, count: 1}
  - kind: wrap-region-in-loop
    start: {base: 119, opcode: OpLoad, skip: 0}
    end: {base: 153, opcode: OpReturn, skip: 0}
    condition: 0
    spare-ids: {first: 289, count: 4}
  - kind: add-local-variable
    type: 283
    function: 4
    spare-ids: {first: 297, count: 3}
  - kind: add-dead-block
    before: {base: 96, opcode: OpSLessThan, skip: 0}
    condition: 0
    spare-ids: {first: 303, count: 2}
  - kind: replace-branch-from-dead-block-with-exit
    block: 304
    opcode: OpReturn
  - kind: set-selection-control
    block: 129
    control: 0
  - kind: inline-function
    value: 258
    spare-ids: {first: 307, count: 13}
  - kind: split-vector-operation
    instruction: {base: 227, opcode: OpSLessThan, skip: 0}
    spare-ids: {first: 320, count: 6}
  - kind: replace-add-sub-mul-with-carrying-extended
    instruction: {base: 142, opcode: OpIAdd, skip: 0}
    spare-ids: {first: 328, count: 2}
  - kind: add-synonym
    value: 83
    opcode: OpShiftRightArithmetic
    before: {base: 170, opcode: OpVectorShuffle, skip: 0}
    spare-ids: {first: 335, count: 2}
  - kind: push-id-through-variable
    value: 325
    before: {base: 227, opcode: OpCompositeConstruct, skip: 0}
    spare-ids: {first: 345, count: 2}
  - kind: add-copy-memory
    pointer: 67
    before: {base: 178, opcode: OpSelectionMerge, skip: 0}
    spare-ids: {first: 348, count: 1}
  - kind: composite-insert
    composite: 286
    index: 2
    before: {base: 52, opcode: OpLoad, skip: 0}
    spare-ids: {first: 358, count: 2}
  - kind: composite-extract
    composite: 336
    index: 1
    before: {base: 175, opcode: OpAccessChain, skip: 0}
    spare-ids: {first: 366, count: 1}
  - kind: composite-extract
    composite: 286
    index: 2
    before: {base: 359, opcode: OpCompositeInsert, skip: 0}
    spare-ids: {first: 367, count: 1}
  - kind: equation-instruction
    value: 46
    opcode: OpIAdd
    other: 199
    before: {base: 308, opcode: OpSelectionMerge, skip: 0}
    spare-ids: {first: 372, count: 2}
  - kind: wrap-early-terminator-in-function
    block: 275
    spare-ids: {first: 390, count: 3}
  - kind: add-select-synonym
    value: 44
    other: 165
    condition: 0
    before: {base: 205, opcode: OpSelectionMerge, skip: 0}
    spare-ids: {first: 405, count: 1}
  - kind: donate-code
    before: {base: 309, opcode: OpBranch, skip: 0}
    code: [1, 21, 0, 0, 0, 0, 0, 1, 21, 0, 0, 0, 0, 0, 128, 21, 2, 0, 1, 0, 0]
    spare-ids: {first: 412, count: 1}
  - kind: add-no-contraction-decoration
    instruction: {base: 314, opcode: OpIMul, skip: 0}
  - kind: add-dead-break
    from: 222
    to: 49
    condition: 1
  - kind: move-instruction-down
    instruction: {base: 366, opcode: OpCompositeExtract, skip: 0}
  - kind: add-parameter
    function: 390
    type: 112
    spare-ids: {first: 436, count: 3}
  - kind: add-loop-to-create-int-constant-synonym
    constant: 84
    step: 9
    trips: 6
    block: 308
    spare-ids: {first: 442, count: 11}
  - kind: replace-opselect-with-conditional-branch
    value: 233
    spare-ids: {first: 478, count: 2}
  - kind: add-bit-instruction-synonym
    value: 176
    bits: 5
    before: {base: 216, opcode: OpStore, skip: 0}
    spare-ids: {first: 488, count: 32}
  - kind: load
    pointer: 348
    before: {base: 494, opcode: OpBitwiseAnd, skip: 0}
    spare-ids: {first: 527, count: 1}
  - kind: store
    pointer: 348
    value: 527
    before: {base: 405, opcode: OpSelectionMerge, skip: 0}
  - kind: add-op-phi-synonym
    block: 161
    value: 367
    synonyms: {50: 176}
    spare-ids: {first: 534, count: 1}
  - kind: flatten-conditional-branch
    block: 442
  - kind: add-global-variable
    type: 95
    spare-ids: {first: 536, count: 2}
  - kind: wrap-region-in-switch
    start: {base: 392, opcode: OpFunctionCall, skip: 0}
    end: {base: 392, opcode: OpUnreachable, skip: 0}
    selector: 0
    spare-ids: {first: 556, count: 2}
  - kind: add-dead-switch-case
    block: 275
    literal: 13
    spare-ids: {first: 559, count: 1}
  - kind: swap-function-variables
    first: 345
    second: 67
  - kind: replace-parameter-with-global
    parameter: 436
    spare-ids: {first: 563, count: 3}
  - kind: add-bit-instruction-synonym
    value: 496
    bits: 8
    before: {base: 272, opcode: OpLoad, skip: 0}
    spare-ids: {first: 569, count: 16}
  - kind: replace-irrelevant-id
    use: {id: 527, base: 405, opcode: OpStore, skip: 0, operand: 1}
    replacement: 121
  - kind: add-select-synonym
    value: 53
    other: 119
    condition: 1
    before: {base: 120, opcode: OpSGreaterThan, skip: 0}
    spare-ids: {first: 585, count: 1}
  - kind: add-select-synonym
    value: 496
    other: 358
    condition: 1
    before: {base: 574, opcode: OpShiftRightLogical, skip: 0}
    spare-ids: {first: 664, count: 1}
  - kind: replace-opselect-with-conditional-branch
    value: 585
    spare-ids: {first: 669, count: 2}
  - kind: set-loop-control
    block: 220
    control: 1
  - kind: replace-opselect-with-conditional-branch
    value: 664
    spare-ids: {first: 714, count: 2}
  - kind: add-loop-preheader
    block: 291
    spare-ids: {first: 716, count: 1}
  - kind: add-loop-to-create-int-constant-synonym
    constant: 584
    step: 85
    trips: 3
    block: 714
    spare-ids: {first: 725, count: 11}
  - kind: replace-copy-object-with-store-load
    instruction: {base: 732, opcode: OpCopyObject, skip: 0}
    spare-ids: {first: 773, count: 1}
  - kind: propagate-instruction-down
    value: 373
    spare-ids: {first: 788, count: 1}
  - kind: wrap-vector-synonym
    instruction: {base: 581, opcode: OpBitwiseOr, skip: 0}
    lanes: 4
    lane: 2
    spare-ids: {first: 875, count: 4}
  - kind: add-dead-continue
    from: 670
    to: 292
    condition: 1
  - kind: wrap-region-in-switch
    start: {base: 725, opcode: OpStore, skip: 0}
    end: {base: 131, opcode: OpBranch, skip: 0}
    selector: 1
    spare-ids: {first: 888, count: 2}
  - kind: split-block
    before: {base: 876, opcode: OpCompositeInsert, skip: 0}
    spare-ids: {first: 926, count: 1}
  - kind: merge-function-returns
    function: 4
    outer-header: 945
    unreachable-continue: 946
    outer-return: 947
  - kind: add-relaxed-decoration
    instruction: {base: 233, opcode: OpPhi, skip: 0}
  - kind: add-parameter
    function: 18
    type: 328
    spare-ids: {first: 989, count: 3}
  - kind: replace-params-with-struct
    parameter: 989
    count: 1
    spare-ids: {first: 1072, count: 6}
  - kind: merge-blocks
    block: 888
  - kind: adjust-branch-weights
    block: 888
    weights: [87, 59]
