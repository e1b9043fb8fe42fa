"""Days that a word in the header closes, such as "Férié" over the date, though their cells look open."""

from adapters.sheets.grid.dates import says_closed
from adapters.sheets.grid.labels import Labels
from domain.clinic import NO_FILL

_NEAR = 3  # rows
_MOST_WORDS = 3


def closed_columns(labels: Labels) -> dict[int, str]:
    """Each with the word that closes it. A legend has the same words, but among swatches and other words."""
    closed: dict[int, str] = {}
    for row, texts in labels.texts.items():
        said = {c: text for c, text in texts.items() if c > labels.axis.column and c not in labels.dates[row]}
        if labels.axis.top - row <= _NEAR and all(map(_is_closure, said.values())):
            closed |= {column: text for column, text in said.items() if _stands_alone(labels, row, column)}
    return closed


def _is_closure(text: str) -> bool:
    return says_closed(text) and len(text.split()) <= _MOST_WORDS and not {"=", ":"} & set(text)


def _stands_alone(labels: Labels, row: int, column: int) -> bool:
    beside = (labels.view.shown(row, column + side) for side in (-1, 1))
    if any(cell.fill != NO_FILL and not cell.text for cell in beside):
        return False
    touches_date = any(column in labels.dates.get(row + side, ()) for side in (-1, 1))
    above = column in labels.texts.get(row - 1, ()) and column not in labels.dates[row - 1]
    return column - 1 in labels.dates[row] or (touches_date and not above)
