// A construct is a cluster, opened at its header as the blocks go by in structured order.
#include "core/cli/debug/flow_graph.h"

#include "core/host/analysis/analysis.h"
#include "core/host/codec/write.h"

typedef struct drawing {
  text* out;
  ir_module* ir;
  bool with_code;
  text line;
} drawing;

typedef void inst_writer(const ir_module* ir, spvp_inst inst, text* out);

// In a label, Graphviz gives a meaning to backslashes and to entities.
static void add_escaped(drawing* d, inst_writer* write, spvp_inst inst) {
  d->line.length = 0;
  write(d->ir, inst, &d->line);
  for (const char* at = text_string(&d->line); *at; at++) {
    if (*at == '"' || *at == '\\') text_add_char(d->out, '\\');
    text_add_char(d->out, *at);
    if (*at == '&') text_add(d->out, "amp;");
  }
}

static void add_block(drawing* d, spvp_block block, bool is_reachable) {
  text_format(d->out, "    b%u [label=\"", block);
  add_escaped(d, write_name_text, block);
  if (d->with_code) {
    text_add(d->out, ":\\l");
    spvp_foreach_in (&d->ir->view, block, inst) {
      text_add(d->out, "  ");
      add_escaped(d, write_inst_text, inst);
      text_add(d->out, "\\l");
    }
  }
  text_add(d->out, is_reachable ? "\"];\n" : "\", color=gray60, fontcolor=gray50];\n");
}

static void open_construct(drawing* d, spvp_block header) {
  const spvp_module* m = &d->ir->view;
  bool is_loop = spvp_continue_target(m, header) != 0;
  const char* kind = spvp_opcode(m, spvp_last(m, header)) == SpvOpSwitch ? "switch" : "selection";
  text_format(d->out, "    subgraph cluster_%u { label=%s; style=filled; fillcolor=\"%s\";\n",
              header, is_loop ? "loop" : kind, is_loop ? "#dbeafe" : "#fef3c7");
}

static void add_blocks(drawing* d, spvp_function function) {
  const spvp_module* m = &d->ir->view;
  const spvp_cfg* cfg = analysis_cfg(d->ir, function);
  const spvp_tree* nesting = &analysis_constructs(d->ir, function)->nesting;
  word_vec open = {0};
  spvp_foreach (nesting->preorder, block) {
    for (; open.count && !spvp_tree_contains(nesting, vec_last(&open), block); open.count--)
      text_add(d->out, "    }\n");
    if (spvp_merge_inst(m, block)) {
      open_construct(d, block);
      vec_push(d->ir->heap, &open, block);
    }
    add_block(d, block, spvp_is_reachable(cfg, block));
  }
  for (; open.count; open.count--) text_add(d->out, "    }\n");
  vec_free(d->ir->heap, &open);
  spvp_foreach_block (m, function, block) {
    if (!spvp_subtree(nesting, block).count) add_block(d, block, false);
  }
}

static void add_edge(drawing* d, spvp_block from, spvp_block to, const char* attributes) {
  if (spvp_opcode(&d->ir->view, to) == SpvOpLabel)
    text_format(d->out, "    b%u -> b%u%s;\n", from, to, attributes);
}

static void add_edges(drawing* d, spvp_function function) {
  const spvp_module* m = &d->ir->view;
  const spvp_cfg* cfg = analysis_cfg(d->ir, function);
  spvp_foreach_block (m, function, block) {
    spvp_inst end = spvp_last(m, block);
    if (spvp_opcode(m, end) == SpvOpBranchConditional) {
      add_edge(d, block, spvp_operand(m, end, 1), " [label=true]");
      add_edge(d, block, spvp_operand(m, end, 2), " [label=false]");
    } else {
      spvp_foreach (spvp_successors(cfg, block), next) add_edge(d, block, next, "");
    }
    add_edge(d, block, spvp_merge_block(m, block), " [label=merge, style=dashed, color=gray50]");
    add_edge(d, block, spvp_continue_target(m, block),
             " [label=continue, style=dotted, color=gray50]");
  }
}

void flow_graph_write(text* out, ir_module* ir, spvp_span functions, bool with_code) {
  drawing d = {out, ir, with_code, {.heap = ir->heap}};
  text_add(out,
           "digraph module {\n"
           "  graph [fontname=Helvetica, labeljust=l];\n"
           "  node [shape=box, style=filled, fillcolor=white, fontname=Courier, fontsize=10];\n"
           "  edge [fontname=Helvetica, fontsize=9];\n");
  spvp_foreach (functions, function) {
    text_format(out, "  subgraph cluster_%u { label=\"", function);
    add_escaped(&d, write_name_text, function);
    text_add(out, "\";\n");
    add_blocks(&d, function);
    add_edges(&d, function);
    text_add(out, "  }\n");
  }
  text_add(out, "}\n");
  text_free(&d.line);
}
