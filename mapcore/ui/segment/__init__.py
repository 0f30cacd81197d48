"""The Segment page. Its tabs are `automatic`, `painting`, `evidence`, `compare` and `batch`.

They share their `settings`, their background `work`, their `pictures` and their `exports`.
"""
