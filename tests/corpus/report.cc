// Every figure is a list of pairs, ours against the peer's.
#include "tests/corpus/report.h"

#include <algorithm>
#include <cmath>

namespace corpus {
namespace {

struct Pair {
  const char* name;
  double ours, peer;

  double ratio() const { return ours / peer; }
  double excess() const { return ours - peer; }
  double shortfall() const { return peer - ours; }
};

using Pairs = std::vector<Pair>;

Pair Total(const Pairs& pairs) {
  Pair total = {"total", 0, 0};
  for (const Pair& pair : pairs) {
    total.ours += pair.ours;
    total.peer += pair.peer;
  }
  return total;
}

// Lists the pairs whose badness is highest and above `harmless`.
void ListWorst(Pairs pairs, double (Pair::*badness)() const, double harmless, unsigned listed) {
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&](const Pair& a, const Pair& b) { return (a.*badness)() > (b.*badness)(); });
  for (size_t i = 0; i < listed && i < pairs.size() && (pairs[i].*badness)() > harmless; i++) {
    printf("    %8.0f against %8.0f  %s\n", pairs[i].ours, pairs[i].peer, pairs[i].name);
  }
}

bool Within(const char* what, double value, double limit) {
  // Without any module the value is NaN, which meets no limit.
  bool ok = limit < 0 || value <= limit;
  printf("  %s: %.4f\n", what, value);
  if (!ok) printf("FAIL %s should be at most %g\n", what, limit);
  return ok;
}

Pairs AgainstManifest(const std::vector<Result>& results, uint64_t Measures::*ours,
                      uint64_t Module::*peer) {
  Pairs pairs;
  for (const auto& [module, outcome] : results) {
    if (outcome.has_ours && module->*peer && module->target.env.rfind("vulkan", 0) == 0) {
      pairs.push_back({module->name.c_str(), 1.0 * (outcome.ours.*ours), 1.0 * (module->*peer)});
    }
  }
  return pairs;
}

// Prints the totals, too.
Pairs AgainstPeer(const std::vector<Result>& results, const char* what, uint64_t Measures::*field) {
  Pairs pairs;
  double input = 0;
  for (const auto& [module, outcome] : results) {
    if (!outcome.has_peer) continue;
    pairs.push_back(
        {module->name.c_str(), 1.0 * (outcome.ours.*field), 1.0 * (outcome.peer.*field)});
    input += outcome.input.*field;
  }
  Pair total = Total(pairs);
  printf("%s in %zu modules: %.0f before, %.0f after spvpass, %.0f after spirv-opt\n", what,
         pairs.size(), input, total.ours, total.peer);
  return pairs;
}

size_t CountReach(const std::vector<Result>& results, Reach Outcome::*consumer, Reach reach) {
  return std::count_if(results.begin(), results.end(),
                       [&](const Result& result) { return result.outcome.*consumer == reach; });
}

}  // namespace

bool ReportSizes(const std::vector<Result>& results, const SizeLimits& limits) {
  Pairs counts = AgainstManifest(results, &Measures::instructions, &Module::peer_instructions);
  double logs = 0;
  double worse = 0;
  for (const Pair& pair : counts) {
    logs += log(pair.ratio());
    worse += pair.ratio() > 1.05;
  }
  printf("instructions against spirv-opt -O, %zu Vulkan modules\n", counts.size());
  bool ok = Within("geometric mean", exp(logs / counts.size()), limits.instructions);
  ok &= Within("share over 5% worse", worse / counts.size(), limits.worse);
  printf("  ratio of totals: %.4f\n", Total(counts).ratio());
  ListWorst(counts, &Pair::ratio, 1, limits.listed);

  Pairs bytes = AgainstManifest(results, &Measures::bytes, &Module::peer_bytes);
  printf("bytes against spirv-opt -Os, %zu Vulkan modules\n", bytes.size());
  ok &= Within("ratio of totals", Total(bytes).ratio(), limits.bytes);
  ListWorst(bytes, &Pair::excess, 0, limits.listed);
  return ok;
}

bool ReportVerdicts(const std::vector<Result>& results) {
  auto count = [&](Verdict verdict) {
    size_t found = 0;
    for (const Result& result : results) found += result.outcome.verdict == verdict;
    return found;
  };
  printf("equiv: %zu same, %zu different, %zu undecided\n", count(Verdict::kSame),
         count(Verdict::kDifferent), count(Verdict::kUndecided));
  return count(Verdict::kSame) + count(Verdict::kDifferent) > 0;
}

bool ReportCross(const std::vector<Result>& results) {
  size_t compared = CountReach(results, &Outcome::cross, Reach::kCompared);
  size_t accepted = CountReach(results, &Outcome::cross, Reach::kAccepted);
  printf("spirv-cross: %zu come back the same, %zu come back and are undecided\n", compared,
         accepted);
  return compared + accepted > 0;
}

bool ReportNaga(const std::vector<Result>& results) {
  size_t accepted = CountReach(results, &Outcome::naga, Reach::kAccepted);
  printf("naga: %zu accepted\n", accepted);
  return accepted > 0;
}

bool ReportLoads(const std::vector<Result>& results) {
  return !AgainstPeer(results, "local loads", &Measures::local_loads).empty();
}

bool ReportNames(const std::vector<Result>& results, unsigned listed) {
  const std::pair<const char*, uint64_t Measures::*> kept[] = {
      {"interface variables", &Measures::interface},
      {"resources", &Measures::resources},
      {"names of module-scope variables", &Measures::outer_names},
  };
  // spirv-opt removes no dead code from a module with an extension that it does not list. What it
  // then keeps says nothing of what it would drop, so those modules are reported apart.
  std::vector<Result> swept;
  std::vector<Result> unswept;
  for (const Result& result : results) {
    (result.outcome.has_peer && result.outcome.peer.unused_resources ? unswept : swept)
        .push_back(result);
  }
  printf("where spirv-opt leaves unused resources:\n");
  for (const auto& [what, field] : kept) AgainstPeer(unswept, what, field);
  printf("elsewhere:\n");
  bool ok = true;
  for (const auto& [what, field] : kept) {
    Pairs pairs = AgainstPeer(swept, what, field);
    ListWorst(pairs, &Pair::shortfall, 0, listed);
    if (pairs.empty() || Total(pairs).shortfall() > 0) {
      printf("FAIL spvpass should keep at least as many %s\n", what);
      ok = false;
    }
  }
  // A local value's name goes with the value, so these fall when more code is removed.
  ListWorst(AgainstPeer(results, "all names", &Measures::names), &Pair::shortfall, 0, listed);
  AgainstPeer(results, "bytes without names", &Measures::bytes_without_names);
  return ok;
}

}  // namespace corpus
