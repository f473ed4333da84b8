import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.render.ascii import to_ascii
from tutor.render.tex_symbols import COMMANDS


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("β₀ and Σ", "beta0 and Sigma"),
        ("ȳ₁ − x̄", "ybar1 - xbar"),
        ("β̂₁, ŷᵢ", "betahat1, yhat_i"),
        ("(X′X)⁻¹, R²", "(X'X)^-1, R^2"),
        ("xᵢⱼ", "x_(ij)"),
        ("a ≠ b ≤ c", "a != b <= c"),
        ("São Paulo, crêpe, Île, Māori", "Sao Paulo, crepe, Ile, Maori"),
        ("½", "1/2"),
        ("猫", "?"),
    ],
)
def test_notation_is_spelt_out_and_accents_are_dropped(text, spelt):
    assert to_ascii(text) == spelt


def test_drawings_keep_their_shape():
    drawing = "".join(map(chr, range(0x2500, 0x2580))) + "█▌●○◆▶◀▲✓✗·"
    assert len(to_ascii(drawing)) == len(drawing)
    assert "?" not in to_ascii(drawing)


def test_every_tex_symbol_has_a_spelling():
    assert [name for name, symbol in COMMANDS.items() if "?" in to_ascii(symbol.text)] == []


@settings(derandomize=True)
@given(st.text())
def test_any_text_becomes_ascii(text):
    assert to_ascii(text).isascii()
