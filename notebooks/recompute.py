"""Rewrite the tables in results/: those that are named, or all, going on where it was stopped."""

import os
import sys
import time

import recipes
import studies

_DONE = studies.WORK / "done.txt"


def main(named: list[str]) -> None:
    """Recompute, a study's tables together, since its runs can take gigabytes."""
    if unknown := set(named) - recipes.RECIPES.keys():
        sys.exit(f"no table is named {min(unknown)}; there are: {' '.join(recipes.RECIPES)}")
    os.environ.pop("EVOLVE_HISTORY", None)  # no table may depend on whose machine this is
    done = _DONE.read_text().split() if _DONE.exists() and not named else []
    waiting = [name for name in named or recipes.RECIPES if name not in done]
    if "backtest" in waiting and not os.environ.get("HISTORY"):
        print("backtest: skipped. It needs the daily answers, as HISTORY=FILE.")
        waiting.remove("backtest")
    waiting.sort(key=lambda name: recipes.RECIPES[name].study or "")
    studies.WORK.mkdir(parents=True, exist_ok=True)
    for name, following in zip(waiting, [*waiting[1:], None], strict=False):
        started, study = time.monotonic(), recipes.RECIPES[name].study
        draft = studies.WORK / "draft.csv"
        recipes.table(name, recompute=True).round(9).to_csv(draft, index=False)
        draft.replace(studies.RESULTS / f"{name}.csv")
        print(f"{name}: {time.monotonic() - started:.0f} s", flush=True)
        if not named:
            _DONE.write_text("\n".join(done := [*done, name]))
        if study and (following is None or recipes.RECIPES[following].study != study):
            studies.discard(study)
    if not named:
        _DONE.unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1:])
