"""The Segment page. Its tabs are `automatic`, `objects`, `painting`, `batch` and `evidence`.

The last holds `compare`. They share their `settings`, their background `work`, their `pictures`
and their `exports`.
"""
