import shutil

import pytest

from tutor.course.catalog import locate
from tutor.errors import TutorError
from tutor.instructor.new import new_lesson

SUM = "```question\nid: sum\nask: One and one?\nanswer: 2\n```\n"


def earn(walk):
    walk.view()
    assert walk.submit("2").lead == "Correct."


def points(store, folder):
    course, _ = locate(str(folder))
    store.adopt(course)
    return store.earned(course.key)


def test_a_course_with_an_id_keeps_its_progress_when_it_is_moved(write_lesson, open_walk, store, tmp_path):
    new_lesson(tmp_path / "course")
    earn(open_walk(write_lesson(SUM)))
    moved = (tmp_path / "course").rename(tmp_path / "elsewhere")
    assert points(store, moved) == {("lesson", "sum")}
    assert locate(str(moved))[0].title == "Course"


def test_two_courses_never_share_progress(write_lesson, open_walk, store, tmp_path):
    earn(open_walk(write_lesson(SUM)))
    assert points(store, shutil.copytree(tmp_path / "course", tmp_path / "copy")) == set()


@pytest.mark.parametrize(("body", "kept"), [(SUM, {("lesson", "sum")}), (SUM.replace("one?", "1?"), set())])
def test_a_folder_that_gains_an_id_keeps_its_progress_unless_it_is_another_course(
    write_lesson, open_walk, store, body, kept
):
    earn(open_walk(write_lesson(SUM)))
    folder = write_lesson(body).parent
    (folder / "course.txt").write_text("id: our-own-course\n")
    assert points(store, folder) == kept


def test_a_course_cannot_pass_for_the_built_in_one(write_lesson):
    folder = write_lesson(SUM).parent
    (folder / "course.txt").write_text("id: built-in\n")
    assert locate(str(folder))[0].key != locate(None)[0].key
    (folder / "course.txt").write_text("id: stats\n")
    with pytest.raises(TutorError, match="8 to 80"):
        locate(str(folder))


def test_an_edit_keeps_the_point_and_reopens_only_a_changed_question(write_lesson, open_walk, store):
    earn(open_walk(path := write_lesson(SUM, "1-lesson.md")))
    path.unlink()
    for body, is_open in ((SUM.replace("2\n", "2\nhints: Count.\n"), False), (SUM.replace("2", "3"), True)):
        walk = open_walk(path := write_lesson(f"## New\nText.\n## Sum\n{body}", "7-lesson.md"))
        walk.go_to(1)
        assert (walk.is_open, points(store, path.parent)) == (is_open, {("lesson", "sum")})


@pytest.mark.parametrize(("typed", "title"), [('"Yield: why"', "Yield: why"), ('"A" or "B"', '"A" or "B"')])
def test_quotes_around_a_whole_title_are_no_part_of_it(tmp_path, typed, title):
    (tmp_path / "course.txt").write_text(f"title: {typed}\n")
    (tmp_path / "one.md").write_text(f"---\ntitle: {typed}\n---\n{SUM}")
    course, _ = locate(str(tmp_path))
    assert (course.title, course.entry("one").front.title) == (title, title)
