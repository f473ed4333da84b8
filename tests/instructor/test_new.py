import csv
from random import Random

import pytest

from tutor.course.catalog import locate
from tutor.errors import TutorError
from tutor.instructor.check import check_course
from tutor.instructor.new import OwnData, new_lesson


def questions_in(path):
    report = check_course(*locate(str(path)), 20)
    assert list(map(str, report.problems)) == []
    return sum(report.questions.values())


def write_data(path, names=("g", "x", "y"), levels=("a", "b", "c"), **dialect):
    random = Random(0)
    rows = (
        [levels[k % 3], random.randrange(50), round(k % 3 * 7 + random.gauss(20, 3), 1)] for k in range(60)
    )
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([names, *rows])
    return path


@pytest.mark.parametrize("name", ["first.md", "deep/er/03-{{ odd }}: `name`.md", "my-course"])
def test_a_new_lesson_or_course_passes_check(tmp_path, name):
    new_lesson(tmp_path / name)
    assert questions_in(tmp_path / name) == 3


@pytest.mark.parametrize("name", ["01-a.md", "02-a.md", "link.md", "README.md", "a.txt", "."])
def test_nothing_is_overwritten_or_shadowed(tmp_path, name):
    (tmp_path / "01-a.md").write_text("mine")
    (tmp_path / "link.md").symlink_to(tmp_path / "nowhere")
    with pytest.raises(TutorError):
        new_lesson(tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["01-a.md", "link.md"]
    assert (tmp_path / "01-a.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("file", "names", "levels", "formula"),
    [
        ("my data (1).csv", ("g", "x", "y"), ("a", "b", "c"), "y ~ g * x"),
        (" - a\\b\n.md", ("m", "data", "part"), ("1st", "*b*", "$c$"), "part ~ m + data"),
        (
            "é.tsv",
            ("my group", "if", "mass (g)"),
            ('"q"', "{{ x }}", "```"),
            "`mass (g)` ~ `my group` + `if`",
        ),
        ("long.csv", ("g" * 60, "x", "y"), ("a" * 90, "b\nc", "## d"), f"y ~ C({'g' * 60}, Sum)"),
        ("codes.csv", ("g", "x", "y"), (1, 2, 3), "log(y) ~ C(g)"),
    ],
)
def test_a_draft_on_awkward_data_passes_check(tmp_path, file, names, levels, formula):
    data = write_data(tmp_path / file, names, levels, delimiter="\t" if file.endswith("tsv") else ",")
    new_lesson(lesson := tmp_path / "course" / "draft.md", OwnData(data, formula))
    data.unlink()
    assert questions_in(lesson.parent) >= 2


def test_data_is_copied_once_and_never_over_other_data(tmp_path):
    folder, data = tmp_path / "course", write_data(tmp_path / "d.csv")
    other = write_data(folder / "d.csv", levels="uvw").read_bytes()
    for name, source in (("a.md", data), ("b.md", data), ("c.md", folder / "d.csv")):
        new_lesson(folder / name, OwnData(source, "y ~ g"))
    assert sorted(path.name for path in folder.glob("*.csv")) == ["d-2.csv", "d.csv"]
    assert (folder / "d.csv").read_bytes() == other
    assert "file: d-2.csv" in (folder / "b.md").read_text()


def test_a_bad_formula_writes_nothing(tmp_path, run_tutor):
    done = run_tutor("new", tmp_path / "c", "--data", write_data(tmp_path / "d.csv"), "--formula", "y ~ gg")
    assert (done.returncode, (tmp_path / "c").exists()) == (1, False)
    assert 'Did you mean "g"?' in done.stderr
    assert run_tutor("new", tmp_path / "c", "--formula", "y ~ g").returncode == 2
