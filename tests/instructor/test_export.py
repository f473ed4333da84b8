import html
import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.figures import DIETS, SHIFTS, real
from tutor.course.catalog import locate, open_course
from tutor.course.functions import plots, tables
from tutor.course.lesson import load_lesson
from tutor.course.passage import Passage, slot
from tutor.engine.model import fit
from tutor.errors import TutorError
from tutor.instructor.export.command import export_course
from tutor.instructor.export.figures import content
from tutor.instructor.export.medium import Medium
from tutor.instructor.export.moodle import UNIDENTIFIED, moodle_files
from tutor.instructor.export.versions import Paper
from tutor.instructor.export.worksheet import html_files
from tutor.quiz.dealer import Dealer
from tutor.quiz.problem import UnmarkableError

# Moodle's importer refuses a fraction that is not within 0.00001 of one of these, or of its negative.
FRACTIONS = [p / q for q in (1, 2, 3, 4, 5, 6, 10) for p in range(q + 1)] + [1 / q for q in (7, 8, 9, 20)]
FIELD = re.compile(r"\{[0-9]*:([A-Z_]+):(.*?)\}", re.DOTALL)
SVG = "{http://www.w3.org/2000/svg}"

# The means are 46/3 and 26, and that of all rows 19.6.
SHIFT_DATA = """
```data d
shift, units
day, 14
day, 15
day, 17
night, 23
night, 29
```
```let
m = fit("units ~ shift", d)
```
"""


def question(*keys):
    return "\n".join(["```question", *keys, "```\n"])


