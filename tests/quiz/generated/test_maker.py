import csv
import json
import random
import re
import shutil
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.catalog import BUILT_IN_FOLDER, open_course
from tutor.course.lesson import load_lesson
from tutor.engine.model import fit
from tutor.engine.table import Table
from tutor.files.read import read_table
from tutor.quiz.generated.maker import Maker, lesson_source
from tutor.quiz.generated.sorts import SORTS
from tutor.render import dialogue
from tutor.render.console import Terminal
from tutor.render.layout import spaced

DATA = BUILT_IN_FOLDER / "data"
RICH = "mass ~ species * sex + flipper"
ODD_LEVELS = ["a }} b", 'say "hi"', "*x* [bold]", "``` $5 and $6", "back\\slash", "{{ 1 + 1 }}"]


@cache
def model_of(formula, file="penguins.csv"):
    return fit(formula, read_table(DATA / file))


def simulated(levels, seed=0, rows=2000, centre=50.0, spread=1.0):
    rng = np.random.default_rng(seed)
    g = rng.integers(len(levels), size=rows)
    h = rng.random(rows) < 0.2 + 0.5 * g / len(levels)
    x = rng.normal(g % 5, 2)
    y = centre + spread * (rng.normal(0, 5, len(levels))[g] + 3 * h + h * (g % 3) + x + rng.normal(size=rows))
    columns = {"g": [levels[i] for i in g], "h": np.where(h, "late", "early").tolist()}
    return Table.of({**columns, "x": x.tolist(), "y": y.tolist()})


def screen_of(made):
    prompt = made.problem.prompt
    parts = spaced(dialogue.content([*dialogue.given(prompt.given), *prompt.ask]))
    terminal = Terminal(width=76, is_ascii=False)
    lines = terminal.lines(parts, 76) + terminal.lines(dialogue.options(prompt.options), 76)
    return ["".join(segment.text for segment in line) for line in lines]


def stream(model, sort, count, seed=0):
    maker = Maker(model, seed)
    return [maker.make(sort) for _ in range(count)]


def test_a_model_with_a_product_and_a_control_has_every_sort():
    assert [made.question.id for made in Maker(model_of(RICH), 0).one_of_each()] == list(SORTS)


def test_every_concept_is_one_that_the_course_teaches():
    taught = {
        question.concept for entry in open_course().entries for question in load_lesson(entry).questions
    }
    models = (model_of(RICH), model_of("temp_max ~ C(month) * year", "seattle.csv"))
    makers = [Maker(model, seed) for model in models for seed in range(3)]
    assert {made.question.concept for maker in makers for made in maker.one_of_each()} <= taught


def test_one_seed_gives_the_same_questions_and_another_gives_others():
    first, twin, other = ([m.source for m in Maker(model_of(RICH), seed).one_of_each()] for seed in (1, 1, 2))
    assert first == twin != other


def test_gaps_between_species_are_those_that_r_gives():
    means = {"Adelie": 3706.16, "Chinstrap": 3733.09, "Gentoo": 5092.44}
    for made in stream(model_of("mass ~ species"), "coefficient-from-means", 6):
        base, level = re.search(r"baseline (\w+).*species\[(\w+)\]", str(made.problem.prompt.ask[0])).groups()
        assert made.problem.answer.value == pytest.approx(means[level] - means[base], abs=0.011)


def test_the_raw_gap_between_the_sexes_is_the_one_that_r_gives():
    made = Maker(model_of("mass ~ sex + flipper"), 0).make("adjust-a-gap")
    assert abs(made.problem.answer.value) == pytest.approx(683.41, abs=0.005)


def test_the_sums_in_a_question_on_residuals_are_those_of_three_regressions():
    model = model_of("mass ~ sex + flipper")
    questions = stream(model, "rebuild-by-residuals", 3)
    ask = next(text for made in questions if "on flipper?" in (text := str(made.problem.prompt.ask[0])))
    xx, yy, xy = map(float, re.findall(r" to (-?[\d.]+\d)", ask))
    x, y = (model_of(f"{name} ~ sex").residuals for name in ("flipper", "mass"))
    assert (xx, yy, xy) == pytest.approx((x @ x, y @ y, x @ y), abs=0.006)


