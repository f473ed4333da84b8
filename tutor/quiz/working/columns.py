"""Working for the design: its codes, and counts of its columns."""

import math
from dataclasses import replace

from tutor.engine import readings
from tutor.engine.codings import SCHEMES
from tutor.engine.design import Block, Part
from tutor.engine.model import Model
from tutor.engine.variables import Factor
from tutor.quiz.working.dispatch import step_for
from tutor.quiz.working.ideas import idea_of_code
from tutor.quiz.working.screen import Screen
from tutor.quiz.working.step import MOST_TERMS, Step, as_fraction, datum, summed


@step_for.register
def _code(reading: readings.Code, screen: Screen) -> Step:
    model, block = reading.model, reading.model.design.block_of(reading.column)
    idea = idea_of_code(model, reading.column)
    points = model.point(reading.at, block.variables)
    choice = list(block.choices())[reading.column - block.columns.start]
    codes = [
        _own_code(model, part, index, points[part.variable][0])
        for part, index in zip(block.parts, choice, strict=True)
    ]
    if len(codes) > 1:
        return Step(reading.name, reading.value, " × ".join(["{}"] * len(codes)), tuple(codes), idea)
    return replace(codes[0] if codes else datum(1), name=reading.name, idea=idea)


def _own_code(model: Model, part: Part, index: int, at: float) -> Step:
    factor = part.variable
    if not isinstance(factor, Factor):
        return datum(at, f"the value of {factor.name}")
    level, coding = int(at), model.design.codings.get(factor)
    code = datum(part.codes[level, index], f"the code in {part.names[index]}")
    if coding is None or part.is_in_full:
        return replace(code, detail=f"This column belongs to {factor.labels[index if coding else 1]}.")
    if coding.base is None:
        return replace(code, detail=f"The levels run from {factor.labels[0]} to {factor.labels[-1]}.")
    own, role = factor.levels.index(coding.labels[index]), SCHEMES[coding.name].role
    detail = f"This column belongs to {factor.labels[own]}, and the {role} is {factor.labels[coding.base]}."
    if coding.name == "Weighted" and level == coding.base:
        sizes = tuple(datum(factor.sizes[one], f"the size of {factor.labels[one]}") for one in (own, level))
        return replace(code, formula="-{} / {}", parts=sizes, detail=detail)
    fraction = as_fraction(code.value)
    return replace(
        code, detail=detail, facts=(f"As a fraction, the code is {fraction}.",) if fraction else ()
    )


@step_for.register
def _columns(reading: readings.ColumnCount, screen: Screen) -> Step:
    design = reading.model.design
    idea = "Beside an intercept, a factor has one column fewer than it has levels."
    if any(part.is_in_full for block in design.blocks for part in block.parts):
        idea = "A factor leaves a level out if other columns stand in for it. Here, some factor keeps all."
    if any(len(block.parts) > 1 for block in design.blocks):
        idea += " A product term multiplies its parts' counts."
    if reading.term or len(design.blocks) == 1:
        block = design.find_block(reading.term) if reading.term else design.blocks[0]
        return replace(_columns_of(block), name=reading.name, idea=idea)
    if len(design.blocks) > MOST_TERMS:
        return replace(datum(reading.value, reading.name), idea=idea)
    return summed(reading.name, reading.value, "{}", zip(map(_columns_of, design.blocks))).saying(idea)


def _columns_of(block: Block) -> Step:
    terms, parts = [], []
    for variable, names, _, _ in block.parts:
        if isinstance(variable, Factor) and not variable.is_dummy:
            fewer = len(variable.levels) - len(names)
            terms.append(f"({{}} - {fewer})" if fewer > 0 else "{}")
            parts.append(datum(len(names) + max(fewer, 0), f"the number of levels of {variable.name}"))
    formula = terms[0].strip("()") if len(terms) == 1 else " × ".join(terms)
    name = f"the columns for {block.name}" if block.parts else "the intercept's column"
    return Step(
        name, math.prod(len(part.names) for part in block.parts), formula, tuple(parts), is_exact=True
    )


@step_for.register
def _rank(reading: readings.Rank, screen: Screen) -> Step:
    model = reading.model
    columns = datum(len(model.names), "the number of columns")
    if reading is not screen.asked and model.rank == len(model.names):
        return columns
    lost = "that earlier ones make" + (", or that a constraint settles" if model.constraints else "")
    parts = (columns, datum(len(model.names) - model.rank, f"the number {lost}"))
    idea = "A column counts only if the columns before it cannot make it."
    return Step(reading.name, reading.value, "{} - {}", parts, idea, is_exact=True)


@step_for.register
def _df(reading: readings.ResidualDf, screen: Screen) -> Step:
    model = reading.model
    parts = (datum(model.n, "the number of rows"), step_for(readings.Rank(model), screen))
    idea = "Each row brings a degree of freedom. Each independent column, even the intercept, spends one."
    return Step(reading.name, reading.value, "{} - {}", parts, idea, is_exact=True)
