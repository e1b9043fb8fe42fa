"""Words found around a grid that are known not to limit it, or that tell whom a notice is for."""

import re

from domain.text import fold, words

_CHORE = re.compile(
    r"\b(?:r?appel\w*|pense[rz]?|commande\w*|acheter|oubli\w+|relancer|prevenir|envoyer|verifier|demander|arroser"
    r"|merci|livraisons?|colis|stocks?|factur\w+|caisse|acomptes?|arrhes|promo\w*|offres?|soldes|anniv\w*|fete"
    r"|bonne|joyeu\w+|bienvenue|sainte?|ste?|scolaires?|zone [abc]|attente|a faire|wifi|code|tel|mail|www"
    r"|total|totaux|objectif|tarifs?|modifier|supprimer|effacer|maj|mise? a jour|imprime|modifie|version"
    r"|call|order|buy|remember|forget|remind\w*|please|thanks?|deliver\w+|invoices?|deposits?|birthday|happy"
    r"|welcome|school|half term|waiting|to ?do|updated|printed|edit|validee?|ras|ok)\b"
)
_POLICY = re.compile(r"\b(?:en cas d|si |if |in case|toute? (?:rdv|rendez|abs|annul|seance)|(?:24|48|72) ?h)")
_TITLE = re.compile(
    r"\b(?:plannings?|agenda|diary|schedule|calendrier|calendar|cabinet|clinique|clinic|institut|centre|center"
    r"|salon|spa|practice|studio|rue|avenue|boulevard|street|road|semaine|week|rendez|appointments)\b"
)
_LEGEND = re.compile(
    r"=|\b(?:legende?|key|couleurs?|colou?rs?|cases?|cellules?|cells?|jaunes?|gris\w*|rouges?|verte?s?|bleue?s?"
    r"|oranges?|hachur\w+|yellow|gr[ae]y|red|green|blue|shaded)\b"
)
_EVERYONE = re.compile(
    r"\b(?:feriee?s?|ferm\w+|closed|closure|(?:bank|public) holiday|equipe|team|staff|tou(?:te)?s(?! les)"
    r"|everyone"
    r"|tout le monde|generale?|cabinet|clinique|institut|salon|clinic|practice)\b"
)
_SECTION = re.compile(r"matin|apres.?midi|morning|afternoon")
_RECURRING = re.compile(
    r"\b(?:(?:tou(?:te)?s les|chaque|every|each) (?:\w+ )?(?:\w+(?:di|day|che)s?|semaines?|weeks?|jours?)\b"
    r"|hebdo|weekly|par semaine)",
    re.IGNORECASE,
)
_PLACE = re.compile(
    r"salles?|cabines?|box|cabinet|bureau|fauteuil|poste|table|lit|espace|studio|piscine|gymnase|plateau|etage"
    r"|rdc|bloc|room|surgery|chair|suite|bay|cabin|couch|laser|hammam|sauna|spa|balneo|radio|echo|hygiene|soins?"
    r"|consultations?"
)
_TRADE = re.compile(
    r"\w+(?:logue|logie|logist|iste?|ists|pathe?|pathie|peute|therapie|iatre|ienne|icien|ician|metrist)s?"
    r"|kine|osteo|physio|podo|dermato|psy|sophro|dieteticien|infirmiere?|ide|nurse|medecin|docteur|doctor|dr|gp"
    r"|sage|femme|midwife|masseu(?:r|se)|massages?|coiffeu(?:r|se)|coiffure|barbier|esthetique|ongles|onglerie"
    r"|assistante?|collab\w*|associee?|titulaire|stagiaire|apprentie?|interne|remplacante?|locum|gerante?"
    r"|chiro\w*|ortho\w*|generaliste|senior|junior|du|de|d|le|la|sport|et|[a-z]|\d+"
)


def is_chore(text: str) -> bool:
    return bool(_CHORE.search(fold(text)))


def is_policy(text: str) -> bool:
    """As "Tout rendez-vous non annulé 24 h à l'avance est dû"."""
    return bool(_POLICY.search(fold(text)))


def is_title(text: str) -> bool:
    return bool(_TITLE.search(fold(text)))


def is_legend(text: str) -> bool:
    return bool(_LEGEND.search(fold(text)))


def is_section(text: str) -> bool:
    """It starts as the heading of half a day does."""
    return bool(_SECTION.match(fold(text)))


def is_recurring(text: str) -> bool:
    return bool(_RECURRING.search(text))


def is_for_everyone(text: str) -> bool:
    return bool(_EVERYONE.search(fold(text)))


def is_place(label: str) -> bool:
    """As "Salle bleue" or "Grande cabine"."""
    return any(map(_PLACE.fullmatch, words(label)))


def describes_room(remark: str) -> bool:
    """A trade or a place, as in "Léa (ostéopathe)" or "Maud - cabine 2"."""
    said = words(remark)
    return bool(said) and (bool(_PLACE.fullmatch(said[0])) or all(map(_TRADE.fullmatch, said)))
