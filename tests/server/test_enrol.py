import csv
import json
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import asyncssh
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError
from tutor.server.enrol import enrol
from tutor.server.limits import MAX_ROSTER_ROWS
from tutor.server.passwords import matches
from tutor.server.roster import read_roster
from tutor.store.classroom import Classroom, is_valid_name

KEY = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode().strip()
AWKWARD = ["007", "NA", "12345", "zoë@uni.example", "Mary-Jo.K", "total"]


@pytest.fixture
def roster(tmp_path):
    def write(text, encoding="utf-8", name="list.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("user", "{}"),
        ("Stats 101, autumn\r\n\r\n User ", " {} \r\n"),
        ("Name;Username;", '"Smith; Jo";{};'),
        ("sep=;\r\nuser;mark", "{};1,5"),
        ("user\tkey", "{}"),
    ],
)
def test_names_are_read_as_typed_however_the_roster_was_saved(roster, header, row, encoding):
    path = roster("\r\n".join([header, *map(row.format, AWKWARD)]), encoding)
    assert [student.name for student in read_roster(path)] == AWKWARD


def test_a_workbooks_roster_is_on_the_sheet_that_has_the_column(tmp_path):
    book = openpyxl.Workbook()
    for row in (["week", "hours"], [1, 2], [2, 3]):
        book.active.append(row)
    sheet = book.create_sheet("Students")
    for row in (["Stats 101"], ["user", "key"], ["007"], [20240001, f"{KEY} ada@laptop"]):
        sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    found = [(student.name, student.key) for student in read_roster(tmp_path / "list.xlsx")]
    assert found == [("007", ""), ("20240001", KEY)]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        *(
            (name, "cannot be a user name")
            for name in ("../bob", "a/b", "..", "Ada King", "=1+1", "-x", "@x")
        ),
        ("x" * 65, "cannot be a user name"),
        ("1.23457E+11", "cut short"),
        ("ADA", "already on line 2"),
        (f",{KEY}", "no user name"),
        ("bob,ssh-ed25519 AAAA", "not an OpenSSH public key"),
        (f"bob,command=true {KEY}", "not an OpenSSH public key"),
        ("bob,-----BEGIN OPENSSH PRIVATE KEY-----", "private key"),
        ("Smith,,bob", "more cells"),
    ],
    ids=lambda text: text[:24],  # stops short of a generated key, so that every run names the cases alike
)
def test_a_bad_row_is_named_by_its_line_and_enrols_no_one(tmp_path, roster, row, complaint):
    with pytest.raises(TutorError, match=rf"list\.csv:3: .*{complaint}"):
        enrol(tmp_path / "class", roster(f"user,key\nada,\n{row}\n"))
    assert not (tmp_path / "class").exists()


def test_a_short_rsa_key_is_refused_and_other_kinds_are_taken(roster):
    def listing(kind, **size):
        key = asyncssh.generate_private_key(kind, **size).export_public_key().decode()
        return roster(f"user,key\nada,{key}")

    assert read_roster(listing("ecdsa-sha2-nistp256"))[0].key.startswith("ecdsa")
    assert read_roster(listing("ssh-rsa", key_size=2048))[0].key.startswith("ssh-rsa")
    with pytest.raises(TutorError, match="too short"):
        read_roster(listing("ssh-rsa", key_size=1024))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ada\nbob\n", 'no column "user"'),
        ("user\n", "no students"),
        ("user,username\na,b\n", "more than one column"),
        ("user\n" + "a\n" * (MAX_ROSTER_ROWS + 1), "rows"),
    ],
    ids=range(4),
)
def test_what_is_no_roster_is_refused(roster, text, complaint):
    with pytest.raises(TutorError, match=complaint):
        read_roster(roster(text))


@settings(derandomize=True)
@given(st.text("ab0é./\\ \n\0=+-@,\"'", max_size=4))
def test_a_valid_name_is_one_folder_and_one_harmless_cell(name):
    if is_valid_name(name):
        assert "/" not in name
        assert name[0] not in ".=+-@"
        assert next(csv.reader([name])) == [name]


