"""The course's models in NumPy, written without the derivations so that each audits the other."""
