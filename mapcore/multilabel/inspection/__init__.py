"""Labels, fitted models and their mistakes, laid out for people.

`label_statistics` describes a table, `centers` a fitted ATOM, `diagnosis` the wrong answers, and
`metric_terms` what each metric counts.
"""
