import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.course.catalog import locate, open_course
from tutor.course.glossary import read_glossary
from tutor.course.search import Index
from tutor.errors import TutorError
from tutor.instructor.check import check_course
from tutor.quiz.session import Session
from tutor.render.lookup import excerpt

BUILT_IN = Index(open_course())


def titles(hits):
    return [hit.title for hit in hits]


def test_the_glossary_is_not_a_lesson(small_course):
    assert [entry.id for entry in open_course(small_course).entries] == list("abcdef")


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("reference group", "baseline"),
        ("Grand Mean", "grand mean"),
        ("x'x", "X'X"),
        ("r2", "R²"),
        ("t", "t"),
        ("resid", "residual"),
    ],
)
def test_a_term_is_found_by_any_of_its_names_or_its_start(typed, term):
    assert BUILT_IN.define(typed)[0].title == term


def test_titles_headings_prose_and_terms_are_all_searched(small_course):
    index = Index(open_course(small_course))
    assert titles(index.search("lesson f"))[0] == "Lesson f"
    assert titles(index.search("closing d"))[0] == "Closing d"
    assert len(index.search("ZORK")) == 6
    assert titles(index.search("b-word"))[:2] == ["b-word", "Opening b"]
    assert titles(index.search("second")) == ["b-word"]


def test_no_question_value_or_comment_is_ever_found(write_lesson):
    lesson = write_lesson(
        """
        ## Page
        Visible {{ "secret" }} <!-- secret --> words.
        ```let
        secret = 1
        ```
        ```question
        id: q
        ask: A secret?
        answer: secret
        explain: The secret is out.
        ```
        Unclosed {{ secret
        ```quesiton
        answer: secret
        ```
        """
    )
    index = Index(open_course(lesson.parent))
    assert index.search("secret") == []
    assert [excerpt(hit, "").plain for hit in index.search("visible")] == ["Visible … words."]


def test_a_hit_opens_its_page_with_the_learners_numbers(small_course, store):
    session = Session(open_course(small_course), store)
    walk = session.open(session.course.entry("c"))
    walk.submit("")
    walk.view()
    found = session.open_at(session.index.search("c-gap")[0].place)
    assert found.view().heading == "Closing c"
    found.go_to(1)
    assert found.exercise.problem.key == walk.exercise.problem.key


def test_a_visit_moves_neither_the_place_in_its_lesson_nor_continue(small_course, store):
    session = Session(open_course(small_course), store)
    for name in "ca":
        session.open(session.course.entry(name)).view()
    visit = session.open_at(session.index.search("c-gap")[0].place, is_visit=True)
    seen = visit.view()
    visit.submit("")
    visit.view()
    assert session.overview().current.entry.id == "a" and not session.overview().standings[2].finished
    walk = session.open(session.course.entry("c"))
    assert walk.position == 0
    walk.go_to(len(walk.steps) - 1)
    assert walk.view() == seen


def test_a_visit_keeps_its_numbers_and_does_not_start_the_lesson(small_course, store):
    session = Session(open_course(small_course), store)
    place = session.index.search("c-gap")[0].place
    seen = session.open_at(place, is_visit=True).view()
    assert session.overview().is_new and session.overview().current.entry.id == "a"
    assert session.open_at(place).view() == seen
    assert session.overview().standings[2].started


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("## gap\nlesson: z\n\nWords.", 'no lesson "z"'),
        ("## gap\nlesson: a\n## next\nWords.", "no definition"),
    ],
)
def test_a_fault_in_the_glossary_fails_the_check_and_spares_search(small_course, text, message):
    (small_course / "glossary.md").write_text(text)
    course = open_course(small_course)
    with pytest.raises(TutorError, match=message):
        read_glossary(course)
    assert [message in problem.message for problem in check_course(course, None, 1).problems] == [True]
    assert len(Index(course).search("zorkmids")) == 6


def test_one_lesson_of_a_folder_has_the_folders_glossary(small_course):
    (term,) = read_glossary(locate(str(small_course / "0-a.md"))[0])
    assert term.names == ("b-word", "bee") and term.lesson is None


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text())
def test_any_query_is_safe(query):
    for hit in [*BUILT_IN.search(query)[:2], *BUILT_IN.define(query)[:2]]:
        assert "{{" not in excerpt(hit, query).plain