def test_passwords_are_printed_once_for_those_with_no_key_and_stored_hashed(tmp_path, roster, run_tutor):
    folder, path = tmp_path / "class", roster(f"user,key\nada,{KEY}\nBob,\n007,\n")
    header, *rows = csv.reader(StringIO(run_tutor("enrol", folder, path).stdout))
    assert (header, [user for user, _ in rows]) == (["user", "password"], ["Bob", "007"])
    for user, password in rows:
        assert matches(password, Classroom.load(folder).student(user).password_hash)
        assert all(password.encode() not in content for content in files_in(folder).values())
    assert run_tutor("enrol", folder, path).stdout == "user,password\n"
    assert all(stat.S_IMODE(one.stat().st_mode) & 0o077 == 0 for one in (folder, *folder.rglob("*")))


def test_enrolling_again_adds_students_and_keys_and_takes_nothing_away(school, roster):
    before = Classroom.load(school.folder)
    done = enrol(school.folder, roster(f"user,key\nBOB,{KEY}\nada,\ndee,\n"))
    assert list(done.passwords) == ["dee"]
    assert done.after.student("ada") == before.student("ada")
    assert done.after.student("cy") == before.student("cy")
    bob = done.after.student("bob")
    assert (bob.name, bob.key, bob.password_hash) == ("bob", KEY, before.student("bob").password_hash)
    assert done.after.course_folder == school.course


def test_a_removed_student_comes_back_only_by_a_roster_and_with_a_new_password(school):
    enrol(school.folder, remove=["bob"])
    with pytest.raises(TutorError, match="not enrolled"):
        enrol(school.folder, reset=["bob"])
    done = enrol(school.folder, school.root / "roster.csv")
    assert "now back: bob" in done.summary
    assert not matches(school.passwords["bob"], done.after.student("bob").password_hash)


def test_a_misspelt_name_changes_nothing(school):
    before = files_in(school.folder)
    with pytest.raises(TutorError, match='Did you mean "bob"'):
        enrol(school.folder, reset=["cy"], remove=["bobb"])
    assert files_in(school.folder) == before


def test_enrolments_at_the_same_moment_lose_no_one(school, roster):
    rosters = [roster(f"user\ns{number}\n", name=f"{number}.csv") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda path: enrol(school.folder, path), rosters))
    assert len(Classroom.load(school.folder).enrolled) == 3 + 8


@pytest.mark.parametrize("command", [("enrol", "--reset", "bob"), ("serve", "--port", "0"), ("report",)])
def test_a_newer_class_is_refused_untouched(school, run_tutor, command):
    (school.folder / "class.json").write_text(json.dumps({"format": 2, "pupils": []}))
    before = files_in(school.folder)
    done = run_tutor(command[0], school.folder, *command[1:])
    assert (done.returncode, "Upgrade" in done.stderr) == (1, True)
    assert files_in(school.folder) == before


@pytest.mark.parametrize(
    "content", ["", "[]", '{"format": 1}', '{"format": 1, "course": "", "students": [{"name": "../x"}]}']
)
def test_a_damaged_register_is_said_to_be(school, content):
    (school.folder / "class.json").write_text(content)
    with pytest.raises(TutorError, match="damaged"):
        Classroom.load(school.folder)


def test_a_class_is_made_only_from_a_roster_and_in_a_folder(tmp_path, roster):
    with pytest.raises(TutorError, match="no class here"):
        enrol(tmp_path / "typo", reset=["ada"])
    assert not (tmp_path / "typo").exists()
    path = roster("user\nada\n")
    with pytest.raises(TutorError, match="cannot be kept here"):
        enrol(path, path)


def test_without_asyncssh_the_remedy_installs_from_the_checkout(school):
    program = "import sys; sys.modules['asyncssh'] = None; from tutor.cli import main; main()"
    command = [sys.executable, "-c", program, "serve", school.folder, "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, 'pip install ".[serve]"' in done.stderr) == (1, True)
