"""A screen's charts and passages, of which one chart can be enlarged."""

from textual import events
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

    def on_click(self, click: events.Click) -> None:
        view, _ = self.screen.get_widget_at(*click.screen_offset)
        if click.chain == 2 and isinstance(view, ChartView):
            self.zoom(None if self.zoomed else view)
