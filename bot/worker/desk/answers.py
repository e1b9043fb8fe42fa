"""Reception saves a reply as an approved answer, lists the answers, and removes them."""

from itertools import pairwise

from adapters.readers.builtin.text.phones import mask_phones
from adapters.readers.builtin.text.tokens import chunks, language_of
from adapters.store.answers import SavedAnswer
from bot.worker.chat import Chat
from bot.worker.desk.asking import Asking, as_id
from bot.worker.posting import tell_reception
from bot.worker.tracing import trace
from domain.copying import replace
from domain.dialogue.events import Record
from domain.handoff import Reason
from domain.intent import Act, Topic
from domain.report.quotes import name_words, without_names
from domain.text import one_line, words

MOST = 200
LONGEST = 1500  # characters, so that reception is shown all of it in one message
_BUTTONS = 8
# A question about the sender's own affairs has no answer that suits everyone.
_PERSONAL = ("waiting", "asks_remaining", "deposit_paid", "wants_calendar", "person", "appointment")


def offer_to_save(chat: Chat, reply: str) -> None:
    cards = chat.runtime.cards
    if not chat.handoff or chat.handoff.reason is not Reason.QUESTION or cards.discreet:
        return
    if not 0 < len(reply.strip()) <= LONGEST or not (question := _general_question(chat)):
        return
    language = language_of(chunks(reply), chat.wording.language)[0]
    draft = chat.tx.answers.add(
        SavedAnswer(question, reply.strip(), language, chat.now, chat.conversation.id)
    )
    offer = cards.desk("answers.offer", id=chat.handoff.id, who=chat.who)
    chat.card(offer, [cards.action("answer_save", draft.id)])


def _general_question(chat: Chat) -> str:
    """The last one that was left with reception, less names and numbers. Empty if it is not fit to keep."""
    records = [
        each for each in chat.tx.audit.of([chat.conversation.id]) if each.type in ("message", "handoff")
    ]
    asked = [said for said, result in pairwise(records) if result.rule == Reason.QUESTION]
    # A tap passes on a question that was about the sender's own booking.
    if not asked or not (said := asked[-1].words) or asked[-1].rule == "button":
        return ""
    text, intent = said["text"], said["intent"]
    # Prices, durations and advice come from the treatment table alone.
    general = set(intent.get("topics", ())) <= {Topic.OTHER} and Act.MEDICAL not in intent.get("acts", ())
    if not general or intent.keys() & _PERSONAL:
        return ""
    names = name_words([intent.get("name", ""), *(person.name for person in chat.contact.people)])
    care = name_words(name for each in chat.runtime.schedule.table for name in (each.name, *each.other_names))
    return one_line(without_names(mask_phones(text), names, names, care), 300)


class AnswerDesk(Asking):
    ACTIONS = ("answer_save", "answer_approve", "answer_drop", "answer_remove")

    def tap(self, action: str, key: str, _: str) -> None:
        saved, cards = self._tx.answers.get(as_id(key)), self._runtime.cards
        if not saved or (saved.conversation is None) != (action == "answer_remove"):
            self.answer("done.stale")
        elif action == "answer_save":
            buttons = [cards.action(each, saved.id) for each in ("answer_approve", "answer_drop")]
            text, about = cards.desk("answers.check", it=saved), saved.conversation
            tell_reception(self._runtime, self._tx, text, buttons, about=about, reply_to=self._message.ref)
        elif action == "answer_approve":
            self._approve(saved)
        else:
            self._tx.answers.remove(saved)
            self._done("removed" if action == "answer_remove" else "dropped", saved)

    def command(self, number: str) -> None:
        """All of them in brief, or one in full."""
        cards, saved = self._runtime.cards, self._tx.answers.approved()
        if number:
            saved = [each for each in saved if each.id == as_id(number.lstrip("#n°"))]
            text = cards.desk("answers.one", it=saved[0]) if saved else cards.desk("answers.unknown")
        else:
            fixed = (each.fr or each.en for each in self._runtime.clinic.answers)
            lines = [cards.desk("answers.saved", it=each, text=one_line(each.text, 120)) for each in saved]
            lines += [cards.desk("answers.fixed", text=one_line(each, 120)) for each in fixed]
            text = cards.desk("answers.list" if lines else "answers.none", lines="\n".join(lines))
        self._say(text, *(cards.action("answer_remove", each.id, it=each) for each in saved[-_BUTTONS:]))

    def _approve(self, saved: SavedAnswer) -> None:
        others = self._tx.answers.approved()
        # Two answers to one question would silence each other, so the newer replaces the older.
        same = [each for each in others if words(each.question) == words(saved.question)]
        if len(others) - len(same) >= MOST:
            self.answer("answers.full", most=MOST)
            return
        for each in same:
            self._tx.answers.remove(each)
        self._tx.answers.save(replace(saved, conversation=None))
        self._done("approved", saved)

    def _done(self, outcome: str, saved: SavedAnswer) -> None:
        trace(self._tx, self._runtime.now(), Record("answer", outcome, {"id": saved.id, "by": self._author}))
        self.answer(f"answers.{outcome}", it=saved)
