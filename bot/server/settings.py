"""What comes from the environment: secrets and addresses, never policy."""

import os
from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from domain.errors import BadInput


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=str.upper, str_strip_whitespace=True)

    telegram_bot_token: str | None = Field(None, repr=False)
    telegram_reception_chat_id: int | None = None
    telegram_api_url: str | None = None
    twilio_account_sid: str | None = None
    twilio_auth_token: str | None = Field(None, repr=False)
    twilio_signing_secret: str | None = Field(None, repr=False)
    twilio_whatsapp_from: str | None = None
    twilio_api_url: str | None = None
    public_url: str | None = None
    mistral_api_key: str | None = Field(None, repr=False)
    mistral_model: str | None = None
    mistral_transcription_model: str | None = None
    mistral_server_url: str | None = None
    google_service_account: str | None = Field(None, repr=False)
    google_sheets_api_url: str | None = None
    database_url: str | None = Field(None, repr=False)
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)
    metrics_token: str | None = Field(None, repr=False)
    creneau_disk_is_kept: bool = False
    dyno: str | None = None  # set by Heroku

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        try:
            return cls.model_validate({name: value for name, value in environment.items() if value.strip()})
        except ValidationError as error:
            raise BadInput("; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None

    @property
    def secrets(self) -> list[str]:
        found = (
            self.telegram_bot_token,
            self.twilio_auth_token,
            self.twilio_signing_secret,
            self.mistral_api_key,
            self.metrics_token,
        )
        return [secret for secret in found if secret]
