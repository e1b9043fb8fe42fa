"""Courses of sessions, and the place of a booking in its course."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("bookings", sa.Column("session", sa.Text()))
    op.create_table(
        "courses",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column(
            "conversation",
            sa.Integer(),
            sa.ForeignKey("conversations.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("phone", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("ends", sa.Date(), nullable=False),
        sa.Column("seen_to", sa.Date(), index=True),
        sa.Column("abandoned", sa.Boolean(), nullable=False),
    )
