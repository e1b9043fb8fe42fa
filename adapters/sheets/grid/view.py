"""A tab seen with time running down, so that one method reads times down and times across."""

from dataclasses import dataclass

from adapters.sheets.plain import Border, Plain, Spot, Tab
from domain.schedule import Area, Place


@dataclass(frozen=True)
class View:
    tab: Tab
    turned: bool

    def spot(self, row: int, column: int) -> Spot:
        """From the view to the tab, or back."""
        return (column, row) if self.turned else (row, column)

    def place(self, row: int, column: int) -> Place:
        return Place(self.tab.title, *self.spot(row, column))

    def shown(self, row: int, column: int) -> Plain:
        return self.tab.shown(*self.spot(row, column))

    def border(self, row: int, column: int) -> Border:
        border = self.tab.at(*self.spot(row, column)).border
        return Border(border.left, border.top, border.right, border.bottom) if self.turned else border

    def area(self, row: int, column: int) -> Area:
        """The cell's merge, or the cell alone."""
        merge = self.tab.merged.get(self.spot(row, column))
        if merge is None:
            return Area(row, column, row, column)
        return Area(*self.spot(merge.top, merge.left), *self.spot(merge.bottom, merge.right))

    @property
    def width(self) -> int:
        return self.spot(*self.tab.size)[1]
