"""Decide what each sign of a document means, and which of them are wrong.

`lines` reads the sides. `knowledge` keeps what earlier lines established. `trial` puts one step to
the judge under each reasonable reading, and `doubts` looks for reasons not to call it an error.
`chains` and `solving` give each sign its role and place the blame.
"""