class Page(HTMLParser):
    """Fails on a tag that is closed out of turn."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text, self._open = [], set(), "", []
        self.feed(source)
        self.close()
        assert not self._open

    def handle_starttag(self, name, attributes):
        self.tags.append(name)
        self.attributes |= dict(attributes).keys()
        if name not in ("meta", "br", "hr", "img"):
            self._open.append(name)

    def handle_endtag(self, name):
        assert self._open.pop() == name

    def handle_data(self, text):
        self.text += text * ("style" not in self._open)


def questions_of(xml):
    return [one for one in ElementTree.fromstring(xml.encode()) if one.get("type") != "category"]


def first_match(numerical, typed):
    """A numerical question's mark and feedback, by Moodle's rule."""
    for answer in numerical.iter("answer"):
        value, tolerance = answer.findtext("text"), float(answer.findtext("tolerance", 0))
        if value == "*" or abs(typed - float(value)) <= tolerance + 1e-14 * abs(float(value)):
            return float(answer.get("fraction")), answer.findtext("feedback/text")
    raise AssertionError


@pytest.fixture
def export(tmp_path):
    def run(path, form, **options):
        said = export_course(*locate(str(path)), form, tmp_path / "out", **{"seed": 1} | options)
        return {file.name: file.read_text("utf-8") for file in (tmp_path / "out").iterdir()}, said

    return run


@pytest.mark.parametrize("entry", open_course().entries, ids=lambda entry: entry.id)
def test_every_built_in_lesson_exports_to_both_formats(entry):
    paper = Paper.deal(load_lesson(entry), 1, seed=3, with_text=True)
    for _, source in html_files([paper], "course"):
        page = Page(source)
        assert page.tags.count("section") == len(entry.questions)
        assert not {"src", "href"} & page.attributes and not re.search("[\ue000\ufffd]", page.text)
        for drawn in re.findall("<svg.*?</svg>|<math.*?</math>", source):
            assert not re.search(r"\b(nan|inf)\b|\\", "".join(ElementTree.fromstring(drawn).itertext()))
    ((_, xml),) = moodle_files([paper], "course")
    assert len(questions_of(xml)) == len(entry.questions)
    for one in questions_of(xml):
        for text in one.iter("text"):
            Page(text.text or "")
        shares = [float(answer.get("fraction")) / 100 for answer in one.iter("answer")]
        assert all(min(abs(abs(share) - legal) for legal in FRACTIONS) < 1e-5 for share in shares)
        if one.findtext("single") == "false":
            assert sum(share for share in shares if share > 0) == pytest.approx(1)
        elif shares:
            assert max(shares) == 1
        fields = FIELD.findall(one.findtext("questiontext/text"))
        assert bool(fields) == (one.get("type") == "cloze")
        for _, field in fields:
            assert field[0] == "="
            assert all(re.match(r"(=|%0%)-?[\d.e-]+:[\d.e-]+#", part) for part in field.split("~"))


def test_each_version_is_keyed_to_its_own_table(export, example):
    files, _ = export(example, "html", versions=4)
    keys = set()
    for version in range(1, 5):
        asked = re.search('id="q2">.*?</section>', files[f"swapping-labels-worksheet-{version}.html"])[0]
        nights = [int(n) for n in re.findall(r">night</td><td[^>]*>(\d+)<", asked)]
        answers = re.findall("<li>(.*?)</li>", files[f"swapping-labels-key-{version}.html"])
        assert float(answers[1]) == pytest.approx(sum(nights) / len(nights), abs=0.005)
        keys.add(answers[1])
    assert len(keys) == 4


def test_a_worksheet_hides_what_it_asks_for(export, write_lesson):
    asked = question("id: a", "given: coefficients(m), equation(m)", "ask: b0?", "answer: intercept(m)")
    files, _ = export(write_lesson(SHIFT_DATA + "It is {{ intercept(m) }}.\n" + asked), "html")
    assert "15.33" not in files["lesson-worksheet-1.html"] and "seed" not in files["lesson-worksheet-1.html"]
    key = Page(files["lesson-key-1.html"]).text
    assert "15.33" in key and re.search(r"19\.6 is the mean of everyone.*?intercept-is-overall-mean", key)


def test_moodle_marks_a_number_as_the_tutor_does(export, write_lesson):
    asks = [
        ("answer: intercept(m)", "given: table(d)"),
        ("answer: 3 * intercept(m)", "given: coefficients(fit('units ~ 0 + shift', d))"),
        ("answer: 2 * coef(m, 'shift[night]')", "given: coefficients(m)"),
        ("answer: 19.325",),
    ]
    path = write_lesson(SHIFT_DATA + "".join(question(f"id: q{i}", "ask: ?", *a) for i, a in enumerate(asks)))
    exported = questions_of(export(path, "moodle")[0]["lesson.xml"])
    dealer = Dealer(load_lesson(locate(str(path))[1]), 0)
    for numerical, asked in zip(exported, dealer.lesson.questions, strict=True):
        problem = dealer.problem(asked)
        for typed in (round(problem.answer.value + step / 1000, 3) for step in range(-30, 31)):
            try:
                is_right = problem.mark(f"{typed:.3f}").is_right
            except UnmarkableError:
                is_right = False
            assert (first_match(numerical, typed)[0] == 100) == is_right, (asked.id, typed)
    assert [first_match(exported[3], typed)[0] for typed in (19.31, 19.32, 19.33, 19.34)] == [0, 100, 100, 0]
    assert first_match(exported[0], 19.6)[1].startswith("19.6 is the mean of everyone")


def test_each_kind_has_its_moodle_type_and_what_is_lost_is_listed(export, write_lesson):
    nothing = ("select: several", "choices:", "  - text: One", "  - text: Two")
    eleven = ("select: several", "choices:", *(f"  - text: n{n}\n    when: True" for n in range(11)))
    trap = "answer: intercept(fit('units ~ C(shift, OneHot)', d))"
    kinds = {
        "trap": (trap, "unidentified: allowed"),
        "sign": ("sign: coef(m, 'shift[night]')",),
        "nothing": nothing,
        "eleven": eleven,
        "table": ("fill: cells(m)",),
        "goal": ("goal: intercept(reply) == 26", "start: m", "example: reverse(m, 'shift')"),
    }
    body = "".join(question(f"id: {name}", "ask: ?", *keys) for name, keys in kinds.items())
    files, said = export(write_lesson(SHIFT_DATA + body), "moodle", versions=3)
    found = dict(zip(kinds, questions_of(files["lesson.xml"]), strict=True))
    assert first_match(found["trap"], UNIDENTIFIED)[0] == 100 > first_match(found["trap"], 26)[0]
    for name, right in (("sign", "Positive"), ("nothing", "None of these")):
        assert [one.findtext("text") for one in found[name].findall("answer[@fraction='100']")] == [right]
    fields = FIELD.findall(found["table"].findtext("questiontext/text"))
    assert [float(field[1:].partition(":")[0]) for _, field in fields] == pytest.approx([46 / 3, 26])
    assert re.search(r"mark by hand:\s+eleven, goal", said) and "only one variant" in said


@pytest.mark.parametrize("name", ["<script>x</script>", "{1:SA:=a}~#]]>&amp;", r"\(\href{x}{y}\) $$a$$ \\"])
def test_a_name_from_the_data_stays_text(export, write_lesson, name):
    data = SHIFT_DATA.replace("night", name + "\x1b")
    ask = "ask: <img src=x onerror=y> [a](https://example.org) ![b](c.png) $x = {{ mean(m) }}$"
    body = question("id: a", "given: table(d), plot(m)", ask, "fill: coefficients(m)")
    path = write_lesson(data + body)
    path.write_text(path.read_text().replace("A lesson", name))
    export(path, "html")
    files, _ = export(path, "moodle")
    sheet = Page(files["lesson-worksheet-1.html"])
    assert name in sheet.text and not {"script", "img", "a"} & set(sheet.tags)
    assert not any("\x1b" in text for text in files.values())
    text = questions_of(files["lesson.xml"])[0].findtext("questiontext/text")
    fields = FIELD.findall(text)
    assert [kind for kind, _ in fields] == ["NUMERICAL"] * 2
    feedback = "".join(html.unescape(part) for _, field in fields for part in field.split("~"))
    shown = Page(FIELD.sub("", text) + feedback)
    assert "script" not in shown.tags and "onerror" not in shown.attributes
    assert re.findall(r"\\\(.*?\\\)|\$\$", shown.text) == [r"\(x = {19.6}\)"]
    assert ElementTree.fromstring(b64decode(re.search('base64,([^"]+)', text)[1])).tag == f"{SVG}svg"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"$$*`\n|-_^{}[]()<>&x1# ", r"\frac", r"\\", slot(0)])), st.text())
def test_any_markdown_with_any_value_is_well_formed(pieces, value):
    assert "script" not in Page(content([Passage("".join(pieces), (f"<script>{value}",))], Medium())).tags


def test_maths_keeps_its_structure():
    source = content([Passage(r"$$\hat y = \frac{a}{b_1} + \sqrt{n}$$")], Medium())
    shapes = [one.tag for one in ElementTree.fromstring(source).iter() if len(one) and one.tag != "mrow"]
    assert shapes == ["math", "mover", "mfrac", "msub", "msqrt"]


def test_a_plot_puts_each_mean_at_its_place_on_the_axis():
    svg = ElementTree.fromstring(content([plots.plot(fit("units ~ shift", SHIFTS))], Medium()))
    ticks = {one.text: float(one.get("x")) for one in svg.iter(f"{SVG}text") if one.get("fill") == "#555"}
    means = [one.get("points") for one in svg.iter(f"{SVG}polyline") if one.get("stroke-width") == "2.5"]
    assert [float(one.partition(",")[0]) for one in means] == pytest.approx(
        [ticks["22"], ticks["26"]], abs=0.1
    )


@pytest.mark.parametrize("draw", [plots.plot, plots.residuals, plots.intervals, plots.histogram])
@pytest.mark.parametrize("formula", ["y ~ diet * sex", "y ~ C(diet, OneHot)", "mass ~ flipper * species"])
def test_every_label_of_a_plot_is_on_its_sheet(draw, formula):
    model = fit(formula, DIETS if formula[0] == "y" else real("penguins"))
    svg = ElementTree.fromstring(content([draw(model)], Medium())).find(f"{SVG}svg")
    places = [(float(one.get("x")), float(one.get("y"))) for one in svg.iter(f"{SVG}text")]
    assert places and all(0 <= x <= 640 and 10 <= y <= float(svg.get("height")) for x, y in places)


@pytest.mark.parametrize("form", ["html", "moodle"])
def test_a_seed_gives_the_same_files(run_tutor, example, tmp_path, form):
    def files(seed, hashing):
        out, options = tmp_path / f"{seed}-{hashing}", ("--format", form, "--versions", 2, "--seed", seed)
        assert not run_tutor(
            "export", example, "--out", out, *options, env={"PYTHONHASHSEED": hashing}
        ).stderr
        return {path.name: path.read_bytes() for path in out.iterdir()}

    assert files(7, "1") == files(7, "2") != files(8, "1")


def test_an_export_replaces_only_its_own_files(export, example, tmp_path):
    first, _ = export(example, "html")
    second, _ = export(example, "html", seed=2)
    assert first != second
    (tmp_path / "out" / "swapping-labels-key-2.html").write_text("my notes")
    with pytest.raises(TutorError, match="not an export"):
        export(example, "html", versions=2, seed=3)
    left = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert left == second | {"swapping-labels-key-2.html": "my notes"}


@pytest.mark.parametrize("form", ["html", "moodle"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("night", "Night", 1),
        lambda text: text + "<!-- my note -->",
        lambda text: text[: text.rindex("<!--")],
    ],
)
def test_an_edited_export_is_named_and_kept(export, example, tmp_path, form, edit):
    files, _ = export(example, form)
    name = max(files)
    files[name] = edit(files[name])
    (tmp_path / "out" / name).write_bytes(files[name].encode())
    with pytest.raises(TutorError, match=f"{name}: this has been edited"):
        export(example, form, seed=2)
    assert {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()} == files


def test_a_broken_lesson_stops_a_course_before_anything_is_written(export, write_lesson, tmp_path):
    write_lesson(SHIFT_DATA + question("id: a", "ask: ?", "answer: intercept(m)"), "1-good.md")
    path = write_lesson(question("id: a", "ask: ?", "answer: intercept(m)"), "2-bad.md")
    with pytest.raises(TutorError, match=r"2-bad\.md:7"):
        export(path.parent, "html")
    assert not (tmp_path / "out").exists()


def test_a_wide_table_goes_on_below_and_loses_no_cell():
    figure = tables.design(fit("mass ~ species * sex * island", real("penguins")))
    grid, parts = figure.figures[0], ElementTree.fromstring(content([figure], Medium())).findall(".//table")
    headings = [len(part.findall(".//th")) - grid.stub for part in parts]
    assert len(parts) > 1 and sum(headings) == len(grid.columns) - grid.stub


def test_emphasis_nested_without_end_is_refused():
    with pytest.raises(TutorError, match="nests"):
        content([Passage("*a **a " * 500 + "b" + " a** a*" * 500)], Medium())
