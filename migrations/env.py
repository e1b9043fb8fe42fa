"""Alembic's entry point. `adapters.store.engine.migrate` hands it a connection inside a transaction."""

from alembic import context

from adapters.store.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
