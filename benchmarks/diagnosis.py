"""How well the marker tells right answers, known mistakes and guesses apart, and how fast.

OPENBLAS_NUM_THREADS=1 uv run python -m benchmarks.diagnosis [--draws N] [--rows N] [COURSE FOLDER]

The tutor command sets that variable too.
"""

import argparse
import random
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from math import inf, isclose
from pathlib import Path
from statistics import median

from benchmarks.measure import machine, print_table
from benchmarks.planting import plant
from tutor.course.catalog import BUILT_IN_FOLDER, open_course
from tutor.course.lesson import load_lesson
from tutor.engine.model import fit
from tutor.files.read import read_table
from tutor.quiz.dealer import Dealer
from tutor.quiz.generated.maker import Maker
from tutor.quiz.kinds.number import NumberProblem
from tutor.quiz.problem import Mark, UnmarkableError

GUESSES = 20  # on each draw
ROUNDS = 9
MOST_LISTED = 25

Posed = Iterator[tuple[str, NumberProblem]]  # a question's name, once for each of its draws

PRACTISED = (
    ("penguins.csv", "mass ~ species * sex + flipper"),
    ("penguins.csv", "mass ~ species * island"),
    ("penguins.csv", "bill_depth ~ species * bill_length"),
    ("titanic.csv", "survived ~ class * sex + age"),
    ("grunfeld.csv", "invest ~ firm + value + capital"),
)

TIMED_KEYS = (
    'intercept(fit("mass ~ species", d))',
    'coef(rebase(fit("mass ~ species", d), species="Gentoo"), "species[Chinstrap]")',
    'coef(fit("mass ~ species + sex + flipper", d), "species[Gentoo]")',
    'coef(fit("mass ~ species * sex + flipper", d), "species[Gentoo]:sex[male]")',
    'predict(fit("mass ~ species * flipper", d), species="Gentoo", flipper=205)',
    'se(fit("mass ~ sex + flipper", d), "sex[male]")',
    'f_p(fit("mass ~ island + species", d), "island")',
)


def lesson_questions(folder: Path, draws: int) -> Posed:
    for entry in open_course(folder).entries:
        lesson = load_lesson(entry)
        first = Dealer(lesson, 0)
        for seed in range(draws):
            dealer = Dealer(lesson, seed)
            for question in (one for one in lesson.questions if one.answer):
                # A question on fixed data is the same on every draw, so it is fitted only once.
                problem = (dealer if dealer.blocks(question) else first).problem(question)
                if isinstance(problem, NumberProblem):
                    yield f"{entry.id}/{question.id}", problem


def generated_questions(_: Path, draws: int) -> Posed:
    """Those of `tutor practice`, on the built-in course's data. A draw is a seed."""
    for file, formula in PRACTISED:
        model = fit(formula, read_table(BUILT_IN_FOLDER / "data" / file))
        for seed in range(draws):
            for made in Maker(model, seed).one_of_each():
                if isinstance(problem := made.problem, NumberProblem):
                    yield f"{formula}/{made.question.id}", problem


SOURCES: list[tuple[str, Callable[[Path, int], Posed]]] = [
    ("Lessons", lesson_questions),
    ("Generated questions", generated_questions),
]


def spellings(problem: NumberProblem) -> list[str]:
    """The key, in each way that a reply may be written."""
    key, value = problem.key, problem.answer.value
    if not problem.answer.is_identified:
        return [key, "not estimable"]
    fraction = Fraction(key)
    ways = [key, f"{value:.12f}", f"{value:.12e}", f"{key} points", key.replace("-", "−")]
    ways += [
        f"{fraction.numerator}/{fraction.denominator}",
        f"{value + 22:.12f} - 22",
        f"({key}+{key}+{key})/3",
    ]
    ways += [f"+{key}"] if not key.startswith("-") else []
    ways += [key.replace("0.", ".", 1)] if abs(float(key)) < 1 else []
    ways += [key.replace(".", ",")] if problem.question.decimals != 3 else []  # 1,234 is ambiguous
    return ways


def marked(problem: NumberProblem, reply: str) -> Mark | None:
    try:
        return problem.mark(reply)
    except UnmarkableError:
        return None


