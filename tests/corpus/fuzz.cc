// Variant N has the pipeline's seed plus N, so `spvpass fuzz --seed` can make it again.
#include "tests/corpus/fuzz.h"

#include <atomic>
#include <map>
#include <stdexcept>

#include "tests/corpus/peer.h"

namespace corpus {
namespace {

struct KindTotals {
  std::atomic<unsigned> applied, invalid;
};

// Loading donors is slow, so each target's pipeline is loaded once.
class Products {
 public:
  explicit Products(const Recipe& recipe) : recipe_(recipe) {}

  Product& For(const Target& target) {
    auto [entry, is_new] = products_.try_emplace(target.env + Join(target.flags, ""), target);
    Product& product = entry->second;
    if (is_new && !product.Prepare(recipe_)) throw std::runtime_error(product.messages());
    return product;
  }

 private:
  const Recipe& recipe_;
  std::map<std::string, Product> products_;
};

// What is wrong, or nothing.
std::string CheckVariant(const Module& module, Product& product, unsigned variant, Fuzzed& made) {
  Words words = LoadWords(module);
  size_t said = product.messages().size();
  if (!product.Fuzz(words, variant, &made))
    return "fuzzing fails\n" + product.messages().substr(said);
  Peer peer(module.target);
  if (!peer.Validate(made.words)) return "it is invalid\n" + peer.messages();
  Product replayer(module.target);
  Recipe replay;
  replay.record = made.record;
  Words again;
  if (!replayer.Prepare(replay) || !replayer.Optimize(words, &again)) {
    return "its record does not replay\n" + replayer.messages();
  }
  return again == made.words ? "" : "its record replays to other bytes";
}

bool ReportKinds(const std::vector<std::string>& kinds, const SharedArray<KindTotals>& totals) {
  bool ok = !kinds.empty();
  printf("  applied  rolled back  kind\n");
  for (size_t i = 0; i < kinds.size(); i++) {
    printf("%9u %12u  %s\n", totals[i].applied.load(), totals[i].invalid.load(), kinds[i].c_str());
    if (!totals[i].applied) printf("FAIL the kind %s never occurs\n", kinds[i].c_str());
    ok &= totals[i].applied > 0;
  }
  return ok;
}

}  // namespace

bool CheckVariants(const std::vector<const Module*>& modules, unsigned count, const Recipe& recipe,
                   Isolation isolation) {
  if (modules.empty()) throw std::runtime_error("no valid module");
  Products products(recipe);
  std::vector<std::string> kinds = products.For(modules[0]->target).Kinds();
  SharedArray<KindTotals> totals(kinds.size() + 1);
  SharedArray<std::atomic<unsigned>> failures(1);
  auto fail = [&](size_t variant, const std::string& problem) {
    failures[0]++;
    printf("FAIL %s, variant %zu: %.600s\n", modules[variant % modules.size()]->name.c_str(),
           variant, problem.c_str());
  };
  auto run = [&](size_t variant) {
    const Module& module = *modules[variant % modules.size()];
    Fuzzed made;
    std::string problem = CheckVariant(module, products.For(module.target), variant, made);
    if (!problem.empty()) fail(variant, problem);
    for (size_t i = 0; i < made.applied.size(); i++) {
      totals[i].applied += made.applied[i];
      totals[i].invalid += made.invalid[i];
    }
  };
  RunIsolated(count, isolation, run, fail);
  bool all_occur = ReportKinds(kinds, totals);
  printf("checked %u variants, of which %u failed\n", count, failures[0].load());
  return all_occur && !failures[0];
}

}  // namespace corpus
