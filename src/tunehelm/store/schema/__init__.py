"""The tables, a module for each feature. A change needs a migration and a new SCHEMA_VERSION."""

from importlib import import_module
from pkgutil import iter_modules

from sqlalchemy import MetaData

from tunehelm.store.schema.base import metadata


def all_tables() -> MetaData:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
