LESSON = """
```data factory
shift, units
day, 18
day, 26
night, 29
```
```question
id: several
ask: Which hold?
select: several
choices:
  - text: First
    when: True
  - text: Second
  - text: Third
    when: True
```
```question
id: table
ask: Fill it in.
fill: coefficients(fit("units ~ shift", factory))
```
"""


async def test_arrows_and_space_tick_choices_which_stay_to_be_mended(write_lesson, at_home, store):
    async with at_home(write_lesson(LESSON)) as learner:
        screen = await learner.press("enter", "down", "space", "down", "space")
        assert "  [x] a) First" in screen and "▶ [x] b) Second" in screen and "[ ] c) Third" in screen
        assert "Not yet" in await learner.press("enter")
        assert "Correct" in await learner.press("space", "down", "space", "enter")
    assert [attempt.reply for attempt in store.attempts()] == ["a b", "a c"]


async def test_typed_letters_are_ticked_too(write_lesson, at_home):
    async with at_home(write_lesson(LESSON)) as learner:
        screen = await learner.press("enter", "down", *"a and c")
        assert "[x] a)" in screen and "[ ] b)" in screen and "[x] c)" in screen


async def test_right_cells_stay_on_screen_and_wrong_ones_are_marked(write_lesson, at_home):
    async with at_home(write_lesson(LESSON)) as learner:
        assert "22" not in await learner.press("enter", "f6")
        assert "22" in await learner.reply("22")
        assert "✗ 5" in await learner.reply("5")
        screen = await learner.reply("7")
        assert "Correct" in screen and "✗" not in screen
