"""Phone numbers. They are always text, and E.164 wherever they are compared."""

import phonenumbers
from phonenumbers import PhoneNumberFormat


def parse_phone(text: str, country: str) -> str | None:
    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException:
        return None
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def dialled(phone: str, country: str) -> str:
    """As reception would dial it: with its leading zero at home, with its prefix abroad."""
    number = phonenumbers.parse(phone)
    at_home = number.country_code == phonenumbers.country_code_for_region(country)
    style = PhoneNumberFormat.NATIONAL if at_home else PhoneNumberFormat.INTERNATIONAL
    return phonenumbers.format_number(number, style)
