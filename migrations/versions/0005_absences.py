"""Absences, the appointments that they displace, and edits that a patient has yet to hear of."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("bookings", sa.Column("untold", sa.Text()))
    op.create_table(
        "absences",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("periods", sa.Text(), nullable=False),
        sa.Column("ends", sa.DateTime(), nullable=False, index=True),
        sa.Column("in_sheet", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("waiting_since", sa.DateTime()),
        sa.Column("nudge_at", sa.DateTime()),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "displaced",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "absence",
            sa.Integer(),
            sa.ForeignKey("absences.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("appointment", sa.Text(), nullable=False),
        sa.Column("start", sa.DateTime(), nullable=False),
        sa.Column("phone", sa.Text()),
        sa.Column("proved", sa.Boolean(), nullable=False),
        sa.Column("sure", sa.Boolean(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False, index=True),
        sa.Column("off", sa.Boolean(), nullable=False),
        sa.Column("warned", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
