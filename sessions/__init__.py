"""The record: the SQLite log, its photos, exports and fairness figures.

Programs reach it through the routes and commands, so nothing here is public Python.
"""

__all__: list[str] = []
