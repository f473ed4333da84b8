import json

import pytest

from tutor.course.catalog import BUILT_IN_FOLDER

PENGUINS = BUILT_IN_FOLDER / "data" / "penguins.csv"


def test_practice_marks_replies_and_goes_on_past_the_summary(run_tutor):
    # The gap between the sexes is 683.41, one way or the other.
    typed = "683\n-683\n" + "skip\n" * 8
    done = run_tutor("practice", PENGUINS, "mass ~ sex", "--seed", 1, typed=typed)
    assert done.returncode == 0
    assert "\nCorrect." in done.stdout
    assert "== Coefficient from means ==" in done.stdout.partition("== Summary ==")[2]


def test_missing_replaces_the_list_of_missing_values(run_tutor, tmp_path):
    (path := tmp_path / "d.csv").write_text("g,y\na,1\na,4\na,?\nb,9\nb,13\nb,20\n")
    done = run_tutor("practice", path, "y ~ g", "--missing", "?")
    assert (done.returncode, "2.5" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    "arguments, code, words",
    [
        ([PENGUINS], 2, "needs a FORMULA"),
        (["nowhere.csv", "y ~ g"], 1, "no such file"),
        ([PENGUINS, "mass ~ spceies"], 1, '"species"'),
        ([PENGUINS, "mass ~ 1"], 1, "no question can be made"),
    ],
)
def test_bad_input_is_explained(run_tutor, arguments, code, words):
    done = run_tutor("practice", *arguments)
    assert (done.returncode, words in done.stderr) == (code, True)


def test_with_nothing_learnt_practice_points_to_a_lesson(run_tutor):
    done = run_tutor("practice")
    assert (done.returncode, "Nothing to review yet" in done.stdout) == (0, True)


def test_a_courses_home_offers_what_is_due_and_reviews_it(run_tutor, example):
    run_tutor("learn", example, typed="solution\n")
    done = run_tutor("learn", example.parent, typed="practice\nb\nprogress\n")
    before, _, after = done.stdout.partition("Correct.")
    assert "1 concept is due for review" in before
    assert "swapping-labels: learning; 1 of 2 right first time; due in 1 day" in after


def test_progress_names_a_recurring_mistake_with_its_correction(run_tutor):
    # One of these two signs is the wrong one.
    for typed in ("683\n", "-683\n"):
        for _ in range(2):
            run_tutor("practice", PENGUINS, "mass ~ sex", "--seed", 1, typed=typed)
    report = json.loads(run_tutor("progress", "--json").stdout)
    (mistake,), (concept,) = report["mistakes"], report["concepts"]
    assert (len(report["attempts"]), mistake["mistake"], mistake["times"]) == (4, "sign-reversed", 2)
    assert (concept["right"], concept["asked"]) == (2, 4)
    assert sum(lesson["earned"] for lesson in report["lessons"]) == 0
    assert mistake["correction"] in run_tutor("progress").stdout


def test_review_reports_a_broken_question_and_goes_on_to_the_next(write_lesson, run_tutor):
    question = "```question\nid: {0}\nconcept: {0}\nask: What is {0}?\nanswer: {1}\n```\n"
    lesson = write_lesson(question.format("one", 1) + question.format("two", 2))
    run_tutor("learn", lesson, typed="solution\nsolution\n")
    write_lesson(question.format("one", "nothing + 1") + question.format("two", 2))
    done = run_tutor("practice", lesson.parent, typed="2\n")
    assert done.returncode == 0 and '"nothing"' in done.stderr
    assert "Correct." in done.stdout and "== Summary ==" in done.stdout


def test_practice_names_built_in_data_that_has_no_file(run_tutor):
    assert "Practice on legs\n" in run_tutor("practice", "legs", "legs ~ species").stdout