def score(posed: Posed) -> tuple[Counter[str], dict[str, Counter[str]]]:
    """Totals, and for each kind of failure the questions on which it happened."""
    totals, failures, rng = Counter[str](), defaultdict[str, Counter[str]](Counter), random.Random(0)
    has_planted, planted_for = dict[str, bool](), cache(lambda problem: plant(problem.answer))
    for name, problem in posed:
        for reply in spellings(problem):
            totals["right"] += 1
            if not ((mark := marked(problem, reply)) and mark.is_right):
                failures["Right answer refused"][name] += 1
        has_planted[name] = has_planted.get(name, False) or bool(planted_for(problem))
        for mistake, value in planted_for(problem):
            totals["planted"] += 1
            mark = marked(problem, f"{value:.{problem.question.decimals}f}")
            if mark and mark.is_right:
                totals["passed as a target"] += mistake in problem.question.targets
                totals["passed as the key"] += abs(value - problem.answer.value) < 1e-9
                failures["Mistake marked correct"][f"{name}: {mistake}"] += 1
            elif not (mark and mark.message):
                failures["Mistake not named"][f"{name}: {mistake}"] += 1
            elif not any(
                one.name == mistake and isclose(one.value, value, abs_tol=1e-7)
                for one in problem.wrong_values
            ):
                failures["Mistake named only by another rule"][f"{name}: {mistake}"] += 1
        models = problem.answer.models
        reach = models[0].frame.outcome_range if models else abs(problem.answer.value) or 1
        for _ in range(GUESSES):
            mark = marked(problem, f"{problem.answer.value + rng.uniform(-reach, reach):.2f}")
            totals["guesses"] += not (mark and mark.is_right)
            if mark and not mark.is_right and mark.mistake:
                failures["Guess given a name"][name] += 1
    totals["questions"], totals["planted questions"] = len(has_planted), sum(has_planted.values())
    return totals, failures


def report(title: str, totals: Counter[str], failures: dict[str, Counter[str]]) -> None:
    def share(count: int, of: str) -> str:
        return f"{count:,} of {totals[of]:,} ({count / (totals[of] or 1):.2%})"

    refused, passed, unnamed, named_guesses = (
        failures[kind].total()
        for kind in (
            "Right answer refused",
            "Mistake marked correct",
            "Mistake not named",
            "Guess given a name",
        )
    )
    rows = [
        ["Questions with a planted mistake", share(totals["planted questions"], "questions"), ""],
        ["Right answers marked correct", share(totals["right"] - refused, "right"), "all"],
        ["Planted mistakes marked correct", share(passed, "planted"), "none"],
        ["... that equal the key exactly on their data", f"{totals['passed as the key']:,}", ""],
        ["... that are a question's stated target", f"{totals['passed as a target']:,}", ""],
        ["Planted mistakes named", share(totals["planted"] - passed - unnamed, "planted"), "at least 95%"],
        [
            "... only by a rule other than the planted one",
            f"{failures['Mistake named only by another rule'].total():,}",
            "",
        ],
        ["Random wrong numbers given a name", share(named_guesses, "guesses"), "at most 2%"],
    ]
    print_table(title, ["", "Measured", "Target"], rows)
    for kind, places in failures.items():
        if places:
            listed = places.most_common(3 if kind.startswith("Guess") else MOST_LISTED)
            print_table(f"{kind}, most often", ["Question", "Times"], ([at, f"{n:,}"] for at, n in listed))


def marking_times(rows: int | None) -> list[float]:
    """For each timed key, the median milliseconds to mark a first wrong reply, on `rows` penguins."""
    header, *lines = (BUILT_IN_FOLDER / "data" / "penguins.csv").read_text().splitlines(keepends=True)
    lines = random.Random(0).choices(lines, k=rows) if rows else lines
    blocks = ["---\ntitle: Timing\n---\n\n## Timing\n\n```data d\nfile: d.csv\n```\n"]
    blocks += [f"```question\nid: q{n}\nask: What?\nanswer: {key}\n```\n" for n, key in enumerate(TIMED_KEYS)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "d.csv").write_text(header + "".join(lines))
        Path(folder, "timing.md").write_text("\n".join(blocks))
        dealer = Dealer(load_lesson(open_course(Path(folder)).entries[0]), 0)
        dealer.scope.allowance.left = inf  # a million rows is for practice; a lesson may not hold so many

        def once(question) -> float:
            problem = NumberProblem(question, dealer.scope)
            assert problem.answer.is_identified  # fitted before the clock starts
            start = time.perf_counter()
            problem.mark("12345.67")
            return 1000 * (time.perf_counter() - start)

        return [median(once(question) for _ in range(ROUNDS)) for question in dealer.lesson.questions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", nargs="?", type=Path, default=BUILT_IN_FOLDER)
    parser.add_argument("--draws", type=int, default=100)
    parser.add_argument(
        "--rows", type=int, default=1_000_000, help="of the large timed table; 0 to skip timing"
    )
    options = parser.parse_args()
    print(machine(), end="\n\n")
    for title, source in SOURCES:
        report(f"{title}, {options.draws} draws each", *score(source(options.course, options.draws)))
    if options.rows:
        times = zip(TIMED_KEYS, marking_times(None), marking_times(options.rows), strict=True)
        rows = ([f"`{key}`", f"{small:.1f}", f"{large:.1f}"] for key, small, large in times)
        headings = ["Key", "333 rows", f"{options.rows:,} rows"]
        print_table("Marking with diagnosis, in ms (target: under 30)", headings, rows)


if __name__ == "__main__":
    main()
