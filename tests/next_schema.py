"""A migration that does not exist yet."""

import shutil
from importlib.resources import files

from tunehelm.store import migrating, store

MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "test", "{current}"


def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "never"
    with op.batch_alter_table("listeners", recreate=recreate) as table:
        table.add_column(sa.Column("colour", sa.Text))
    {then}
"""


def next_schema(tmp_path, monkeypatch, then=""):
    """Makes this version one whose schema is a step ahead of the home's."""
    scripts = shutil.copytree(str(files("tunehelm.store") / "migrations"), tmp_path / "scripts")
    text = MIGRATION.format(current=store.SCHEMA_VERSION, then=then)
    (scripts / "versions" / "test.py").write_text(text)
    config = migrating.alembic_config()
    config.set_main_option("script_location", str(scripts))
    monkeypatch.setattr(migrating, "alembic_config", lambda: config)
    monkeypatch.setattr(store, "SCHEMA_VERSION", "test")
