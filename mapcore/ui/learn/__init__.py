"""The Learn page: a `frame` with `controls` around `lessons`, whose parts are in `lesson`."""
