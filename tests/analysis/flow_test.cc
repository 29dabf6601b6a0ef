// The control-flow analyses, against their definitions on random graphs.
#include <random>
#include <set>

#include "tests/ir/fixture.h"

extern "C" {
#include "core/host/analysis/analysis.h"
}

namespace {

using Graph = std::vector<std::vector<int>>;

const std::string kPrelude = R"(%1 = OpTypeVoid
%2 = OpTypeFunction %1
%3 = OpTypeInt 32 0
%4 = OpUndef %3
%5 = OpTypeBool
%6 = OpUndef %5
)";

Graph RandomGraph(uint32_t seed, int first_target) {
  std::mt19937 random(seed);
  Graph graph(2 + random() % 14);
  for (auto& targets : graph) {
    for (uint32_t count = random() % 4; count; count--) {
      targets.push_back(first_target + static_cast<int>(random() % (graph.size() - first_target)));
    }
  }
  return graph;
}

// The nodes that paths from `from` reach without entering `avoided`.
std::set<int> Reach(const Graph& graph, std::vector<int> from, int avoided = -1) {
  std::set<int> reached;
  while (!from.empty()) {
    int node = from.back();
    from.pop_back();
    if (node == avoided || !reached.insert(node).second) continue;
    from.insert(from.end(), graph[node].begin(), graph[node].end());
  }
  return reached;
}

bool Dominates(const Graph& graph, int a, int b) {
  return Reach(graph, {0}).count(b) && !Reach(graph, {0}, a).count(b);
}

bool InLoop(const Graph& graph, int header, int node) {
  for (int latch = 0; latch < static_cast<int>(graph.size()); latch++) {
    bool returns = std::count(graph[latch].begin(), graph[latch].end(), header);
    if (!returns || !Dominates(graph, header, latch) || !Dominates(graph, header, node)) continue;
    if (node == header || Reach(graph, {node}, header).count(latch)) return true;
  }
  return false;
}

// Node N is the block %(100 + N).
std::string FunctionOf(const Graph& graph) {
  std::string source = kPrelude + "%10 = OpFunction %1 None %2\n";
  for (size_t node = 0; node < graph.size(); node++) {
    source += "%" + std::to_string(100 + node) + " = OpLabel\n";
    source += graph[node].empty() ? "OpReturn" : "OpSwitch %4";
    for (size_t i = 0; i < graph[node].size(); i++) {
      source += (i ? " " + std::to_string(i) : "") + " %" + std::to_string(100 + graph[node][i]);
    }
    source += "\n";
  }
  return source + "OpFunctionEnd\n";
}

void CheckFlow(const Graph& graph, TestModule& t) {
  const spvp_cfg* cfg = spvp_get_cfg(t.m, t[10]);
  const spvp_tree* dominators = spvp_get_dominators(t.m, t[10]);
  const spvp_loops* loops = spvp_get_loops(t.m, t[10]);
  std::set<int> reachable = Reach(graph, {0});
  for (int a = 0; a < static_cast<int>(graph.size()); a++) {
    spvp_block x = t[100 + a];
    EXPECT_EQ(spvp_is_reachable(cfg, x), reachable.count(a));
    EXPECT_EQ(spvp_successors(cfg, x).count,
              std::set<int>(graph[a].begin(), graph[a].end()).size());
    EXPECT_EQ(spvp_loop_of(loops, x) == x, InLoop(graph, a, a));
    for (int b = 0; b < static_cast<int>(graph.size()); b++) {
      spvp_block y = t[100 + b];
      EXPECT_EQ(spvp_tree_contains(dominators, x, y), Dominates(graph, a, b));
      if (a != b) {
        EXPECT_EQ(spvp_tree_contains(&loops->nesting, x, y), InLoop(graph, a, b));
      }
    }
  }
}

TEST(Flow, MatchesTheDefinitionsOnRandomGraphs) {
  for (uint32_t seed = 0; seed < 150 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Graph graph = RandomGraph(seed, 1);
    TestModule t(FunctionOf(graph));
    t.Run([&] { CheckFlow(graph, t); });
  }
}

// Whether every path from `b` to a node without successors goes through `a`.
bool PostDominates(const Graph& graph, int a, int b) {
  for (int node : Reach(graph, {b}, a)) {
    if (graph[node].empty()) return false;
  }
  return true;
}

TEST(Flow, PostDominatorsMatchTheirDefinition) {
  for (uint32_t seed = 0; seed < 150 && !HasFailure(); seed++) {
    Graph graph = RandomGraph(seed, 1);
    std::set<int> reachable = Reach(graph, {0});
    bool all_can_end = std::none_of(reachable.begin(), reachable.end(),
                                    [&](int node) { return PostDominates(graph, -1, node); });
    TestModule t(FunctionOf(graph));
    t.Run([&] {
      const spvp_tree* tree = spvp_get_post_dominators(t.m, t[10]);
      EXPECT_EQ(tree->preorder.count, reachable.size());
      for (int a : reachable) {
        for (int b : reachable) {
          bool found = spvp_tree_contains(tree, t[100 + a], t[100 + b]);
          // A path into an endless cycle also counts as one that ends.
          if (found || all_can_end) {
            EXPECT_EQ(found, PostDominates(graph, a, b)) << seed;
          }
        }
      }
    });
  }
}

