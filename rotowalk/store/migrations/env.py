"""Alembic runs this, on the connection that `database.migrate` gives it."""

from alembic import context

from rotowalk.store.tables import Row

context.configure(context.config.attributes["connection"], target_metadata=Row.metadata)
context.run_migrations()
