"""A week at Tilleuls, as lines for `chat --jsonl`. It opens on Monday 11 January at 9:00."""

ZOE, YANN, INES, HUGO, LINA, MARC = (f"+3363998070{n}" for n in range(6))
MARKUP = '<img src=x onerror="alert(1)"> vous vendez des <b>chèques</b> cadeaux ?'


def says(phone, *texts):
    return [{"from": phone, "text": text} for text in texts]


def reception(handoff, *texts):
    return [{"from": "reception", "handoff": handoff, "text": text} for text in texts]


WEEK = [
    {"now": "2027-01-11T10:00"},
    *says(ZOE, "un peeling vendredi", "1", "Zoé Marchal", "oui"),
    *says(YANN, "Bonjour, c'est Yann Kerbrat, 06 39 98 07 01. Vous prenez la carte vitale ?"),
    *says(INES, "je veux parler à quelqu'un"),
    {"now": "2027-01-11T10:20"},
    *reception(1, "Oui, nous la prenons.", "/close"),
    {"now": "2027-01-11T11:00"},
    *reception(2, "/close"),
    {"now": "2027-01-11T22:30"},
    *says(HUGO, "une LED dimanche à 10h"),
    *says(LINA, "Vous prenez la carte vitale ?"),
    {"now": "2027-01-12T08:30"},
    *says(HUGO, "plutôt le 21 dans l'après-midi", "1", "Hugo Vasseur", "oui"),
    *reception(3, "Oui.", "/close"),
    {"now": "2027-01-13T10:00"},
    *says(ZOE, "oui"),
    *says(HUGO, "déplacez mon rendez-vous au 22", "1", "oui", "annulez mon rendez-vous", "oui"),
    *says(INES, "je voudrais réserver un hydrafacial"),
    *says(MARC, MARKUP),
]
