"""What a phrase can signal. Each language lists its phrases for these under `[cues]`."""

from enum import StrEnum, auto


class Cue(StrEnum):
    # Requests
    BOOK = auto()
    WANT = auto()  # desire or availability: a booking only if nothing else explains it
    VISIT = auto()  # any word for an appointment
    HELD = auto()  # an appointment that exists
    ANOTHER = auto()  # one more, besides that
    ADDS = auto()
    SEVERAL = auto()  # of the appointments held
    MOVE = auto()
    MOVES_IT = auto()  # the appointment is a pronoun, so a time after it is the new one
    GOES = auto()  # moves it only with "de … à"
    POSTPONE = auto()
    ADVANCE = auto()
    RATHER = auto()
    CANCEL = auto()
    ABSENT = auto()  # cannot come: a move if another time follows, or else a cancellation
    COMING = auto()
    KEEP = auto()
    UNDECIDED = auto()
    SUPPOSES = auto()
    LIST = auto()
    LATE = auto()
    HUMAN = auto()
    OTHER_PERSON = auto()
    STOP = auto()
    SERIES = auto()
    SAME_AS_LAST = auto()
    CORRECTS = auto()  # what was arranged a moment ago
    MISTAKE = auto()

    # For whom, and with whom
    KIN = auto()
    DAUGHTER = auto()
    SON = auto()
    CHILD = auto()
    MOTHER = auto()
    FATHER = auto()
    PARTNER = auto()
    MYSELF = auto()
    CALLED = auto()  # brings in another person's name
    IN_THE_NAME_OF = auto()
    SPELT = auto()  # after a name: "sans H"
    SAID_BEFORE = auto()
    SIGNED = auto()
    WHO_IS = auto()  # between a relative and their name
    WHOSE = auto()  # may do so: "un rendez-vous pour"
    OWNS = auto()  # "Léa's appointment"
    TITLE = auto()
    THE_DOCTOR = auto()
    WITH_WHOM = auto()
    NOT_WITH = auto()
    ONLY = auto()
    ANYONE = auto()
    DESCRIBED = auto()  # a practitioner, by what no table says: "avec une femme"
    THE_SAME_ONE = auto()
    ANOTHER_ONE = auto()
    NAMED_IN_PASSING = auto()  # a practitioner who is greeted or quoted

    # Courses of sessions
    SESSIONS = auto()
    ABOUT_TEN = auto()
    ABOUT_TWELVE = auto()
    ABOUT_FIFTEEN = auto()
    ABOUT_TWENTY = auto()
    PER_WEEK = auto()
    TWICE = auto()
    EVERY = auto()
    DAILY = auto()
    FORTNIGHTLY = auto()
    MONTHLY = auto()
    NTH_SESSION = auto()
    NTH_LINE = auto()
    NEXT_SESSION = auto()
    COUNT = auto()
    ALL_REMAINING = auto()
    THAT_MANY = auto()  # a count with no noun: "il en faut 8"
    ONLY_THAT_MANY = auto()
    NOT_THAT_MANY = auto()
    ONLY_ONE = auto()
    MORE = auto()
    LASTS = auto()  # "pendant trois semaines"
    EACH_WEEKDAY = auto()
    ALL_BUT = auto()  # the first few
    LAST_FEW = auto()
    PRESCRIBED = auto()
    STILL_DUE = auto()  # "il me reste 4 séances", which may only be news
    BOOKS_THEM = auto()
    IN_ALL = auto()  # a count that is plainly one of sessions: "j'en ai cinq à faire"
    ALL_AT_ONCE = auto()  # "réserver les 4"

    # One appointment beside another
    ONE_MORE = auto()  # and no change to the first
    IN_ITS_PLACE = auto()
    FIRST_STAYS = auto()
    STAYS = auto()  # a treatment that is not to be touched
    AND_ANOTHER = auto()
    SAME_TIME = auto()
    RIGHT_AFTER = auto()
    THE_OTHER = auto()
    THOSE = auto()

    # Errands
    ASKS_REMAINING = auto()
    WAITS = auto()  # for a slot to come free
    SEES_LIST = auto()
    LEAVES_LIST = auto()
    DEPOSIT_PAID = auto()
    CALENDAR = auto()

    # Questions
    ASKS = auto()
    INQUIRES = auto()  # only wants to know
    PRICE = auto()
    DURATION = auto()
    PREPARATION = auto()
    DEPOSIT = auto()
    ADDRESS = auto()
    HOURS = auto()
    PHONE = auto()
    TREATMENTS = auto()
    PRACTITIONER = auto()
    ARRIVAL = auto()
    LANGUAGE = auto()
    CLINIC = auto()
    WHAT_FOR = auto()  # why a question is asked
    PRACTICAL = auto()  # parking, payment, insurance: for the clinic's own answers

    # Answers
    YES = auto()
    FINE = auto()  # a yes only in answer to a question
    COMMITS = auto()
    TAKES = auto()  # brings in the offer chosen
    CONCEDES = auto()  # "mais bon, ça ira": what came before objects to nothing
    NO = auto()
    HEDGE = auto()
    PERHAPS = auto()  # a hedge that patterns step over
    FAREWELL = auto()
    BARE_OK = auto()  # may only mean "I have read it"
    NEGATION = auto()
    FILLER = auto()
    GIVES_UP = auto()
    SATISFIED = auto()  # "rien d'autre, merci"
    GREETING = auto()
    THANKS = auto()
    WAIT = auto()
    EARLIER = auto()
    LATER = auto()
    OTHER_DAY = auto()
    OTHERS = auto()
    PICK = auto()
    PICK_LAST = auto()
    NAME = auto()
    NAME_TRAIL = auto()  # "à l'appareil"
    NAME_LEAD = auto()  # comes before a name only when one was asked for
    PUT_DOWN = auto()  # "mettez", likewise
    NO_NAME = auto()  # answers that question without one

    # What a time or a treatment is doing in its sentence
    BREAK = auto()
    SUBJECT = auto()  # starts a new statement where dictation left out the comma
    EXCEPT = auto()
    UNABLE = auto()
    BUSY = auto()
    SUITS = auto()
    INSTEAD_OF = auto()
    THAN = auto()
    ONTO = auto()
    OF = auto()
    SOURCE = auto()  # of these, the words that can only bring in the old time
    EVENT = auto()
    ASIDE = auto()
    PAST = auto()
    AHEAD_OF_IT = auto()
    AFTER_IT = auto()
    MARGIN = auto()  # how long before or after: "dix jours"
    BEFORE_ERRAND = auto()  # brings in something whose hour is the limit
    AFTER_ERRAND = auto()
    BETWEEN_THEM = auto()
    NOT_THEN = auto()
    POINTS_BACK = auto()
    ALTERS = auto()  # changes a time that it touches, in a way that the grammar does not work out
    CORRECTION = auto()
    OTHERWISE = auto()
    FAILING_THAT = auto()  # "si c'est pris": its negation refuses nothing
    LACK = auto()  # "rien samedi": the patient's refusal, or a question about our diary
    AS_WELL = auto()  # after a time, makes it one more choice
    BECAUSE = auto()
    PLACES = auto()  # a preposition that may lead to an hour
    UNTIMED = auto()  # places the visit by something that has no hour: "une fois les enfants couchés"
    ALSO = auto()
    PURPOSE = auto()
    PROCEDURE = auto()  # known to exist, whether or not this clinic does it
    METHOD = auto()  # makes another treatment of a known one: "à la cire"
    NOT_CARE = auto()  # a treatment's name in its everyday sense
    PASSED_OVER = auto()  # a treatment that is someone else's, put off or turned down
    BODY = auto()
    OWN = auto()  # makes a part of the body someone's

    # Health
    DANGER = auto()
    HYPERBOLE = auto()  # a danger that people also exaggerate with
    JEST = auto()  # what they exaggerate about: money, the weather, a good result
    WEAK_DANGER = auto()  # no emergency without another sign: "impossible de bouger", a stroke years ago
    NO_COMPLAINT = auto()  # a sign's word with what it is said of: traffic, a job, a relative's week
    SYMPTOM = auto()
    ACHE = auto()
    SEVERE = auto()
    MILD = auto()
    DENIES = auto()
    AFTERMATH = auto()
    PAST_INJURY = auto()
    CONDITION = auto()
    ILLNESS = auto()
    CLINICAL = auto()
    EXPOSURE = auto()  # sun, sport, make-up: clinical once asked about
    PERMISSION = auto()

    # Each sets the `Hint` of that name, if there is one
    HINT_SOONER = auto()
    HINT_NOTED = auto()
    HINT_LATER = auto()
    HINT_ADVANCES = auto()
    HINT_THAT_DAY = auto()
    HINT_TWO_NAMES = auto()
    HINT_ANY_DAY = auto()
    HINT_ANY_WEEK = auto()
    HINT_FEE = auto()
    HINT_RATHER = auto()
    HINT_KEEPS = auto()
    HINT_CANCELS = auto()
    HINT_ITS_OWN = auto()
    HINT_PUTS = auto()
    HINT_A_VISIT = auto()
    HINT_THE_LIST = auto()
    HINT_MEANWHILE = auto()
    HINT_ADVISED = auto()
    HINT_FOR_THEM = auto()
    HINT_HAS_PRESCRIPTION = auto()
    HINT_STARTS = auto()
    HINT_MIDDLE = auto()
    HINT_AT = auto()
    HINT_AND = auto()
    HINT_SURNAME = auto()
    HINT_IS_IT_WITH = auto()
    HINT_ONLY_WANTED = auto()
    HINT_NEVER_MIND = auto()
    HINT_AND_ONE = auto()
    HINT_GRUMBLES = auto()  # "c'est un peu tôt", which is not yet a no
    HINT_ALL_THE_SAME = auto()  # between a grumble and the answer
    HINT_EVEN_THOUGH = auto()  # between the answer and a grumble
    HINT_MY_HOUR = auto()
    HINT_THEIR_HOUR = auto()
    HINT_HOUR_FOR = auto()  # a name may follow
    HINT_COULD_BE = auto()
    HINT_ELSEWHERE = auto()
    HINT_DATE = auto()
    HINT_COUNT = auto()
    HINT_CALENDAR = auto()


# They explain no word, so the rest of the reading is the same without them.
HINTS = frozenset(cue for cue in Cue if cue.startswith("hint_"))
