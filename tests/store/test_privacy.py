import json
from datetime import timedelta
from pathlib import Path

from adapters.store.tables import metadata
from bot.plain import plain
from tests.clinic import CAMILLE, NADIA, NOW, PAUL, at
from tests.conversations.steps import book


def stored(store, phone):
    with store.transaction(write=False) as tx:
        return json.dumps(plain(tx.privacy.export(phone)), ensure_ascii=False)


def everything(store):
    """The files themselves on SQLite, where erased bytes could linger, and every row on PostgreSQL."""
    if store.engine.dialect.name == "sqlite":
        database = Path(store.engine.url.database)
        return b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*")).decode(
            "latin-1"
        )
    with store.engine.connect() as connection:
        return str([connection.execute(table.select()).all() for table in metadata.sorted_tables])


def live_a_little(clinic):
    patient = clinic.patient(CAMILLE)
    patient.says("Bonjour, je m'appelle Ysolde Quenneville")
    book(patient, "un peeling aujourd'hui à 15h")
    book(patient, "je voudrais réserver une LED jeudi à 15h")
    book(clinic.patient(PAUL), "un peeling vendredi à 15h")
    clinic.reception.says("/today")
    clinic.patient(NADIA).says("je voudrais annuler le rdv de ma soeur Martine")
    patient.says("je suis enceinte, est-ce un souci ?")
    clinic.reception.replies("Aucun souci, Madame Quenneville")
    clinic.wait(at("Tue 10:00"))


def test_export_shows_one_patients_data_and_no_one_elses(clinic, store):
    live_a_little(clinic)

    exported = stored(store, CAMILLE)

    assert all(words in exported for words in ("Ysolde Quenneville", "enceinte", "peeling", "Aucun souci"))
    assert not any(words in exported for words in ("Paul Durand", PAUL, "Martine"))


def test_after_forget_the_name_and_number_are_nowhere(clinic, store):
    live_a_little(clinic)
    with store.transaction() as tx:
        records = len(tx.audit.after(0))
    assert "Quenneville" in everything(store)

    with store.transaction() as tx:
        assert tx.privacy.forget(CAMILLE) == 1
        assert len(tx.audit.after(0)) == records
    assert store.scrub()

    left = everything(store)
    assert not any(
        words in left for words in ("Quenneville", "Ysolde", "639980001", "06 39 98 00 01", "enceinte")
    )
    assert "Paul Durand" in left
    assert not clinic.wait(at("Wed 10:00")).to(CAMILLE)


def test_a_patient_who_only_typed_their_number_can_be_forgotten_by_it(clinic, store):
    clinic.patient("no-number").says("Je m'appelle Ysolde Quenneville, mon numéro est le 06 39 98 00 01")

    with store.transaction() as tx:
        assert tx.privacy.forget(CAMILLE) == 1


def test_strangers_who_typed_a_number_are_not_its_owner(clinic, store):
    book(clinic.patient(CAMILLE))
    clinic.patient("one").says("je suis enceinte, est-ce un souci ? 06 39 98 00 01")
    for text in ("une LED vendredi à 15h", "1", "Eve Roux", "+33 6 39 98 00 01", "oui"):
        clinic.patient("two").says(text)

    assert not any(words in stored(store, CAMILLE) for words in ("enceinte", "Eve Roux"))
    with store.transaction() as tx:
        assert tx.privacy.forget(CAMILLE) == 1
    store.scrub()

    left = everything(store)
    assert "enceinte" in left and "Eve Roux" in left
    assert not any(number in left for number in ("639980001", "39 98 00 01"))


def test_message_text_is_erased_after_the_retention_period_and_bookings_are_not(clinic, store):
    live_a_little(clinic)

    clinic.wait(NOW + timedelta(days=89))
    assert "enceinte" in stored(store, CAMILLE)
    clinic.wait(NOW + timedelta(days=92))

    assert not any(words in stored(store, CAMILLE) for words in ("enceinte", "Aucun souci"))
    assert '"booked"' in stored(store, CAMILLE)
