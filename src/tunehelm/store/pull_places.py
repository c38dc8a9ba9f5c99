"""How far each account's listens have been read."""

from sqlalchemy import Connection, delete, insert, select

from tunehelm.store.schema.feeds import pull_places


def read_place(connection: Connection, login: int) -> int:
    return connection.scalar(select(pull_places.c.time).filter_by(login_id=login)) or 0


def keep_place(connection: Connection, login: int, time: int) -> None:
    connection.execute(delete(pull_places).filter_by(login_id=login))
    connection.execute(insert(pull_places).values(login_id=login, time=time))
