from contextlib import closing
from itertools import count

import pytest
from databases import PASSWORD, postgres_server
from sqlalchemy import NullPool, create_engine, make_url
from stores import Home

from tunehelm.store.place import open_store
from tunehelm.store.schema import all_tables


@pytest.fixture(scope="session")
def new_database():
    """Gives the URL of a new one."""
    numbers = count()
    with postgres_server() as address:
        url = make_url(address).set(password=PASSWORD)
        engine = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")

        def new():
            name = f"store{next(numbers)}"
            with engine.connect() as connection:
                connection.exec_driver_sql(f"CREATE DATABASE {name}")
            return url.set(database=name).render_as_string(hide_password=False)

        yield new


@pytest.fixture(scope="session")
def reused_database(new_database):
    return new_database()


@pytest.fixture
def empty_url(reused_database, tmp_path):
    """Emptying a store is far quicker than making one."""
    store = open_store(tmp_path / "emptier", reused_database)
    with closing(store), store.transaction(write=True) as connection:
        for table in reversed(all_tables().sorted_tables):
            if table.name != "state":
                connection.execute(table.delete())
    return reused_database


@pytest.fixture(params=["sqlite", "postgres"])
def home(request, tmp_path):
    url = request.getfixturevalue("empty_url") if request.param == "postgres" else None
    home = Home(tmp_path, url)
    with closing(home.store):
        yield home
