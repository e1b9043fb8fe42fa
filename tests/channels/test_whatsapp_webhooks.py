"""What Twilio's calls give, on an instance that is open but not listening."""

import base64
import hmac
import io
from urllib.parse import urlencode

import aiohttp
import pytest

from adapters.channels.whatsapp import api, links
from domain.errors import RetryLater, Undeliverable
from domain.messages import Media, MediaKind, Outgoing
from tests.channels.conftest import site_for, whatsapp_at

INBOUND = "/twilio/inbound"
FORM_TYPE = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def form(twilio):
    return {"MessageSid": "SM1", "From": "whatsapp:+33612345601", "To": twilio.sender, "Body": ""}


@pytest.fixture
async def client(whatsapp, twilio):
    async with aiohttp.ClientSession(twilio.targets[0]) as client:
        yield client


@pytest.fixture
def post(client, twilio):
    async def post(form, path=INBOUND, signature=None):
        signature = twilio.sign(path, form) if signature is None else signature
        return await client.post(
            path, data=form, headers={"X-Twilio-Signature": signature} if signature else {}
        )

    return post


async def test_a_signed_message_is_stored_before_an_empty_answer(post, form, host):
    response = await post(form | {"FieldFromTheFuture": "x"}, INBOUND + "?a=b%20c")
    assert (response.status, response.content_type) == (200, "text/xml")
    assert (await response.text()).endswith("<Response/>")
    (message,) = host.events.values()
    assert (message.address, message.phone, message.text) == (form["From"], "+33612345601", "")


async def test_what_is_unsigned_altered_or_signed_for_another_url_stores_nothing(post, form, host, twilio):
    signed = twilio.sign(INBOUND, form)
    responses = [
        await post(form, signature=""),
        await post(form, signature="wrong"),
        await post(form | {"Body": "oui"}, signature=signed),
        await post(form, INBOUND + "?x=1", signature=signed),
        await post({"MessageSid": "SM1", "MessageStatus": "failed"}, "/twilio/status?id=1", signature=signed),
    ]
    assert {response.status for response in responses} == {403}
    assert host.offered == []


@pytest.mark.parametrize("chunked", [None, True])
async def test_an_oversized_request_stores_nothing(client, form, host, twilio, chunked):
    form["Body"] = "x" * 200_000
    headers = FORM_TYPE | {"X-Twilio-Signature": twilio.sign(INBOUND, form)}
    response = await client.post(
        INBOUND, data=io.BytesIO(urlencode(form).encode()), headers=headers, chunked=chunked
    )
    assert (response.status, host.offered) == (413, [])


async def test_a_form_without_a_sender_or_for_another_number_stores_nothing(post, form, host):
    assert (await post(form | {"From": ""})).status == 400
    assert (await post(form | {"To": "+33100000000"})).status == 200
    assert host.offered == []


async def test_a_shared_key_with_sha256_and_repeated_fields_are_accepted(twilio, form, host):
    channel = whatsapp_at(twilio, signing_secret="shared")
    await channel.open(host)
    fields = [*form.items(), ("Tag", "a"), ("Tag", "b")]
    signed = twilio.public_url + INBOUND + "".join(name + value for name, value in sorted(fields))
    headers = {
        "X-Twilio-Signature": base64.b64encode(hmac.digest(b"shared", signed.encode(), "sha256")).decode(),
        "X-Twilio-Webhooks-Signature-Settings": "key=k,algorithm=HMAC_SHA256",
    }
    async with site_for(channel) as site, aiohttp.ClientSession() as client:
        response = await client.post(site.make_url(INBOUND), data=fields, headers=headers)
    await channel.close()
    assert (response.status, len(host.events)) == (200, 1)


async def test_a_message_that_could_not_be_stored_is_not_acknowledged(post, form, host):
    host.broken = True
    assert (await post(form)).status == 503


async def test_a_hidden_number_gives_no_phone_and_can_be_answered(whatsapp, twilio, host):
    patient = twilio.patient("FR.33612345601")
    await patient.say("bonjour", ExternalUserId="FR.33612345601")
    message = await host.next()
    assert (message.phone, message.aliases) == (None, ())
    await whatsapp.send(Outgoing(message.address, "Votre numéro ?", ask_phone=True))
    assert (await patient.next()).text == "Votre numéro ?"


@pytest.mark.parametrize("field", ["ExternalUserId", "ExternalUserIdentifier"])
@pytest.mark.parametrize("value", ["FR.1349", "whatsapp:FR.1349"])
async def test_an_id_that_comes_with_a_number_is_an_alias(whatsapp, twilio, host, field, value):
    await twilio.patient().say("bonjour", **{field: value})
    assert (await host.next()).aliases == ("whatsapp:FR.1349",)


@pytest.mark.parametrize(
    ("mime", "kinds"),
    [("audio/ogg", [MediaKind.VOICE]), ("video/mp4", [MediaKind.DOCUMENT]), ("image/webp", [])],
)
async def test_a_file_has_the_kind_of_its_type_and_a_sticker_is_none(whatsapp, twilio, host, mime, kinds):
    await twilio.patient().say("", file=(mime, b"x"))
    assert [media.kind for media in (await host.next()).media] == kinds


async def test_a_file_is_asked_of_the_api_whatever_url_the_webhook_gave(whatsapp, twilio, host):
    message = await twilio.patient().send_photo(b"photo", copies=0)
    message.form["MediaUrl0"] = message.form["MediaUrl0"].replace(twilio.url, twilio.storage.url)
    await twilio.redeliver(message)
    assert await whatsapp.download((await host.next()).media[0]) == b"photo"


async def test_a_file_may_be_late_but_not_too_big(whatsapp, twilio, host, monkeypatch):
    monkeypatch.setattr(api, "FILE_WAITS", (0, 0))
    await twilio.patient().send_photo(b"photo")
    (photo,) = (await host.next()).media
    twilio.late_files = 3
    with pytest.raises(RetryLater):
        await whatsapp.download(photo)
    assert await whatsapp.download(photo) == b"photo"
    monkeypatch.setattr(api, "FILE_LIMIT", 4)
    with pytest.raises(Undeliverable, match="too big"):
        await whatsapp.download(photo)


async def test_any_instance_serves_a_files_link_until_it_expires(client, twilio, host, monkeypatch):
    async def link():
        other = whatsapp_at(twilio)
        await other.open(host)
        await other.send(Outgoing("whatsapp:+33612345601", media=document))
        await other.close()
        return twilio.called("send")[-1]["MediaUrl"].removeprefix(twilio.public_url)

    host.files["f"] = b"%PDF"
    document = Media(MediaKind.DOCUMENT, "desk", "f", "application/pdf", 'devis "été".pdf')
    path = await link()
    response = await client.get(path)
    assert (await response.read(), response.content_type) == (b"%PDF", "application/pdf")
    assert response.content_disposition.type == "attachment"
    for altered in path[:-1], path.replace("media/", "media/A"), "/twilio/media/é":
        assert (await client.get(altered)).status == 403
    monkeypatch.setattr(links, "LIFETIME", -1)
    assert (await client.get(await link())).status == 403
