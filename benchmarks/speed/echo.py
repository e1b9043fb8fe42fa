"""The yardstick: python-telegram-bot's plainest bot, with its default settings."""

import os

from telegram import Update
from telegram.ext import Application, MessageHandler, filters


async def echo(update: Update, _: object) -> None:
    await update.message.reply_text(update.message.text)


def main() -> None:
    url, token = os.environ["TELEGRAM_API_URL"], os.environ["TELEGRAM_BOT_TOKEN"]
    application = Application.builder().token(token).base_url(f"{url}/bot").build()
    application.add_handler(MessageHandler(filters.TEXT, echo))
    application.run_polling()


if __name__ == "__main__":
    main()
