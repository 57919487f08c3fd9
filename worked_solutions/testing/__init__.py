"""Assertions for ordinary tests, and the pytest plug-in. Every pytest run imports this file."""
