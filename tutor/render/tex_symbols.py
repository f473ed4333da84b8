"""The TeX commands that stand for a single symbol."""

from enum import Enum, auto

from tutor.values import frozen


class Role(Enum):
    """What a symbol does in a formula, which decides the space around it."""

    ORDINARY = auto()
    WORD = auto()
    VALUE = auto()
    FUNCTION = auto()
    SUMMATION = auto()
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMA = auto()
    SPACE = auto()


@frozen
class Symbol:
    text: str
    role: Role = Role.ORDINARY


_NAMED = {
    Role.ORDINARY: """alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ vartheta θ
        iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ
        omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
        infty ∞ partial ∂ nabla ∇ ell ℓ prime ′ top T intercal T forall ∀ exists ∃ emptyset ∅ checkmark ✓
        dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ vert | Vert ‖ | ‖ % % $ $ & & # # _ _""",
    Role.SUMMATION: "sum ∑ prod ∏ int ∫",
    Role.OPERATOR: "times × cdot · div ÷ pm ± mp ∓ ast * star * circ ∘ otimes ⊗ cup ∪ cap ∩",
    Role.RELATION: """approx ≈ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ lt < gt > ll ≪ gg ≫ equiv ≡ sim ~ simeq ≃
        propto ∝ in ∈ notin ∉ subset ⊂ subseteq ⊆ perp ⊥ mid | to → rightarrow → longrightarrow →
        leftarrow ← leftrightarrow ↔ mapsto ↦ Rightarrow ⇒ Longrightarrow ⇒ implies ⇒ Leftarrow ⇐
        Leftrightarrow ⇔ Longleftrightarrow ⇔ iff ⇔ coloneqq :=""",
    Role.OPEN: "{ { lbrace { langle ⟨ lvert | lVert ‖ lfloor ⌊ lceil ⌈",
    Role.CLOSE: "} } rbrace } rangle ⟩ rvert | rVert ‖ rfloor ⌋ rceil ⌉",
}
_FUNCTIONS = ("log", "ln", "exp", "min", "max", "arg", "det", "dim", "lim", "Pr", "sin", "cos", "tan")
_SPACES = {",": 1, ":": 1, ";": 1, " ": 1, "\n": 1, "quad": 3, "qquad": 6}
_TYPED = {
    Role.OPERATOR: "+−*×·±÷",
    Role.RELATION: "=<>≤≥≠≈→",
    Role.OPEN: "([",
    Role.CLOSE: ")]",
    Role.COMMA: ",;",
}

COMMANDS = {
    name: Symbol(text, role)
    for role, pairs in _NAMED.items()
    for name, text in zip(pairs.split()[::2], pairs.split()[1::2], strict=True)
}
COMMANDS |= {name: Symbol(name, Role.FUNCTION) for name in _FUNCTIONS}
COMMANDS |= {name: Symbol(" " * width, Role.SPACE) for name, width in _SPACES.items()}

CHARACTERS = {text: Symbol(text, role) for role, texts in _TYPED.items() for text in texts}
CHARACTERS |= {"-": CHARACTERS["−"], "'": Symbol("′"), "’": Symbol("′"), "~": COMMANDS[","]}
CHARACTERS[":="] = COMMANDS["coloneqq"]

# Sizes and spacing that a grid of characters cannot show.
IGNORED = {"!", "displaystyle", "textstyle", "limits", "nolimits", "nonumber", "notag", "middle", "hline"}
IGNORED |= {size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")}
