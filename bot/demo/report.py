"""The manager's report on the rehearsal so far, as `creneau report --html` draws it."""

from datetime import date

from adapters.store.history import reading
from bot.demo.stage import Stage
from bot.pages import templates
from bot.report.layout import Layout
from bot.report.words import Words
from domain.clinic import Language
from domain.report.figures import report_on
from domain.report.period import Period


def report_page(stage: Stage, first: date, language: Language) -> str:
    stage.speak(language)
    clinic, schedule, now = stage.runtime.clinic, stage.runtime.schedule, stage.runtime.now()
    period, say = Period(first, now.date()), Words(clinic, schedule.table)
    with reading(stage.runtime.store.engine) as history:
        records, kept = history.around(period)
    layout = Layout(report_on(period, records, kept, clinic, schedule, now), say, clinic.policy)
    page = templates("bot.report").get_template("page.html")
    return page.render(layout=layout, say=say, clinic=clinic.identity.name)
