"""A screen's charts and passages, of which one chart can be enlarged."""

from textual import on
from textual.containers import Container

from lexcli.tui.widgets.charts import ChartView


class Box(Container):
    """It has no border, so Textual need not paint it line by line."""

    BLANK = True


class Panels(Box):
    zoomed: ChartView | None = None

    def zoom(self, view: ChartView | None) -> None:
        self.zoomed = view
        self.set_class(view is not None, "-zoomed")
        for panel in self.children:
            panel.set_class(view is not None and panel is not view, "-aside")

    def zoom_next(self) -> None:
        views = [None, *(view for view in self.query(ChartView) if view.drawing)]
        place = views.index(self.zoomed) if self.zoomed in views else 0
        self.zoom(views[(place + 1) % len(views)])

    @on(ChartView.Zoomed)
    def _double_clicked(self, event: ChartView.Zoomed) -> None:
        self.zoom(None if self.zoomed else event.view)
