"""The files that marking writes. Students' text stays text in each of them."""
