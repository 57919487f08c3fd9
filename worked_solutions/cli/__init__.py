"""The `worked` command."""
