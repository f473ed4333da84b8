import json


def verdicts(output):
    return [
        line.partition(":")[0] for line in output.splitlines() if line.startswith(("Same fit", "New fit"))
    ]


def test_each_formula_or_move_says_whether_the_fit_moved(run_tutor):
    lines = "baseline Gentoo\ncoding species Sum\nplot\nadd sex\nintercept off\nmass ~ island\nundo\n"
    done = run_tutor("lab", "penguins", "mass ~ species", "--plain", typed=lines)
    assert verdicts(done.stdout) == ["Same fit", "Same fit", "New fit", "Same fit", "New fit", "New fit"]
    assert done.returncode == 0 and "5092.44" in done.stdout and "Plot of mass" in done.stdout


def test_a_bad_line_prints_its_error_and_the_lab_goes_on(run_tutor):
    done = run_tutor("lab", "legs", "legs ~ species", typed="legs ~ specis\nfwl nothing\nbaseline human\n")
    assert "^^^^^^" in done.stderr and "nothing" in done.stderr
    assert done.returncode == 0 and verdicts(done.stdout) == ["Same fit"]


def test_every_view_and_game_prints(run_tutor):
    views = "coefficients plot design codes algebra cells fwl data r python stata help".replace(" ", "\n")
    games = "play squares\nsolve\nplay slide\nmore\nplay grow\nmore\nplay shuffle\nsolve"
    done = run_tutor(
        "lab", "penguins", "mass ~ species + sex", typed=f"{views}\n{games}\n", env={"LANG": "C"}
    )
    assert not done.stderr and done.stdout.isascii()
    for text in ("X'X", "lm(", "statsmodels", "regress", "Nothing beats", "sample mean", "1,000 shuffles"):
        assert text in done.stdout


def test_with_no_file_it_offers_data_then_an_outcome_then_predictors(run_tutor):
    done = run_tutor("lab", typed="/etc/passwd\npenguins\nflipper\nsex, 1\n")
    assert "not among the data sets" in done.stderr
    assert "flipper ~ sex + species" in done.stdout


def test_with_no_formula_the_first_line_may_be_one(run_tutor, tmp_path):
    (path := tmp_path / "d.csv").write_text("g,y\na,1\na,-99\nb,4\n")
    done = run_tutor("lab", path, "--missing", "-99", typed="y ~ g\n")
    assert "2 rows (1 dropped)" in done.stdout and verdicts(done.stdout) == ["New fit"]


def test_a_bad_file_or_formula_is_an_error(run_tutor):
    assert run_tutor("lab", "nowhere.csv").returncode == run_tutor("lab", "legs", "legs ~ x").returncode == 1


def test_the_lab_at_a_question_returns_to_it_and_counts_as_a_hint(run_tutor, example):
    done = run_tutor("learn", example, typed="lab\nbaseline\nback\nhint\nb\nlab\nback\nhint\n")
    assert "score ~ C(group" in done.stdout and "units ~ shift" in done.stdout
    assert done.stdout.count("What did the swap leave unchanged?") == 2 and "Hint 1 of" in done.stdout
    (attempt,) = json.loads(run_tutor("progress", "--json").stdout)["attempts"]
    assert attempt["verdict"] == "correct" and attempt["hints"] >= 1


def test_home_offers_the_data_of_its_own_course_and_no_link_out_of_it(run_tutor, write_lesson, tmp_path):
    folder = write_lesson("## A page\n\nText.").parent
    (folder / "data").mkdir()
    (folder / "data" / "ours.csv").write_text("g,y\na,1\nb,4\n")
    (tmp_path / "secret.csv").write_text("g,y\na,1\nb,4\n")
    (folder / "data" / "link.csv").symlink_to(tmp_path / "secret.csv")
    done = run_tutor("learn", folder, typed="lab\nours.csv\n\n\nback\n")
    assert "y ~ g" in done.stdout and "link.csv" not in done.stdout


def test_a_messy_file_shows_its_typo_and_opens_without_a_formula(run_tutor, tmp_path):
    rows = [f"id{n},{n if n != 3 else 'n/a?'},{['Male', 'male', 'Female'][n % 3]},{n * n}" for n in range(9)]
    (path := tmp_path / "staff.csv").write_text("\n".join(["id,hours,sex,pay", *rows]))
    done = run_tutor("lab", str(path), typed="\n\n")
    assert 'hours: line 5: "n/a?"' in done.stdout.partition("What should predict")[0]
    assert "pay ~ lower(sex)" in done.stdout and not done.stderr
