"""What the same words mean, given the open question and the people on the contact."""

from domain.copying import replace
from domain.dialogue.interpret import care, held, people, questions, times
from domain.dialogue.interpret.courses import first_session, new_start, of_the_course
from domain.dialogue.interpret.message import Message


def in_context(message: Message) -> Message:
    for rule in (
        first_session,
        new_start,
        care.rehabilitation,
        times.a_rank,
        times.an_hour,
        times.an_offered_time,
        times.the_middle_one,
        times.the_one_offered,
        care.the_same_again,
        care.the_other_one,
        held.insists_and_waits,
        times.any_day,
        times.the_day_in_view,
        times.the_day_waited_for,
        held.by_how_much,
        care.advised_by,
        held.counted_from_it,
        held.sooner,
        held.a_day_held,
        held.a_day_away,
        held.its_new_hour,
        held.could_it_be,
        held.with_another,
        held.one_day_kept,
        held.only_waiting,
        held.only_kept,
        held.not_booked_yet,
        of_the_course,
        questions.same_question,
        people.together,
        people.whose_turn,
        people.the_same_practitioner,
        people.one_more_practitioner,
        times.its_own_day,
        times.keeps_its_hour,
        people.a_spelling,
        care.only_a_prescription,
        people.someone_known,
        questions.payment,
        questions.leaves_the_list,
        questions.further_answers,
        questions.question_or_not,
        times.the_subjects_own_time,
        questions.calendar_is_no_question,
    ):
        if (intent := rule(message)) is not message.intent:
            message = replace(message, intent=intent)
    return message