@pytest.mark.parametrize("centre, spread", [(50, 1), (47.6, 0.001), (0, 1e-6), (1e7, 1e4)])
def test_a_prediction_added_up_from_the_screen_is_right(centre, spread):
    model = fit("y ~ g * h + x", simulated([f"L{i:02}" for i in range(50)], centre=centre, spread=spread))
    for made in stream(model, "predict-a-cell", 5):
        lines = screen_of(made)
        shown = dict(line.split() for line in lines[2:] if len(line.split()) == 2 and "?" not in line)
        g, h, x = re.search(r"for (\w+) & (\w+) & x = (\S+)\?", " ".join(" ".join(lines).split())).groups()
        on = ["Intercept", f"g[{g}]", f"h[{h}]", f"g[{g}]:h[{h}]"]
        result = sum(float(shown.get(name, 0)) for name in on) + float(shown["x"]) * float(x)
        assert made.problem.mark(f"{result:.{made.question.decimals}f}").is_right


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    st.sampled_from([2, 3, 7, 50]),
    st.sampled_from(["y ~ g", "y ~ g * h + x", "y ~ g * x + h", "y ~ 0 + g + h", "y ~ C(g, Sum) + x"]),
    st.integers(0, 99),
)
def test_every_question_fits_the_screen_and_neither_shows_its_key_nor_passes_a_mistake(count, formula, seed):
    questions = Maker(fit(formula, simulated([f"L{i:02}" for i in range(count)], seed)), seed).one_of_each()
    assert len(questions) >= 5
    for made in questions:
        problem, lines = made.problem, screen_of(made)
        assert len(lines) <= 17  # of 24, with the title, the box, feedback and the keys
        assert problem.mark(problem.key).is_right
        if made.question.given:
            assert problem.key not in " ".join(lines).split()
        for wrong in getattr(problem, "wrong_values", ()):
            assert not problem.mark(f"{wrong.value:.{made.question.decimals}f}").is_right


@pytest.mark.parametrize(
    "formula, decimals", [("mass ~ sex", 0), ("bill_depth ~ sex", 2), ("log(mass) ~ sex", 3)]
)
def test_decimals_give_three_digits_of_the_outcomes_spread(formula, decimals):
    # The standard deviations are 805, 1.97 and 0.189.
    assert Maker(model_of(formula), 0).make("coefficient-from-means").question.decimals == decimals


def test_only_a_question_that_shows_an_empty_cell_may_be_not_identified():
    maker = Maker(model_of("mass ~ species * island"), 0)
    questions = [made for _ in range(4) for made in maker.one_of_each()]
    open_ones = [made for made in questions if made.problem.key == "not identified"]
    assert open_ones
    assert all("empty" in " ".join(screen_of(made)) for made in open_ones)


def test_when_a_small_model_runs_out_samples_of_its_rows_give_new_numbers():
    questions = stream(model_of("mass ~ sex"), "coefficient-from-means", 10)
    assert len({made.problem.key for made in questions}) == 10
    assert ["at random" in made.source for made in questions] == [False] * 2 + [True] * 8


def test_two_rows_never_run_out_either():
    legs = fit("legs ~ species", Table.of({"species": ["cat", "human"], "legs": [4, 1]}))
    assert all(stream(legs, "coefficient-from-means", 6))


def test_the_source_is_a_lesson_that_passes_check(write_lesson, run_tutor):
    path = write_lesson("```data d\nfile: penguins.csv\n```\n" + lesson_source(model_of(RICH), "d"))
    shutil.copy(DATA / "penguins.csv", path.parent)
    report = json.loads(run_tutor("check", path, "--json", "--draws", 1).stdout)
    assert (report["problems"], report["lessons"][0]["questions"]) == ([], len(SORTS))


def test_names_that_look_like_markup_stay_text_in_the_source(tmp_path, write_lesson, open_walk):
    rng = random.Random(0)
    (folder := tmp_path / "course").mkdir()
    with (folder / "odd.csv").open("w", newline="") as file:
        rows = ([ODD_LEVELS[k], round(k * k + rng.random(), 3)] for k in rng.choices(range(6), k=200))
        csv.writer(file).writerows([["my: `group`", "mass (g)"], *rows])
    model = fit(r"`mass (g)` ~ `my: \`group\``", read_table(folder / "odd.csv"))
    direct = [made.problem for made in Maker(model, 0).one_of_each()]
    walk = open_walk(write_lesson("```data data\nfile: odd.csv\n```\n" + lesson_source(model)))
    read = [step.dealer.problem(step.question) for step in walk.steps]
    assert len(direct) == 7
    assert [(p.key, str(p.prompt.ask[0])) for p in read] == [(p.key, str(p.prompt.ask[0])) for p in direct]
    assert any(level in str(read[0].prompt.ask[0]) for level in ODD_LEVELS)