TEST(Flow, SnapshotsOutliveEditsAndNewOnesSeeThem) {
  TestModule t(FunctionOf({{1, 2}, {2}, {}}));
  t.Run([&] {
    const spvp_tree* before = spvp_get_dominators(t.m, t[10]);
    EXPECT_EQ(spvp_get_dominators(t.m, t[10]), before);
    spvp_rewrite(t.m, spvp_last(t.m, t[100]), SpvOpBranch, 0, t[101]);
    EXPECT_EQ(spvp_tree_parent(spvp_get_dominators(t.m, t[10]), t[102]), t[101]);
    EXPECT_EQ(spvp_tree_parent(before, t[102]), t[100]);
  });
}

TEST(Constructs, PlaceEachBlock) {
  TestModule t(kPrelude + R"(%10 = OpFunction %1 None %2
    %20 = OpLabel OpBranch %21
    %21 = OpLabel OpLoopMerge %27 %25 None OpBranch %22
    %27 = OpLabel OpReturn
    %22 = OpLabel OpSelectionMerge %24 None OpSwitch %4 %23
    %23 = OpLabel OpBranch %27
    %25 = OpLabel OpBranch %26
    %26 = OpLabel OpLoopMerge %28 %26 None OpBranchConditional %6 %26 %28
    %28 = OpLabel OpBranch %21
    %24 = OpLabel OpBranch %25
    OpFunctionEnd)");
  // Block, header, loop, breakable and continuing, in the expected order.
  const uint32_t places[][5] = {{20, 0, 0, 0, 0},     {21, 0, 0, 0, 0},     {22, 21, 21, 21, 0},
                                {23, 22, 21, 22, 0},  {24, 21, 21, 21, 0},  {25, 21, 21, 21, 21},
                                {26, 21, 21, 21, 26}, {28, 21, 21, 21, 21}, {27, 0, 0, 0, 0}};
  t.Run([&] {
    const spvp_constructs* all = spvp_get_constructs(t.m, t[10]);
    ASSERT_EQ(all->nesting.preorder.count, std::size(places));
    for (size_t i = 0; i < std::size(places); i++) {
      spvp_block block = all->nesting.preorder.items[i];
      const spvp_construct* of = spvp_construct_of(all, block);
      std::vector<uint32_t> ids;
      for (spvp_block b : {block, of->header, of->loop, of->breakable, of->continuing}) {
        ids.push_back(ir_id(t.ir, b));
      }
      EXPECT_THAT(ids, testing::ElementsAreArray(places[i]));
    }
  });
}

// Node N is the function %(100 + N), and the first is an entry point.
std::string FunctionsOf(const Graph& graph) {
  std::string source = "OpEntryPoint GLCompute %100 \"main\"\n" + kPrelude;
  int unique = 0;
  for (size_t node = 0; node < graph.size(); node++) {
    source += "%" + std::to_string(100 + node) + " = OpFunction %1 None %2\n";
    source += "%v" + std::to_string(unique++) + " = OpLabel\n";
    for (int callee : graph[node]) {
      source += "%v" + std::to_string(unique++) + " = OpFunctionCall %1 %" +
                std::to_string(100 + callee) + "\n";
    }
    source += "OpReturn OpFunctionEnd\n";
  }
  return source;
}

void CheckCalls(const Graph& graph, TestModule& t) {
  const spvp_call_graph* calls = spvp_get_call_graph(t.m);
  ASSERT_EQ(calls->order.count, graph.size());
  std::set<int> earlier;
  spvp_foreach (calls->order, function) {
    int node = static_cast<int>(ir_id(t.ir, function)) - 100;
    EXPECT_EQ(spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY),
              Reach(graph, {0}).count(node));
    EXPECT_EQ(spvp_function_is(calls, function, SPVP_RECURSIVE),
              Reach(graph, graph[node]).count(node));
    std::set<int> callees;
    spvp_foreach (spvp_callees(calls, function), callee) {
      int called = static_cast<int>(ir_id(t.ir, callee)) - 100;
      EXPECT_TRUE(callees.insert(called).second);
      EXPECT_TRUE(earlier.count(called) || Reach(graph, {called}).count(node));
    }
    EXPECT_EQ(callees, std::set<int>(graph[node].begin(), graph[node].end()));
    earlier.insert(node);
  }
}

TEST(CallGraph, MatchesTheDefinitionsOnRandomGraphs) {
  for (uint32_t seed = 0; seed < 150 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Graph graph = RandomGraph(seed, 0);
    TestModule t(FunctionsOf(graph));
    t.Run([&] { CheckCalls(graph, t); });
  }
}

}  // namespace
