"""The tests make about a thousand stores, and Alembic takes 50 ms to word each one's tables."""

from unittest.mock import patch
from uuid import uuid4

from alembic import command


def replaying_migrations():
    """The first new SQLite store is migrated for real, and later ones get the SQL that it left."""
    upgrade, dumps = command.upgrade, {}

    def upgrade_or_replay(config, target):
        connection = config.attributes["connection"]
        run, key = connection.exec_driver_sql, (config.get_main_option("script_location"), target)
        is_new = connection.dialect.name == "sqlite" and not run("PRAGMA schema_version").scalar()
        if is_new and key in dumps:
            for statement in dumps[key]:
                run(statement)
            run("UPDATE state SET revision = ?", (uuid4().hex,))
            return
        upgrade(config, target)
        if is_new:
            _begin, *dumps[key], _commit = connection.connection.driver_connection.iterdump()

    return patch.object(command, "upgrade", upgrade_or_replay)
