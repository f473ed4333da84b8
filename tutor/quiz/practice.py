"""Practice on the learner's own file and model."""

import json
from itertools import count

from tutor.course.question import Question
from tutor.engine.model import Model
from tutor.errors import TutorError
from tutor.quiz.dealer import Dealer
from tutor.quiz.feedback import Feedback
from tutor.quiz.generated.maker import Made, Maker, entry_for
from tutor.quiz.records import Draw, Recorder
from tutor.quiz.rounds import Rounds
from tutor.quiz.steps import Step


class Practice(Rounds):
    """A round has one question of each sort that the model allows."""

    def __init__(self, model: Model, recorder: Recorder, seed: int | None = None) -> None:
        super().__init__(f"Practice on {entry_for(model).path.name}", recorder, seed)
        self._maker, self._serial = Maker(model, self._seed), count()
        if model.frame.outcome_range:
            self.next_round()
        if not self.steps:
            raise TutorError(
                f"no question can be made from {model}",
                "Practice needs an outcome that varies, and a predictor: mass ~ species.",
            )

    @property
    def goes_on(self) -> bool:
        return True

    def again(self) -> Feedback | None:
        if self.step is None:
            return self.next_round()
        sort = self.step.anchor
        made = self._maker.make(sort)
        assert made  # a sort that gave one question never runs out
        self.steps = [self._step(made) if step is self.step else step for step in self.steps]
        self._hints.pop(sort, None)
        self.go_to(self.position)
        return None

    def _closing(self) -> str:
        return "Press Enter for a new round."

    def _deal(self) -> list[Step]:
        return [self._step(made) for made in self._maker.one_of_each()]

    def _step(self, made: Made) -> Step:
        dealer = _Dealt(made, next(self._serial))
        question = made.question
        return Step(question.id, made.title, dealer, question=question, name=question.concept or "")


class _Dealt(Dealer):
    """In place of a drawn table, an attempt is stored with the question's source. The file is not copied."""

    def __init__(self, made: Made, serial: int) -> None:
        super().__init__(made.lesson, seed=0)
        self._draw = Draw(made.question.fingerprint, serial, json.dumps({"source": made.source}))

    def draws_of(self, question: Question) -> dict[str, Draw]:
        return {"question": self._draw}
