"""Fits `cost` and `live-values` to a driver, and says how well they agree with it.

Its argument is the JSON of `spvpass ab --driver`, with RADV's statistics. If `ab` loaded the
plugin metric_terms, this also prints the weights that fit best. See docs/benchmarks.md.

Every second folder of the corpus is held out of the fit. Whole folders are, because one project
often has several near-copies of a shader.
"""

import json
import math
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

Values = dict[str, float]
Module = list[Values]  # by variant
Estimate = Callable[[Values], float]

TARGETS = {"cost": "driver.inverse-throughput", "live-values": "driver.pre-sched-vgprs"}

# Rough counts of machine instructions. Each weight is pulled towards its count, as otherwise a term
# that nearly always comes with another gets no weight, and `tune` would take it to be free.
PRIORS: dict[str, Values] = {
    "cost": {
        "term-ENTRY": 16,
        "term-FLOAT": 1,
        "term-INTEGER": 1,
        "term-SLOW": 4,
        "term-INPUT": 2,
        "term-OUTPUT": 1,
        "term-UNIFORM": 1,
        "term-BUFFER": 4,
        "term-TEXTURE": 4,
        "term-DECISION": 2,
        "term-EFFECT": 4,
        "term-PLUMBING": 0.02,
    },
    "live-values": {"1": 4, "live-scalars": 0.5},
}
PULL = 0.02


def read_modules(path: Path) -> tuple[list[Module], list[Module]]:
    """Returns the modules to fit on, and those that are held out."""
    rows = [
        (row["name"].split("/")[0], [variant["values"] for variant in row["variants"]])
        for row in json.loads(path.read_text())["modules"]
        if all(variant.get("driver_status") == "ok" for variant in row["variants"])
    ]
    rows = [row for row in rows if all(v[t] for v in row[1] for t in TARGETS.values())]
    held_out = {name for name, _ in Counter(name for name, _ in rows).most_common()[1::2]}
    return (
        [module for name, module in rows if name not in held_out],
        [module for name, module in rows if name in held_out],
    )


def log_errors(module: Module, estimate: Estimate, target: str) -> list[float]:
    return [math.log(max(estimate(values), 1) / values[target]) for values in module]


def loss(modules: list[Module], estimate: Estimate, target: str) -> float:
    """The error in each figure, plus half of that in each change from the first variant."""
    errors = [log_errors(module, estimate, target) for module in modules]
    return statistics.fmean(abs(e) + abs(e - row[0]) / 2 for row in errors for e in row)


def fit(modules: list[Module], priors: Values, target: str) -> Values:
    """Finds positive weights by coordinate descent. The term "1" is a constant."""

    def loss_of(weights: Values) -> float:
        pull = PULL * sum(math.log(weights[term] / priors[term]) ** 2 for term in priors)
        return pull + loss(
            modules, lambda v: sum(w * v.get(term, 1) for term, w in weights.items()), target
        )

    weights = priors
    least = loss_of(weights)
    for step in (2, 1.5, 1.2, 1.1, 1.05):
        for term in priors:
            for factor in (step, 1 / step):
                trial = weights | {term: weights[term] * factor}
                while (value := loss_of(trial)) < least * 0.9999:
                    least, weights = value, trial
                    trial = weights | {term: weights[term] * factor}
    return weights


def report(fitted: list[Module], held_out: list[Module], metric: str, target: str) -> None:
    """One factor is fitted here too, so that a metric in other units gets a fair hearing."""
    scale = statistics.median(v[target] / max(v[metric], 1) for m in fitted for v in m)
    errors = [log_errors(m, lambda v: scale * v[metric], target) for m in held_out]
    sizes = sorted(abs(error) for row in errors for error in row)
    changes = statistics.fmean(abs(error - row[0]) for row in errors for error in row[1:])
    moves = [
        (values[metric] - m[0][metric]) * (values[target] - m[0][target])
        for m in held_out
        for values in m[1:]
        if values[target] != m[0][target]
    ]
    print(
        f"{metric} times {scale:.2f} against {target}: off by a factor of "
        f"{math.exp(sizes[len(sizes) // 2]):.2f} at the median and "
        f"{math.exp(sizes[len(sizes) * 9 // 10]):.2f} at the 90th percentile. "
        f"A change is off by {math.expm1(changes):.1%} on average. Of {len(moves)} real changes, "
        f"it follows {sum(move > 0 for move in moves)} "
        f"and opposes {sum(move < 0 for move in moves)}."
    )


def main() -> None:
    fitted, held_out = read_modules(Path(sys.argv[1]))
    print(f"{len(fitted)} modules to fit on, and {len(held_out)} held out.")
    for metric, target in TARGETS.items():
        report(fitted, held_out, metric, target)
        if "live-scalars" in fitted[0][0]:
            weights = fit(fitted, PRIORS[metric], target)
            print("  The best fit:", ", ".join(f"{t} {w:.2g}" for t, w in weights.items()))


if __name__ == "__main__":
    main()
