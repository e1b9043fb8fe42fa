"""Replies that reception saves as approved answers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "answers",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("conversation", sa.Integer(), sa.ForeignKey("conversations.id", ondelete="CASCADE")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_answers_conversation", "answers", ["conversation"])
