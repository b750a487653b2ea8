"""The whole page: how to play, the boards, the pieces and the cards."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from cattrs import structure

from .. import web
from ..base.values import View
from ..presentation.faces import Face
from ..presentation.guide import Chapter, rulebook_of
from ..presentation.lines import plain
from ..presentation.phrasebook import Phrasebook
from ..presentation.recipes import Step
from ..web.scene import Scene
from . import cards
from .boards import Drawing
from .markup import el
from .pieces import Pieces
from .plans import Board

_LARGEST_PIECE = 22
_OF_A_SQUARE = 0.85


def page(phrasebook: Phrasebook, starts: Sequence[View]) -> str:
    """`starts` are a few games as they begin. What all of them have on the boards is drawn."""
    return f"<!doctype html>\n{tostring(_Kit(phrasebook, starts).html(), 'unicode', 'html')}\n"


class _Kit:
    def __init__(self, phrasebook: Phrasebook, starts: Sequence[View]) -> None:
        scene = Scene(phrasebook, starts[0])
        pieces = Pieces(phrasebook, scene)
        boards = structure(scene.boards.drawn, list[Board])
        self._phrasebook = phrasebook
        self._cards = [it for it in scene.faces.values() if it.copies and not it.piece]
        self._pieces = pieces.needed(starts[0])
        self._drawings = [Drawing(it, f"board-{number}") for number, it in enumerate(boards)]
        first, *others = map(pieces.standing, starts)
        self._standing = {
            square: faces
            for square, faces in first.items()
            if all(other.get(square) == faces for other in others)
        }

    def _say(self, key: str, **holes: str | int) -> str:
        return plain(self._phrasebook.phrase(key, **holes))

    def html(self) -> Element:
        own = files(__package__)
        style, script = el("style"), el("script")
        sheets = files(web) / "static" / "faces.css", own / "kit.css"
        style.text = "".join(it.read_text("utf-8") for it in sheets)
        script.text = (own / "fit.js").read_text("utf-8")
        digest = b64encode(sha256(script.text.encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
        head = el(
            "head",
            el("meta", charset="utf-8"),
            el("meta", http_equiv="Content-Security-Policy", content=policy),
            el("title", self._phrasebook.rules.title),
            style,
        )
        body = el(
            "body",
            el("p.advice", self._say("print_advice")),
            el("svg.definitions", el("defs", (it.definition() for it in self._drawings))),
            self._guide(),
            self._table(),
            cards.sheets(self._cards),
            script,
        )
        return el("html", head, body, lang=self._phrasebook.language)

    def _guide(self) -> Element:
        phrasebook = self._phrasebook
        players = self._say("print_players", count=len(phrasebook.players))
        drawn = (it.diagram(self._standing) for it in self._drawings)
        diagrams = [it for it in drawn if it is not None]
        chapters = [_chapter(it) for it in rulebook_of(phrasebook)]
        if diagrams:
            chapters.append(el("div.chapter.whole", el("h2", self._say("print_start")), diagrams))
        return el(
            "section.guide",
            el("h1", phrasebook.rules.title),
            el("p.players", f"{self._say('web_help')} · {players}"),
            el("div.chapters", chapters, self._contents()),
        )

    def _contents(self) -> Iterator[Element]:
        def chapter(key: str, faces: Sequence[Face], listed: Element) -> Element:
            heading = f"{self._say(key)}: {sum(it.copies for it in faces)}"
            return el("div.chapter", el("h2", heading), listed)

        if self._cards:
            names = " · ".join(f"{it.title}\u00a0×{it.copies}" for it in self._cards)
            yield chapter("web_cards", self._cards, el("p.contents", names))
        if self._pieces:
            yield chapter("web_pieces", self._pieces, el("ul.key", map(_explained, self._pieces)))

    def _table(self) -> Iterator[Element]:
        """Small boards and the pieces share a sheet."""
        things = [*self._boards()]
        if self._pieces:
            size = min([_LARGEST_PIECE, *(_OF_A_SQUARE * it.cell for it in self._drawings)])
            discs = (cards.drawn(it) for it in self._pieces for _ in range(it.copies))
            things.append(el("div.pieces", discs, style=f"--piece: {size:.1f}mm"))
        if things:
            yield el("section.table", things)

    def _boards(self) -> Iterator[Element]:
        for drawing in self._drawings:
            board, parts = drawing.board, drawing.parts()
            owner = "" if board.owner is None else plain(self._phrasebook.player(board.owner))
            label = board.label if len(self._drawings) > 1 else ""
            for row, column, part in parts:
                where = self._say("print_part", row=row, column=column) * (len(parts) > 1)
                words = filter(None, [self._phrasebook.rules.title, label, owner, where])
                yield el(
                    "figure" + ".tile" * (len(parts) > 1), el("figcaption", " · ".join(words)), part
                )


def _explained(piece: Face) -> Element:
    """A piece, and what it has no room for."""
    about = filter(None, [f" ×{piece.copies}", *piece.facts, piece.help, *piece.notes])
    sample = el(f"i.sample.ink-{piece.colour}", piece.art)
    return el("li", sample, el("b", piece.title), " · ".join(about))


def _chapter(chapter: Chapter) -> Element:
    return el("div.chapter", el("h2", chapter.heading), _steps(chapter.steps))


def _steps(steps: Sequence[Step]) -> Element:
    return el("ul", (el("li", it.text, [_steps(it.steps)] if it.steps else []) for it in steps))
