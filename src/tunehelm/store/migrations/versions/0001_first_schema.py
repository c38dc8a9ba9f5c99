"""The first schema."""

from uuid import uuid4

from alembic import op

from tunehelm.store.schema import all_tables
from tunehelm.store.schema.core import state

revision = "0001"
down_revision = None


def upgrade() -> None:
    all_tables().create_all(op.get_bind())
    op.bulk_insert(state, [{"revision": uuid4().hex}])
